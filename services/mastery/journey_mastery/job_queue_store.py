"""Queues the work that follows a change. Each job takes in all that is due when it starts."""

from collections.abc import Collection, Mapping
from datetime import date, timedelta
from enum import IntEnum
from uuid import UUID

from journey_mastery.deps import Deps
from journey_runtime import Job, Work


class ReplayLearners(Job):
    """Works students' mastery out again from all of their attempts."""


class ProjectLearners(Job):
    """Sends students' mastery and attempts to the graph."""


class AnalyseExams(Job):
    """Runs item analysis on the exams whose attempts have changed."""


class Forecast(Job):
    """Fits the risk model, and raises alerts."""


class ReassessAlerts(Job):
    """It raises no alert, so that an import that is undone within the day has worried no one."""

    course: UUID


# As the first day that the graph has wrong, it has all of a student's attempts sent again.
EVER_SINCE = date(1970, 1, 1)


class Urgency(IntEnum):
    REFITTED = 1
    CHANGED = 2


async def lock_attempts(work: Work) -> None:
    """One for the school, so that an attempt and a change of what it points to can't cross."""
    await work.lock("attempts")


def settling_time(work: Work[Deps]) -> timedelta:
    return timedelta(seconds=work.deps.settings.settling_seconds)


async def queue_replay(
    work: Work[Deps],
    students: Mapping[UUID, date | None],
    urgency: Urgency = Urgency.CHANGED,
    *,
    is_backlog: bool = False,
) -> None:
    """`students` gives the first day whose attempts the graph has wrong, if there is one.

    Each batch of a backlog puts its students off again, so that they are replayed once.
    """
    delay = settling_time(work) * is_backlog
    if students:
        await work.db.execute(
            """
            INSERT INTO learners AS old (student, graph_from, urgency, replay_due)
            SELECT *, $3, clock_timestamp() + $4 FROM unnest($1::uuid[], $2::date[])
            ON CONFLICT (institution, student) DO UPDATE
            SET urgency = greatest(old.urgency, $3), replay_due = excluded.replay_due,
                graph_from = least(old.graph_from, excluded.graph_from)
            """,
            *(list(students), list(students.values()), urgency, delay),
        )
        await work.queue_unless_waiting(ReplayLearners())


async def queue_item_analysis(work: Work[Deps], exams: Collection[UUID]) -> None:
    if exams:
        query = "UPDATE exams SET changed_at = clock_timestamp() WHERE id = ANY($1)"
        await work.db.execute(query, list(exams))
        await work.queue_unless_waiting(AnalyseExams(), delay=settling_time(work))


async def queue_alert_reassessment(
    work: Work[Deps], students: Collection[UUID | None], *, only_their_own: bool = False
) -> None:
    """For their courses' alerts, as a correction also moves the others' standing in the class."""
    query = """
        SELECT DISTINCT course FROM alerts JOIN students ON course = ANY(courses)
        WHERE closed_by IS NULL AND day >= current_date - 1 AND students.id = ANY($1)
          AND (student = students.id OR NOT $2)
    """
    for row in await work.db.fetch(query, list(students), only_their_own) if students else ():
        job = ReassessAlerts(course=row["course"])
        await work.queue_unless_waiting(job, delay=settling_time(work))


async def queue_after_scores_change(
    work: Work[Deps], aliases: Collection[UUID], former_students: Collection[UUID] = ()
) -> None:
    """For all that the attempts under these aliases count for, or did count for."""
    if not aliases:
        return
    query = """
        SELECT array_agg(DISTINCT target), array_agg(DISTINCT exam)
        FROM attempts JOIN aliases ON aliases.id = student_alias
        WHERE stands AND (student_alias = ANY($1) OR item_alias = ANY($1))
    """
    ((answered_by, exams),) = await work.db.fetch(query, aliases)
    students = {*filter(None, answered_by or ()), *former_students}
    await queue_replay(work, dict.fromkeys(students, EVER_SINCE))
    await queue_item_analysis(work, list(filter(None, exams or ())))
    await queue_alert_reassessment(work, students)
