from uuid import UUID

from journey_curriculum.plans.access import require_visible
from journey_curriculum.plans.store import COURSES
from journey_curriculum.store import lock_curriculum
from journey_curriculum.suggestions.schemas import Freshness
from journey_curriculum.suggestions.store import freshness, queue_refresh
from journey_runtime import found
from journey_runtime.http import STAFF, Context, Routes

routes = Routes("sessions and objectives")


@routes.get("/v1/courses/{course}/suggestions", STAFF)
async def get_suggestions_status(course: UUID, ctx: Context) -> Freshness:
    """Whether suggestions, tags and placements have caught up with the course's changes."""
    require_visible(ctx, course)
    async with ctx.work() as work:
        found(await COURSES.get(work, course), "course")
        return await freshness(work, course)


@routes.put("/v1/courses/{course}/suggestions", STAFF, status=202)
async def refresh_suggestions(course: UUID, ctx: Context) -> Freshness:
    """Every change does this by itself. Call it to try again after a failure."""
    require_visible(ctx, course)
    async with ctx.work() as work:
        await lock_curriculum(work)
        found(await COURSES.get(work, course), "course")
        await queue_refresh(work, [course])
        return await freshness(work, course)
