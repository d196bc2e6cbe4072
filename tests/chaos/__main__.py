"""make chaos: faults under steady work, and then a check that nothing was lost or doubled."""

import argparse
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from journey_runtime.service import service_names
from tests.chaos.faults import Faults
from tests.chaos.traffic import Traffic
from tests.harness.classroom import Classroom
from tests.harness.collector import Collector
from tests.harness.installation import Installation, own_corner
from tests.harness.stores import temporary_stores
from tests.harness.whole_files import LONG_SESSIONS
from tests.standins.claude import ClaudeStandIn
from tests.standins.voyage import VoyageStandIn

RESUME_SECONDS = 30
# The longest outlasts a job's lease and a consumer's seat in its group.
_FAULT_SECONDS = 0.5, 0.5, 2, 2, 5, 18
_KEYED = "ingest", "embed", "extract", "generation", "curriculum"


def run_seed(seed, count, system, faults):
    """Gives what was found wrong, the seconds that each recovery took, and the outcomes."""
    chance, traffic = random.Random(seed), Traffic(Classroom(system), seed)
    found, recoveries, done = [], [], 0
    with traffic.flowing():
        traffic.seconds_to_resume()
        while done < count and not found:
            drawn = faults.draw(chance, min(chance.randint(2, 5), count - done))
            seconds = chance.choice(_FAULT_SECONDS)
            with faults.together(drawn.values()):
                # This is the fault's length, and no wait for anything.
                time.sleep(seconds)
            taken = traffic.seconds_to_resume()
            slowest = max(taken, key=taken.get)
            done += len(drawn)
            recoveries.append(taken[slowest])
            print(f"seed {seed}, {done}/{count}: {', '.join(drawn)} for {seconds} s.", end=" ")
            print(f"Resumed in {taken[slowest]:.1f} s, {slowest} last", flush=True)
            found += [f"{name} stopped by itself" for name in faults.gone()]
            found += [f"{name} never resumed" for name in taken if taken[name] == float("inf")]
    outcomes = Counter(it.outcome for each in traffic.workloads for it in each.entries)
    return found + traffic.faults(), recoveries, outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--faults", type=int, default=40, help="for each seed")
    asked = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="journey-chaos-"))
    print(f"The services log to {folder / 'logs'}, which is kept if something is wrong.")
    found, recoveries, outcomes = [], [], Counter()
    with (
        temporary_stores() as (home, settings),
        own_corner(settings) as corner,
        Collector() as collector,
        Installation(
            corner, folder, JOURNEY_OTLP_ENDPOINT=collector.url, **LONG_SESSIONS
        ) as system,
        ClaudeStandIn() as claude,
        VoyageStandIn() as voyage,
    ):
        stand_ins = {
            "Claude": (claude, ["429", "529", "broken-stream", "early-end", "stream-error"]),
            "Voyage": (voyage, ["429", "503", "short-count"]),
        }
        keys = claude.settings | voyage.settings
        faults = Faults(system, home, stand_ins, lambda name: keys if name in _KEYED else {})
        faults.start_the_rest()
        system.start(*service_names())
        for seed in asked.seeds:
            wrong, seconds, sent = run_seed(seed, asked.faults, system, faults)
            found, recoveries, outcomes = found + wrong, recoveries + seconds, outcomes + sent
            print("\n".join(wrong) or f"seed {seed}: nothing lost, nothing doubled, no drift")
            if wrong:
                break
    late = [each for each in recoveries if each > RESUME_SECONDS]
    print("Requests:", ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items()))
    print(f"{len(recoveries)} recoveries: median {sorted(recoveries)[len(recoveries) // 2]:.1f} s,")
    print(f"the slowest {max(recoveries):.1f} s, and {len(late)} over {RESUME_SECONDS} s.")
    if found or late:
        return 1
    shutil.rmtree(folder)
    return 0


if __name__ == "__main__":
    sys.exit(main())
