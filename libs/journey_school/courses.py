"""A school's courses, for a service that has CourseChanged among its read models."""

from uuid import UUID

from journey_contracts.courses import CourseChanged
from journey_runtime import ServiceContext, found, not_found
from journey_runtime.http import RequestContext
from journey_runtime.read_models import latest


async def find_course(ctx: ServiceContext, course: UUID) -> CourseChanged | None:
    """One that was made a moment ago is found too. That may wait for Kafka, so hold no work."""
    if state := await _stored(ctx, course):
        return state
    await ctx.catch_up(CourseChanged)
    return await _stored(ctx, course)


async def _stored(ctx: ServiceContext, course: UUID) -> CourseChanged | None:
    async with ctx.work() as work:
        state = await latest(work, CourseChanged, course)
    return None if state is None or state.removed else state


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
