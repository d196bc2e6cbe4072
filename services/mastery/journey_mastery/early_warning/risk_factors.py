"""What a student's record shows on a given day, beside their class's. It holds no demographics."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import NamedTuple
from uuid import UUID

import numpy

from journey_mastery.numerics import Floats

_FEWEST_PRACTISED = 5
_FURTHEST = 4


class DatedScore(NamedTuple):
    day: date
    score: float


class DueAssessment(NamedTuple):
    due: date
    results: Mapping[UUID, DatedScore]
    assigned: Collection[UUID] | None = None
    """None if it is not known, as for an exam that was sat elsewhere."""


class CohortRecord(NamedTuple):
    students: Sequence[UUID]
    assessments: Sequence[DueAssessment]
    practice: Mapping[UUID, Sequence[DatedScore]] = {}
    repeating: Collection[UUID] = ()
    """Those who have failed this course before."""


class RiskFactors(NamedTuple):
    """A standing is in standard deviations above the class, and 0 where there is none."""

    missed: float
    """The share of the work that was due."""
    missed_beyond_class: float
    missed_last: float
    late: float
    mean_standing: float
    last_standing: float
    practice_standing: float
    repeating: float


def risk_factors(cohort: CohortRecord, day: date) -> dict[UUID, RiskFactors]:
    """From what was known by that day. Empty if nothing was due, and no one had practised."""
    students = cohort.students
    due = sorted((it for it in cohort.assessments if it.due <= day), key=lambda it: it.due)
    columns = [column for each in due if (column := _column(each, students, day)) is not None]
    practice = _standings(numpy.array([_practised(cohort, each, day) for each in students]))
    if not columns and not practice.any():
        return {}
    shape = len(columns), 3, len(students)
    assigned, scores, late = numpy.array(columns).reshape(shape).transpose(1, 2, 0)
    done = ~numpy.isnan(scores)
    missed = (assigned * ~done).sum(1) / assigned.sum(1).clip(min=1)
    standings = numpy.array([_standings(column) for column in scores.T]).reshape(shape[::2]).T
    signs = {}
    for row, student in enumerate(students):
        own, expected = standings[row, done[row]], done[row, assigned[row] > 0]
        signs[student] = RiskFactors(
            missed=missed[row],
            missed_beyond_class=missed[row] - missed.mean() if expected.size else 0,
            missed_last=float(expected.size > 0 and not expected[-1]),
            late=late[row].sum() / max(1, own.size),
            mean_standing=own.mean() if own.size else 0,
            last_standing=own[-1] if own.size else 0,
            practice_standing=practice[row],
            repeating=float(student in cohort.repeating),
        )
    return signs


def _column(assessment: DueAssessment, students: Sequence[UUID], day: date) -> Floats | None:
    """For each student: whether it was theirs to do, their score, and whether it was late."""
    results = [
        it if (it := assessment.results.get(s)) and it.day <= day else None for s in students
    ]
    if assessment.assigned is not None:
        assigned = [each in assessment.assigned for each in students]
    else:
        # Otherwise it was another year's, or a resit for a few.
        assigned = [2 * sum(map(bool, results)) >= len(students)] * len(students)
    if not any(assigned):
        return None
    scores = [it.score if it else numpy.nan for it in results]
    return numpy.array([assigned, scores, [bool(it and it.day > assessment.due) for it in results]])


def _practised(cohort: CohortRecord, student: UUID, day: date) -> float:
    scores = [each.score for each in cohort.practice.get(student, ()) if each.day <= day]
    return sum(scores) / len(scores) if len(scores) >= _FEWEST_PRACTISED else numpy.nan


def _standings(scores: Floats) -> Floats:
    known = scores[~numpy.isnan(scores)]
    if len(known) < 3 or known.std() < 1e-9:
        return numpy.zeros(len(scores))
    standings: Floats = numpy.nan_to_num((scores - known.mean()) / known.std())
    return standings.clip(-_FURTHEST, _FURTHEST)
