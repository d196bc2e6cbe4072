"""The work that follows a change. Each job takes in all that is due when it starts."""

from collections.abc import Collection, Mapping
from datetime import date, timedelta
from enum import IntEnum
from uuid import UUID

from journey_runtime import Job, Work


class ReplayLearners(Job):
    pass


class ProjectLearners(Job):
    pass


class AnalyseExams(Job):
    pass


class ReassessAlerts(Job):
    """It raises none, so that an import that is undone within the day has worried no one."""

    course: UUID


class Urgency(IntEnum):
    REFITTED = 1
    CHANGED = 2


async def lock_attempts(work: Work) -> None:
    """One for the school, so that an attempt and a change of what it points to can't cross."""
    await work.lock("attempts")


def settling(work: Work) -> timedelta:
    return timedelta(seconds=work.deps.settings.settling_seconds)


async def replay(
    work: Work,
    students: Mapping[UUID, date | None],
    urgency: Urgency = Urgency.CHANGED,
    *,
    is_backlog: bool = False,
) -> None:
    """Each comes with the first day whose attempts the graph has wrong, if there is one.

    Each batch of a backlog puts its students off again, so that they are replayed once.
    """
    delay = settling(work) * is_backlog
    if students:
        await work.db.execute(
            """
            INSERT INTO learners AS kept (student, graph_from, urgency, replay_due)
            SELECT *, $3, clock_timestamp() + $4 FROM unnest($1::uuid[], $2::date[])
            ON CONFLICT (institution, student) DO UPDATE
            SET urgency = greatest(kept.urgency, $3), replay_due = excluded.replay_due,
                graph_from = least(kept.graph_from, excluded.graph_from)
            """,
            *(list(students), list(students.values()), urgency, delay),
        )
        await work.queue_unless_waiting(ReplayLearners())


async def analyse(work: Work, exams: Collection[UUID]) -> None:
    if exams:
        query = "UPDATE exams SET changed_at = clock_timestamp() WHERE id = ANY($1)"
        await work.db.execute(query, list(exams))
        await work.queue_unless_waiting(AnalyseExams(), delay=settling(work))


async def reassess_alerts(work: Work, students: Collection[UUID | None]) -> None:
    """After a correction of their results, which moves the others' standing in the class too."""
    query = """
        SELECT DISTINCT course FROM alerts WHERE closed_by IS NULL AND day >= current_date - 1
        AND course IN (SELECT unnest(courses) FROM students WHERE id = ANY($1))
    """
    for row in await work.db.fetch(query, list(students)) if students else ():
        await work.queue_unless_waiting(ReassessAlerts(course=row["course"]), delay=settling(work))


async def reassess_own_alerts(work: Work, students: Collection[UUID]) -> None:
    """An alert that lapsed while its student was out of the course comes back with them."""
    query = """
        SELECT DISTINCT course FROM alerts JOIN students ON students.id = student
        WHERE closed_by IS NULL AND day >= current_date - 1 AND student = ANY($1)
          AND course = ANY(courses)
    """
    for row in await work.db.fetch(query, list(students)):
        await work.queue_unless_waiting(ReassessAlerts(course=row["course"]), delay=settling(work))


async def rescore(work: Work, aliases: Collection[UUID], also: Collection[UUID] = ()) -> None:
    """For all that the attempts under these aliases touch, and for the students in `also`."""
    if not aliases:
        return
    ((students, exams),) = await work.db.fetch(
        """
        SELECT array_agg(DISTINCT target), array_agg(DISTINCT exam)
        FROM attempts JOIN aliases ON aliases.id = student_alias
        WHERE stands AND (student_alias = ANY($1) OR item_alias = ANY($1))
        """,
        list(aliases),
    )
    await replay(work, {each: date(1970, 1, 1) for each in (*(students or ()), *also) if each})
    await analyse(work, [each for each in exams or () if each])
    await reassess_alerts(work, {*(students or ()), *also})
