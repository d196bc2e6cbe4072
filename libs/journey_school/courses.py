"""A school's courses, for a service that has CourseChanged among its read models."""

from collections.abc import Iterable
from typing import Protocol, TypeVar
from uuid import UUID

from journey_contracts.courses import CourseChanged
from journey_contracts.formatting import natural_order
from journey_runtime import ServiceContext, Work, found, not_found
from journey_runtime.http import RequestContext
from journey_runtime.read_models import latest, latest_of_all

FIRST_SECTION = "Main"


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Section = TypeVar("Section", bound=_Named)


def ordered_sections(sections: Iterable[Section]) -> list[Section]:
    """A session or a student that names no section is in the first."""
    return sorted(
        sections, key=lambda section: (section.name != FIRST_SECTION, natural_order(section.name))
    )


async def stored_course(work: Work, course: UUID) -> CourseChanged | None:
    state = await latest(work, CourseChanged, course)
    return None if state is None or state.removed else state


async def stored_courses(work: Work) -> list[CourseChanged]:
    return [state for state in await latest_of_all(work, CourseChanged) if not state.removed]


async def find_course(ctx: ServiceContext, course: UUID) -> CourseChanged | None:
    """One that was made a moment ago is found too. That may wait for Kafka, so hold no work."""
    async with ctx.work() as work:
        if state := await stored_course(work, course):
            return state
    await ctx.catch_up(CourseChanged)
    async with ctx.work() as work:
        return await stored_course(work, course)


async def current_course(ctx: ServiceContext, course: UUID) -> CourseChanged | None:
    """Like `find_course`, and also with a rollover or an edit of a moment ago."""
    await ctx.catch_up_unless_kafka_is_down(CourseChanged)
    return await find_course(ctx, course)


async def current_courses(ctx: ServiceContext, *, required: bool = False) -> list[CourseChanged]:
    """With the changes of a moment ago. Unless required, they may be stale while Kafka is down."""
    await ctx.catch_up(CourseChanged, required=required)
    async with ctx.work() as work:
        return await stored_courses(work)


async def find_course_by_code(ctx: ServiceContext, id_or_code: str) -> CourseChanged | None:
    """In any letter case. A code can pass to another course, so this always waits for Kafka."""
    courses = await current_courses(ctx, required=True)
    by_code = {state.code.lower(): state for state in courses}
    by_id = {str(state.course): state for state in courses}
    return (by_code | by_id).get(id_or_code.strip().lower())


async def require_course(ctx: RequestContext, course: UUID) -> None:
    """For a course named in the request. Hold no work."""
    if course in ctx.caller.courses:
        return
    if not ctx.caller.may_see(course):
        raise not_found("course")
    found(await find_course(ctx, course), "course")


async def visible_courses(ctx: RequestContext, chosen: UUID | None) -> tuple[UUID, ...] | None:
    """For a list: the course asked for, or else the caller's. None means all."""
    if chosen is None:
        return ctx.caller.visible_courses
    await require_course(ctx, chosen)
    return (chosen,)
