"""The copy of each course's terms and sections, which enrolments follow."""

from collections.abc import Collection
from datetime import date, datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_accounts.audit.former_names_store import FormerName, keep_replaced
from journey_accounts.institutions import store as institutions
from journey_contracts.base import Model
from journey_contracts.courses import CourseChanged
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column


class TermlessEnrolment(Model):
    student: UUID
    enrolled_on: date | None
    rollovers_since: int


async def course_states(
    work: Work, ids: Collection[UUID] | None = None
) -> dict[UUID, CourseChanged]:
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
    return datetime.now(ZoneInfo((await institutions.school(work)).zone_name)).date()


async def take_termless(work: Work, course: UUID) -> dict[UUID, TermlessEnrolment]:
    query = """
        DELETE FROM termless_enrolments WHERE course = $1
        RETURNING student, (enrolled_at AT TIME ZONE $2)::date AS enrolled_on, rollovers_since
    """
    school = await institutions.school(work)
    taken = await fetch_all(work.db, TermlessEnrolment, query, course, school.zone_name)
    return {enrolment.student: enrolment for enrolment in taken}


async def with_earlier_term_running(work: Work) -> list[UUID]:
    query = """
        SELECT DISTINCT course FROM enrolments JOIN courses ON courses.id = course
        WHERE NOT ended AND offering <> (state->>'current')::uuid
    """
    return await fetch_column(work.db, query)
