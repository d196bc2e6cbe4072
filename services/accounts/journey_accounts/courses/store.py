from collections.abc import Collection
from datetime import date
from uuid import UUID

from journey_accounts.institutions.store import time_zone
from journey_accounts.ledger.former_names import FormerName, keep_replaced
from journey_contracts.base import Model
from journey_contracts.courses import CourseChanged
from journey_runtime import Work
from journey_runtime.postgres import fetch_all


class TermlessEnrolment(Model):
    student: UUID
    enrolled_on: date | None
    rollovers_since: int


async def courses(work: Work, ids: Collection[UUID] | None = None) -> dict[UUID, CourseChanged]:
    """Those that have been removed too."""
    query = "SELECT id, state FROM courses WHERE $1::uuid[] IS NULL OR id = ANY($1)"
    rows = await work.db.fetch(query, None if ids is None else list(ids))
    return {row["id"]: CourseChanged.model_validate(row["state"]) for row in rows}


async def save_course(work: Work, course: CourseChanged) -> None:
    query = """
        SELECT id, code || ' ' || title AS name, code FROM courses
        WHERE id = $1 AND (code, title) <> ($2, $3)
    """
    renamed = await work.db.fetch(query, course.course, course.code, course.title)
    await keep_replaced(work, [FormerName(**row) for row in renamed])
    query = """
        INSERT INTO courses (id, code, title, state) VALUES ($1, $2, $3, $4)
        ON CONFLICT (id) DO UPDATE SET code = $2, title = $3, state = $4
    """
    await work.db.execute(query, course.course, course.code, course.title, course)


async def today(work: Work) -> date:
    day: date = await work.db.fetchval(
        "SELECT (now() AT TIME ZONE $1)::date", await time_zone(work)
    )
    return day


async def take_termless(work: Work, course: UUID) -> dict[UUID, TermlessEnrolment]:
    query = """
        DELETE FROM termless_enrolments WHERE course = $1
        RETURNING student, (enrolled_at AT TIME ZONE $2)::date AS enrolled_on, rollovers_since
    """
    taken = await fetch_all(work.db, TermlessEnrolment, query, course, await time_zone(work))
    return {enrolment.student: enrolment for enrolment in taken}


async def with_earlier_term_running(work: Work) -> list[UUID]:
    query = """
        SELECT DISTINCT course FROM enrolments JOIN courses ON courses.id = course
        WHERE NOT ended AND offering <> (state->>'current')::uuid
    """
    return [course for (course,) in await work.db.fetch(query)]


async def count_enrolled(work: Work, offering: UUID) -> int:
    query = "SELECT count(*) FROM enrolments WHERE offering = $1"
    return int(await work.db.fetchval(query, offering))
