"""A course's record: its assessments, its students' practice, and how past ones fared."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from statistics import fmean, median_low
from typing import NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_contracts.sittings import passes
from journey_mastery.attempts.scoring import OF_COURSE, ScoredAttempt, attempts_where
from journey_mastery.early_warning.risk_factors import DueAssessment
from journey_mastery.early_warning.risk_factors import CohortRecord
from journey_mastery.early_warning.risk_factors import DatedScore
from journey_mastery.early_warning.risk_factors import RiskFactors
from journey_mastery.early_warning.risk_factors import risk_factors
from journey_mastery.early_warning.store import outcomes_of
from journey_runtime import Work

# The middle of the two to four weeks in which alerts are raised.
_LEAD = timedelta(weeks=3)

Outcomes = Mapping[UUID, bool]


class CourseRecord(NamedTuple):
    assessments: Sequence[DueAssessment]
    practice: Mapping[UUID, Sequence[DatedScore]]
    course_outcomes: Mapping[date, Outcomes]
    """Whether each student failed, by the day on which that was settled."""
    exam_outcomes: Sequence[tuple[date, Outcomes]]

    def signs(self, students: Sequence[UUID], day: date) -> dict[UUID, RiskFactors]:
        earlier = (each for settled, each in self.course_outcomes.items() if settled < day)
        repeating = {student for each in earlier for student, failed in each.items() if failed}
        return risk_factors(CohortRecord(students, self.assessments, self.practice, repeating), day)

    def examples(self) -> Iterator[tuple[RiskFactors, bool]]:
        """What each past student's record showed three weeks before their outcome."""
        for day, outcomes in (*self.course_outcomes.items(), *self.exam_outcomes):
            for student, signs in self.signs(sorted(outcomes), day - _LEAD).items():
                yield signs, outcomes[student]


async def record_of(work: Work, course: UUID, today: date, zone: ZoneInfo) -> CourseRecord:
    sat: defaultdict[UUID, defaultdict[UUID, list[ScoredAttempt]]] = defaultdict(lambda: defaultdict(list))
    practice = defaultdict(list)
    for each in await attempts_where(work, OF_COURSE, course):
        if each.exam:
            sat[each.exam][each.student].append(each)
        else:
            practice[each.student].append(DatedScore(each.at.astimezone(zone).date(), each.score))
    query = "SELECT id, closes_at, students, pass_mark FROM exams WHERE id = ANY($1) ORDER BY id"
    assessments, exam_outcomes = [], []
    for exam, closes_at, students, pass_mark in await work.db.fetch(query, list(sat)):
        results = {
            student: DatedScore(own[-1].at.astimezone(zone).date(), fmean(it.score for it in own))
            for student, own in sat[exam].items()
        }
        if closes_at is None:
            assessments.append(DueAssessment(median_low(it.day for it in results.values()), results))
        elif students is not None:
            # Extra time may run past the day of the close, and is not lateness.
            due = min(today, max(it.day for it in results.values()))
            assessments.append(DueAssessment(due, results, set(students)))
            if pass_mark is not None:
                exam_outcomes.append(
                    (due, {k: not passes(it.score, pass_mark) for k, it in results.items()})
                )
    return CourseRecord(assessments, practice, await outcomes_of(work, course), exam_outcomes)
