import random
import signal
import time
import traceback

from journey_files.text.large_files import UnreadableText
from journey_runtime import Hopeless
from tests.fuzzing.mutating import mutated

REFUSALS = Hopeless, UnreadableText
# Of processor time, and a hundred times what any of these files needs.
MOST_SECONDS = 20


class Stuck(BaseException):
    pass


def _give_up(*_):
    raise Stuck


def fuzz(name, sound, read, seeds):
    """Gives each place of a crash with a seed that reaches it, the refusals, and the worst time."""
    read(sound)
    signal.signal(signal.SIGPROF, _give_up)
    crashes, refused, slowest = {}, 0, (0, 0)
    for seed in seeds:
        data, began = mutated(sound, random.Random(f"{name} {seed}")), time.process_time()
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            read(data)
        except REFUSALS:
            refused += 1
        except (Exception, Stuck) as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [each for each in frames if "/journey_" in each.filename][-1]
            place = f"{type(error).__name__} at {ours.filename.partition('/journey_')[2]}"
            crashes.setdefault(f"{place}:{ours.lineno}", (seed, str(error)[:100]))
        signal.setitimer(signal.ITIMER_PROF, 0)
        slowest = max(slowest, (time.process_time() - began, seed))
    return crashes, refused, slowest
