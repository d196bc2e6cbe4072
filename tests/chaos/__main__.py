"""make chaos: faults under steady work, and then a check that nothing was lost or doubled."""

import argparse
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from journey_runtime.registry import service_names
from tests.chaos import drills
from tests.chaos.faults import Faults
from tests.chaos.room import Room
from tests.chaos.traffic import Traffic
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
# An outage is noticed as soon as by default, and its grace is shorter, so that sittings end sooner.
_SETTINGS = LONG_SESSIONS | {"JOURNEY_OUTAGE_SECONDS": "3", "JOURNEY_OUTAGE_GRACE_SECONDS": "15"}


def run_seed(seed, count, system, faults, own_drills):
    """Gives what was found wrong, the seconds that each recovery took, and the outcomes."""
    chance, traffic = random.Random(seed), Traffic(Room(system), seed)
    found, recoveries, done = [], [], 0

    def recover(what):
        taken = traffic.seconds_to_resume()
        slowest = max(taken, key=taken.get)
        print(f"seed {seed}, {done}/{count}: {what}.", end=" ")
        print(f"Resumed in {taken[slowest]:.1f} s, {slowest} last", flush=True)
        found.extend(f"{name} stopped by itself" for name in faults.gone())
        found.extend(f"{name} never resumed" for name in taken if taken[name] == float("inf"))
        return taken[slowest]

    with traffic.flowing():
        traffic.seconds_to_resume()
        for title, size, drill in own_drills:
            if not found:
                found += drill(faults, traffic)
                done += size
                seconds = recover(title)
                # Starting every process at once is bound by the processor, and has no target.
                recoveries += [] if drill in (drills.cut_power, drills.restore) else [seconds]
        while done < count and not found:
            drawn = faults.draw(chance, min(chance.randint(2, 5), count - done))
            seconds = chance.choice(_FAULT_SECONDS)
            with faults.together(drawn.values()):
                # This is the fault's length, and no wait for anything.
                time.sleep(seconds)
            done += len(drawn)
            recoveries.append(recover(f"{', '.join(drawn)} for {seconds} s"))
    outcomes = Counter(it.outcome for each in traffic.workloads for it in each.entries)
    return found + traffic.faults(), recoveries, outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--faults", type=int, default=40, help="for each seed")
    parser.add_argument(
        "--drills",
        nargs="+",
        choices=[*drills.KINDS, "none"],
        default=drills.KINDS,
        help="dealt out among the seeds, whose faults they count towards",
    )
    asked = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="journey-chaos-"))
    print(f"The services log to {folder / 'logs'}, which is kept if something is wrong.")
    found, recoveries, outcomes = [], [], Counter()
    with (
        temporary_stores() as (home, settings),
        own_corner(settings) as corner,
        Collector() as collector,
        Installation(corner, folder, JOURNEY_OTLP_ENDPOINT=collector.url, **_SETTINGS) as system,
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
        planned = drills.planned(
            [kind for kind in asked.drills if kind != "none"], faults.is_native
        )
        for place, seed in enumerate(asked.seeds):
            own_drills = planned[place :: len(asked.seeds)]
            wrong, seconds, sent = run_seed(seed, asked.faults, system, faults, own_drills)
            found, recoveries, outcomes = found + wrong, recoveries + seconds, outcomes + sent
            print("\n".join(wrong) or f"seed {seed}: nothing lost, nothing doubled, no drift")
            if wrong:
                break
    late = [each for each in recoveries if each > RESUME_SECONDS]
    print("Requests:", ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items()))
    if recoveries:
        print(f"{len(recoveries)} recoveries: median {median(recoveries):.1f} s,")
        print(f"the slowest {max(recoveries):.1f} s, and {len(late)} over {RESUME_SECONDS} s.")
    if found or late:
        return 1
    shutil.rmtree(folder)
    return 0


if __name__ == "__main__":
    sys.exit(main())
