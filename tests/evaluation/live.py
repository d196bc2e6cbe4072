"""What an item takes with the real Claude: time, money, and how often the critic passes it."""

import os
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean, median

from journey_cli.samples import write_samples
from journey_contracts.appraisals import Scores
from journey_generation.workflow.pass_marks import shortfalls
from journey_runtime.observability.logs import log_as_json
from journey_runtime.terminal import note
from tests.evaluation.figures import Figure, print_figures, share
from tests.harness.installation import Installation, own_corner
from tests.harness.stores import any_stores
from tests.harness.waiting import until
from tests.harness.whole_files import LONG_SESSIONS, PATIENCE, confirmed_concepts, confirmed_school

MOST_SECONDS, FEWEST_PASSING = 45, 0.6
_KEYS = ("JOURNEY_ANTHROPIC_API_KEY", "JOURNEY_ANTHROPIC_BASE_URL")


def figures(school, count):
    """One item at a time, on concepts drawn with a fixed seed."""
    concepts = confirmed_concepts(school, least_confidence=0.7)
    random.Random(0).shuffle(concepts)
    runs, seconds = [], []
    for number in range(count):
        concept = concepts[number % len(concepts)]
        school.teacher = school.sign_in("teacher")
        began = time.perf_counter()
        run = _ended(school, school.start_run(concept["id"]))
        seconds.append(time.perf_counter() - began)
        runs.append(run)
        outcome = f"{run['status']} in {seconds[-1]:.0f} s. {run['error'] or ''}"
        note(f"  {number + 1} of {count}, {concept['name']}: {outcome}")
    typical = median(seconds)
    target = f"at most {MOST_SECONDS} s", typical <= MOST_SECONDS
    yield Figure("Time for an item, median", f"{typical:.1f} s", *target)
    yield Figure("  the slowest", f"{max(seconds):.1f} s")
    costs = [run["dollars"] for run in runs]
    cost = "a model has no price" if None in costs else f"${fmean(costs):.3f}"
    yield Figure("Cost of an item with all its tries, mean", cost)
    first = sum(any(map(_passes, run["tries"][:1])) for run in runs)
    yield share("First drafts that pass the critic", first, count, FEWEST_PASSING)
    yield share("  or a later try does", sum(any(map(_passes, r["tries"])) for r in runs), count)


def _ended(school, run):
    """Gives up on one that waits for Claude, whose time would measure the outage."""

    def over():
        now = school.teacher.get(run["status_url"])
        assert not now["waiting"], now["waiting"]
        return now["status"] != "running" and now

    return until(over, PATIENCE)


def _passes(attempt):
    scores = attempt["scores"]
    return bool(scores) and not attempt["faults"] and not shortfalls(Scores(**scores))


def main(paths):
    log_as_json("error")
    keys = {name: os.environ[name] for name in _KEYS if name in os.environ}
    with (
        any_stores() as stores,
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder), **LONG_SESSIONS) as installation,
    ):
        files = [*map(Path, paths)] or write_samples(Path(folder, "samples"))[:1]
        # Only writing is paid for. The built-in reader finds the concepts.
        installation.start_all_but("generation")
        installation.start("generation", **keys)
        note("Reading the files")
        school = confirmed_school(installation, {each.name: each.read_bytes() for each in files})
        return print_figures(list(figures(school, int(os.environ.get("ITEMS") or 20))))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
