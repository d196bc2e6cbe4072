"""What an admin tells the school, or faculty their course."""

from uuid import UUID

from journey_contracts.calls.accounts import ContactsRequest
from journey_contracts.common_events import NotificationKind
from journey_contracts.roles import Role
from journey_notifications import schemas, store
from journey_notifications.jobs import Deliver
from journey_runtime import Problem, Work, forbidden
from journey_runtime.http import STAFF, Context, IdempotentContext, Page, Paging, Routes
from journey_school.courses import require_course, visible_courses

routes = Routes("notifications")


@routes.post("/v1/announcements", STAFF, status=201)
async def announce(body: schemas.NewAnnouncement, ctx: IdempotentContext) -> schemas.Announcement:
    if body.course is not None:
        await require_course(ctx, body.course)
    elif ctx.caller.role is not Role.ADMIN:
        raise forbidden("Only an admin tells the whole school. Name one of your courses.")
    roles = body.roles or (schemas.COURSE_ROLES if body.course else schemas.ALL_ROLES)
    if body.course and not set(roles) <= set(schemas.COURSE_ROLES):
        raise Problem(422, "invalid-request", "A course has only faculty and students.")

    async def create(work: Work) -> schemas.Announcement:
        new = body.model_copy(update={"roles": roles})
        announcement = await store.add_announcement(work, ctx.new_id(), new)
        notice = schemas.Notice(kind=NotificationKind.ANNOUNCEMENT, **dict(body))
        work.queue(Deliver(notice=notice, to=ContactsRequest(roles=roles, course=body.course)))
        work.audit("announcement.made", announcement.id, body.title, course=body.course)
        return announcement

    return await ctx.idempotent(body, create)


@routes.get("/v1/announcements", STAFF)
async def list_announcements(
    ctx: Context, window: Paging, course: UUID | None = None
) -> Page[schemas.Announcement]:
    """Those that have been made, newest first."""
    courses = await visible_courses(ctx, course)
    async with ctx.work() as work:
        return window.page(await store.announcements(work, courses, window))
