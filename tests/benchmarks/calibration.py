"""IRT calibration beside girth's, on the same made-up classes."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy

from journey_mastery.item_analysis.irt import calibrate
from journey_runtime.terminal import note
from tests.mastery.simulated import responses

CLASSES = ((60, 50, 1), (150, 50, 1), (2000, 200, 0.25))
THEIRS = """
import sys, time, girth, numpy
scores = numpy.load(sys.argv[1])
tagged = numpy.where(numpy.isnan(scores), girth.INVALID_RESPONSE, scores).astype(int).T
began = time.process_time()
fitted = girth.twopl_mml(tagged)
print(time.process_time() - began, *fitted["Difficulty"])
"""


def rows():
    note("Installing girth, for this run only")
    with tempfile.TemporaryDirectory() as folder:
        python, saved = Path(folder, "bin/python"), Path(folder, "scores.npy")
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-qqq", "girth"], check=True)
        for students, items, seen in CLASSES:
            scores, _, truth = responses(students, items, seen=seen)
            numpy.save(saved, scores)
            began = time.process_time()
            ours = calibrate(scores).b
            spent = time.process_time() - began
            printed = subprocess.run([python, "-c", THEIRS, saved], check=True, capture_output=True)
            their_time, *theirs = map(float, printed.stdout.split())
            errors = (
                float(numpy.sqrt(((numpy.array(it) - truth) ** 2).mean())) for it in (ours, theirs)
            )
            yield _row(
                f"Calibrating {students:,} × {items}, CPU seconds, beside girth", spent, their_time
            )
            yield _row("  the error of its difficulties", *errors)


def _row(title, ours, theirs):
    return title, f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.2f}", "under 1", ours < theirs
