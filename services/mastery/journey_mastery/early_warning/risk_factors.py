"""What a student's record shows on a given day, beside their class's. It holds no demographics."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from operator import attrgetter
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
    by_day = sorted(cohort.assessments, key=attrgetter("due"))
    due = (_column(exam, students, day) for exam in by_day if exam.due <= day)
    columns = [column for column in due if column is not None]
    practice = _standings(numpy.array([_practised(cohort, student, day) for student in students]))
    if not columns and not practice.any():
        return {}
    shape = len(columns), 3, len(students)
    assigned, scores, late = numpy.array(columns).reshape(shape).transpose(1, 2, 0)
    done = ~numpy.isnan(scores)
    missed = (assigned * ~done).sum(1) / assigned.sum(1).clip(min=1)
    standings = numpy.array([_standings(column) for column in scores.T]).reshape(shape[::2]).T
    factors = {}
    for row, student in enumerate(students):
        own_standings = standings[row, done[row]]
        expected = done[row, assigned[row] > 0]
        factors[student] = RiskFactors(
            missed=missed[row],
            missed_beyond_class=missed[row] - missed.mean() if expected.size else 0,
            missed_last=float(expected.size > 0 and not expected[-1]),
            late=late[row].sum() / max(1, own_standings.size),
            mean_standing=own_standings.mean() if own_standings.size else 0,
            last_standing=own_standings[-1] if own_standings.size else 0,
            practice_standing=practice[row],
            repeating=float(student in cohort.repeating),
        )
    return factors


def _column(assessment: DueAssessment, students: Sequence[UUID], day: date) -> Floats | None:
    """For each student: whether it was theirs to do, their score, and whether it was late."""
    known = {key: result for key, result in assessment.results.items() if result.day <= day}
    results = [known.get(student) for student in students]
    if assessment.assigned is not None:
        assigned = [student in assessment.assigned for student in students]
    else:
        # Otherwise it was another year's, or a resit for a few.
        assigned = [2 * sum(map(bool, results)) >= len(students)] * len(students)
    if not any(assigned):
        return None
    scores = [result.score if result else numpy.nan for result in results]
    late = [bool(result and result.day > assessment.due) for result in results]
    return numpy.array([assigned, scores, late])


def _practised(cohort: CohortRecord, student: UUID, day: date) -> float:
    scores = [result.score for result in cohort.practice.get(student, ()) if result.day <= day]
    return sum(scores) / len(scores) if len(scores) >= _FEWEST_PRACTISED else numpy.nan


def _standings(scores: Floats) -> Floats:
    known = scores[~numpy.isnan(scores)]
    if len(known) < 3 or known.std() < 1e-9:
        return numpy.zeros(len(scores))
    standings: Floats = numpy.nan_to_num((scores - known.mean()) / known.std())
    return standings.clip(-_FURTHEST, _FURTHEST)
