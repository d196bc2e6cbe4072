"""make fuzz: damaged files for each parser, and input past each limit, under a cap on memory."""

import argparse
import resource
import sys
import tempfile
import time
from pathlib import Path

from tests.fuzzing import front_door
from tests.fuzzing.limits import PAST_THE_LIMITS
from tests.fuzzing.running import REFUSALS, fuzz
from tests.fuzzing.targets import targets

MOST_BYTES, REFUSAL_SECONDS = 2**30, 3


def _is_refused_at_once(title, read, data):
    began, is_refused, told = time.process_time(), False, "IT WAS READ"
    try:
        read(data)
    except (*REFUSALS, MemoryError) as error:
        is_refused, told = isinstance(error, REFUSALS), repr(error)[:110]
    seconds = time.process_time() - began
    print(f"{title}, in {seconds:.2f} s: {told}", flush=True)
    return is_refused and seconds < REFUSAL_SECONDS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--files", type=int, default=400, help="for each parser")
    parser.add_argument("--first-seed", type=int, default=0)
    asked, is_sound = parser.parse_args(), True
    if "front-door" in (asked.names or ["front-door"]):
        for fault in front_door.faults():
            print(f"  {fault}", flush=True)
            is_sound = False
    # Only now, or the stores would inherit it.
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    seeds = range(asked.first_seed, asked.first_seed + asked.files)
    with tempfile.TemporaryDirectory() as folder:
        parsers = targets(Path(folder))
        for (name, limit), make in PAST_THE_LIMITS.items():
            if name in (asked.names or [name]):
                sound, read = parsers[name]
                is_sound &= _is_refused_at_once(f"{name}, {limit}", read, make(sound))
        for name, target in parsers.items():
            if name in (asked.names or [name]):
                crashes, refused, (seconds, seed) = fuzz(name, *target, seeds)
                print(f"{name}: {refused} refused. The slowest took {seconds:.2f} s (seed {seed})")
                for place, (seed, message) in crashes.items():
                    print(f"  {place}, seed {seed}: {message}", flush=True)
                is_sound &= not crashes
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
