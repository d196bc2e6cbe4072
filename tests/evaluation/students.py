"""Mastery, calibration, practice and early warning, on real students' answers."""

import csv
import gzip
import json
import subprocess
import tempfile
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

import numpy

from journey_mastery.early_warning.at_risk import fit_risk
from journey_mastery.early_warning.risk_factors import (
    CohortRecord,
    DatedScore,
    DueAssessment,
    risk_factors,
)
from journey_mastery.knowledge_tracing.models import FITTERS
from journey_mastery.knowledge_tracing.tracer import Learner, Observation
from journey_mastery.numerics import auc, calibration_error
from tests.evaluation.figures import Figure
from tests.harness.classroom import table
from tests.harness.installation import JOURNEY
from tests.mastery.simulated import practised
from tests.shared_data import shared_file

FOLDS = 5
# As R's ltm and mirt publish them: the slopes, and then b for section 6 and the intercept for 7.
LSAT = {
    "lsat6": [0.8254, 0.7229, 0.8905, 0.6886, 0.6575, -3.3597, -1.3696, -0.2799, -1.8659, -3.1236],
    "lsat7": [0.988, 1.081, 1.706, 0.7651, 0.7358, 1.8561, 0.808, 1.8043, 0.486, 1.8545],
}
WARNING_TARGETS = {28: 0.71, 56: 0.79, 84: 0.81}
TESTED_ON, DAY_ZERO = "2014J", date(2000, 1, 1)


def figures():
    yield from _tracing()
    yield from _shown_mastery()
    yield from _calibration()
    adaptive, at_random, reach = practised(1000)
    measured = f"{adaptive:.3f}, and {at_random:.3f} after 30 random ones"
    yield Figure(
        "Ability's error after 15 adaptive items", measured, "less", bool(adaptive < at_random)
    )
    yield Figure("  the widest reach of an item", f"{reach:.1%}", "at most 20%", reach <= 0.2)
    yield from _warning()


