"""A course's assessments, its students' practice, and how past students fared."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from operator import attrgetter
from statistics import fmean, median_low
from typing import NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

from more_itertools import map_reduce

from journey_contracts.sittings import passes
from journey_mastery.attempts.scoring import ScoredAttempt, by_student
from journey_mastery.attempts.store import counted_attempts
from journey_mastery.early_warning import store
from journey_mastery.early_warning.risk_factors import (
    CohortRecord,
    DatedScore,
    DueAssessment,
    RiskFactors,
    risk_factors,
)
from journey_mastery.read_models.store import exams_by_id
from journey_runtime import Work

# The middle of the two to four weeks in which alerts are raised.
_LEAD = timedelta(weeks=3)
Outcomes = Mapping[UUID, bool]


class CourseResults(NamedTuple):
    assessments: Sequence[DueAssessment]
    practice: Mapping[UUID, Sequence[DatedScore]]
    course_outcomes: Mapping[date, Outcomes]
    """Whether each student failed, by the day on which that was settled."""
    exam_outcomes: Sequence[tuple[date, Outcomes]]

    def factors_on(self, students: Sequence[UUID], day: date) -> dict[UUID, RiskFactors]:
        earlier = (failures for settled, failures in self.course_outcomes.items() if settled < day)
        repeating = {student for failed in earlier for student in failed if failed[student]}
        return risk_factors(CohortRecord(students, self.assessments, self.practice, repeating), day)

    def examples(self) -> Iterator[tuple[RiskFactors, bool]]:
        """What each past student's record showed three weeks before their outcome."""
        for day, outcomes in (*self.course_outcomes.items(), *self.exam_outcomes):
            for student, factors in self.factors_on(sorted(outcomes), day - _LEAD).items():
                yield factors, outcomes[student]


async def course_results(work: Work, course: UUID, today: date, zone: ZoneInfo) -> CourseResults:
    def dated(attempts: Sequence[ScoredAttempt]) -> DatedScore:
        day = attempts[-1].at.astimezone(zone).date()
        return DatedScore(day, fmean([attempt.score for attempt in attempts]))

    by_exam = map_reduce(await counted_attempts(work, course=course), attrgetter("exam"))
    practice = {
        student: [dated([attempt]) for attempt in attempts]
        for student, attempts in by_student(by_exam.pop(None, ())).items()
    }
    assessments = []
    exam_outcomes = []
    for _, exam in sorted((await exams_by_id(work, list(by_exam))).items()):
        sittings = by_student(by_exam[exam.id])
        results = {student: dated(attempts) for student, attempts in sittings.items()}
        days = [result.day for result in results.values()]
        if exam.closes_at is None:
            assessments.append(DueAssessment(median_low(days), results))
        elif exam.students is not None:
            # Extra time may run past the day of the close, and is not lateness.
            due = min(today, max(days))
            assessments.append(DueAssessment(due, results, set(exam.students)))
            if (mark := exam.pass_mark) is not None:
                failed = {student: not passes(results[student].score, mark) for student in results}
                exam_outcomes.append((due, failed))
    return CourseResults(
        assessments, practice, await store.outcomes_of(work, course), exam_outcomes
    )
