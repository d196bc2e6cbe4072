"""Who may see a student."""

from uuid import UUID

from journey_contracts.roles import Role
from journey_runtime import Work, found, not_found
from journey_runtime.auth.tokens import Caller
from journey_runtime.http import RequestContext
from journey_runtime.postgres import WhereClause
from journey_school.courses import require_course


async def courses_of(
    work: Work, ctx: RequestContext, student: UUID, chosen: UUID | None = None
) -> list[UUID] | None:
    """Those in which the caller may see the student. None means all, past ones too."""
    query = "SELECT courses, advisors FROM students WHERE id = $1"
    courses, advisors = found(await work.db.fetchrow(query, student), "student")
    caller = ctx.caller
    shared = [each for each in courses if each in caller.courses and caller.role is Role.FACULTY]
    if caller.role is not Role.ADMIN and UUID(caller.sub) not in (student, *advisors):
        if not shared or chosen not in (None, *shared):
            raise not_found("student")
        return [chosen] if chosen else shared
    return [chosen] if chosen else None


def in_care_of(caller: Caller, *taken: object) -> WhereClause:
    """For a table with a student and a course: the rows of the caller's advisees and courses."""
    where = WhereClause(*taken)
    where.add(
        """(course IN (SELECT jsonb_array_elements_text(?::jsonb->'courses')::uuid)
            OR student IN (SELECT id FROM students
                           WHERE (?::jsonb->>'sub')::uuid = ANY(advisors)))""",
        None if caller.role is Role.ADMIN else caller,
    )
    return where


async def require_cohort(ctx: RequestContext, course: UUID) -> None:
    """An advisor sees the figures of a class that one of their students is in."""
    query = "SELECT true FROM students WHERE $1 = ANY(courses) AND $2 = ANY(advisors) LIMIT 1"
    async with ctx.work() as work:
        advises = await work.db.fetchval(query, course, UUID(ctx.caller.sub))
    if not advises:
        await require_course(ctx, course)


async def enrolled(work: Work, course: UUID, offering: UUID | None = None) -> list[UUID]:
    """Last term's students stay until its last day. `offering` keeps to those of one term."""
    query = """
        SELECT ARRAY(
            SELECT id FROM students WHERE $1 = ANY(courses) AND (
                $2::uuid IS NULL OR enrolments = '[]'
                OR enrolments @> jsonb_build_array(jsonb_build_object('offering', $2::uuid))
            ) ORDER BY id)
    """
    students: list[UUID] = await work.db.fetchval(query, course, offering)
    return students