def _journey(*arguments):
    command = [*JOURNEY, "mastery", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout


def _rows(path):
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _tracing():
    rows = _rows(shared_file("responses/forget_se/forget_se.csv"))
    students = sorted({int(row["user_id"]) for row in rows})
    fold_of = {str(student): rank % FOLDS for rank, student in enumerate(students)}
    columns = {
        "student": "user_id",
        "item": "qid",
        "concept": "sequence_id",
        "correct": "correct",
        "time": "log_id",
    }
    predicted = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        train, test, output = (Path(folder, f"{name}.csv") for name in ("train", "test", "out"))
        for fold in range(FOLDS):
            for path in (train, test):
                own = (row for row in rows if (fold_of[row["user_id"]] == fold) == (path is test))
                path.write_text(
                    table(columns, ([row[it] for it in columns.values()] for row in own))
                )
            for model in ("filter", "bkt"):
                _journey("evaluate", train, test, "--model", model, "--predictions", output)
                predicted[model] += [
                    (float(it["p"]), float(it["correct"]) >= 0.5) for it in _rows(output)
                ]
    ours, bkt = (numpy.array(each).T for each in predicted.values())
    area, error = auc(*ours), calibration_error(*ours)
    yield Figure("FORGET-SE: AUC", f"{area:.3f}", "at least 0.76", area >= 0.76)
    yield Figure("  calibration error", f"{error:.3f}", "under 0.02", error < 0.02)
    yield Figure("  AUC of BKT", f"{auc(*bkt):.3f}")


def _shown_mastery():
    """Fitted on the students of even rank, and measured on the others."""
    rows = _rows(shared_file("responses/forget_se/forget_se.csv"))
    rows.sort(key=lambda row: (int(row["user_id"]), float(row["log_id"])))
    ranks = {key: rank for rank, key in enumerate(dict.fromkeys(row["user_id"] for row in rows))}
    halves = [], []
    for row in rows:
        is_right = float(float(row["correct"]) >= 0.5)
        answer = Observation(row["user_id"], f"item {row['qid']}", (row["sequence_id"],), is_right)
        halves[ranks[row["user_id"]] % 2].append(answer)
    for model, fit in FITTERS.items():
        tracer = fit(halves[0])
        learners = defaultdict(Learner)
        shown = {}
        steps = []
        for answer in halves[1]:
            learner = learners[answer.student]
            tracer.observe(learner, answer)
            after = tracer.belief(learner, answer.concepts[0], 1).probability
            if (before := shown.get((answer.student, answer.concepts))) is not None:
                steps.append((before, after, answer.correct))
            shown[answer.student, answer.concepts] = after
        before, after, correct = numpy.array(steps).T
        against = int(((after - before) * (correct - 0.5) < 0).sum())
        name = f"  changes of mastery against the answer, {model}"
        yield Figure(name, f"{against:,} of {len(steps):,}", "none", against == 0)
        yield Figure("    AUC of that mastery for the next answer", f"{auc(before, correct):.3f}")


def _calibration():
    for name, published in LSAT.items():
        report = _journey(
            "calibrate", shared_file(f"responses/irt/{name}.csv"), "--no-priors", "--json"
        )
        a, b = numpy.array([(it["a"], it["b"]) for it in json.loads(report)["items"]]).T
        gap = float(abs(numpy.concatenate([a, b if name == "lsat6" else -a * b]) - published).max())
        yield Figure(
            f"{name.upper()}: furthest from published", f"{gap:.4f}", "within 0.01", gap <= 0.01
        )
    choices, key = (shared_file(f"responses/irt/sat12_{it}.csv") for it in ("choices", "key"))
    report = json.loads(_journey("calibrate", choices, "--key", key, "--json"))
    yield Figure(
        "SAT12: KR-20", f"{report['kr20']:.4f}", "0.798", round(report["kr20"], 3) == 0.798
    )
    flagged = [each["item"] for each in report["items"] if "miskey" in each["flags"]]
    yield Figure("  probable miskeys", ", ".join(flagged), "item32", flagged == ["item32"])


def _day(text):
    return DAY_ZERO + timedelta(int(text))


def _presentations():
    """For each: its assessments, and each student's record with the day on which they left."""

    def read(name):
        return _rows(shared_file(f"responses/oulad/{name}.csv.gz"))

    def run_of(row):
        return row["code_module"], row["code_presentation"]

    results, assessments, students = defaultdict(dict), defaultdict(list), defaultdict(dict)
    for row in read("studentAssessment"):
        if row["score"]:
            result = DatedScore(_day(row["date_submitted"]), float(row["score"]) / 100)
            results[row["id_assessment"]][row["id_student"]] = result
    for row in read("studentInfo"):
        students[run_of(row)][row["id_student"]] = row
    for row in read("studentRegistration"):
        students[run_of(row)][row["id_student"]]["left"] = row["date_unregistration"]
    for row in read("assessments"):
        if row["date"]:
            due = DueAssessment(
                _day(row["date"]), results[row["id_assessment"]], students[run_of(row)]
            )
            assessments[run_of(row)].append(due)
    return [(run[1], assessments[run], students[run]) for run in students]


def _warning():
    presentations = _presentations()
    for day, target in WARNING_TARGETS.items():
        examples = {False: [], True: []}
        for term, assessments, students in presentations:
            present = [
                key for key, it in students.items() if not it["left"] or int(it["left"]) > day
            ]
            repeating = {key for key in present if students[key]["num_of_prev_attempts"] != "0"}
            signs = risk_factors(CohortRecord(present, assessments, repeating=repeating), _day(day))
            examples[term == TESTED_ON] += [
                (each, students[key]["final_result"] in ("Fail", "Withdrawn"))
                for key, each in signs.items()
            ]
        model = fit_risk(examples[False])
        fitted = auc(*numpy.array([(model.risk(it), failed) for it, failed in examples[True]]).T)
        measured = f"{fitted:.3f}"
        yield Figure(f"OULAD: AUC at day {day}", measured, f"at least {target}", fitted >= target)
