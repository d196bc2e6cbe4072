"""What an admin tells the school, or faculty their course."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name, Note
from journey_contracts.calls.accounts import ContactsRequest
from journey_contracts.common_events import ActionAudited, NotificationKind
from journey_contracts.roles import Role
from journey_notifications.delivering import Deliver
from journey_notifications.notices import Notice
from journey_runtime import Problem, Work, forbidden
from journey_runtime.http import STAFF, Context, IdempotentContext, Page, Paging, Routes
from journey_runtime.postgres import WhereClause, fetch_all
from journey_school.courses import require_course, visible_courses

routes = Routes("notifications")

Hearer = Literal[Role.ADMIN, Role.FACULTY, Role.ADVISOR, Role.STUDENT]
_IN_A_COURSE: tuple[Hearer, ...] = (Role.FACULTY, Role.STUDENT)
_EVERYONE: tuple[Hearer, ...] = (Role.ADMIN, Role.ADVISOR, *_IN_A_COURSE)


class NewAnnouncement(Model):
    title: Name
    body: Note
    course: UUID | None = None
    """Faculty must name one of theirs."""
    roles: tuple[Hearer, ...] = Field(default=(), max_length=len(_EVERYONE))
    """By default everyone, or the course's faculty and students."""
    is_urgent: bool = False
    """It is mailed at once, to those who have not chosen otherwise."""


class Announcement(NewAnnouncement):
    id: UUID
    made_by: UUID
    made_at: datetime


@routes.post("/v1/announcements", STAFF, status=201)
async def announce(body: NewAnnouncement, ctx: IdempotentContext) -> Announcement:
    if body.course is not None:
        await require_course(ctx, body.course)
    elif ctx.caller.role is not Role.ADMIN:
        raise forbidden("Only an admin tells the whole school. Name one of your courses.")
    roles = body.roles or (_IN_A_COURSE if body.course else _EVERYONE)
    if body.course and not set(roles) <= set(_IN_A_COURSE):
        raise Problem(422, "invalid-request", "A course has only faculty and students.")

    async def create(work: Work) -> Announcement:
        (made,) = await fetch_all(
            work.db,
            Announcement,
            """
            INSERT INTO announcements_made (id, course, roles, title, body, is_urgent, made_by)
            VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *
            """,
            *(ctx.new_id(), body.course, roles, body.title, body.body, body.is_urgent),
            UUID(work.actor),
        )
        notice = Notice(kind=NotificationKind.ANNOUNCEMENT, **dict(body))
        work.queue(Deliver(notice=notice, to=ContactsRequest(roles=roles, course=body.course)))
        work.publish(
            ActionAudited(
                action="announcement.made",
                target=made.id,
                target_name=body.title,
                course=body.course,
            )
        )
        return made

    return await ctx.idempotent(body, create)


@routes.get("/v1/announcements", STAFF)
async def list_announcements(
    ctx: Context, window: Paging, course: UUID | None = None
) -> Page[Announcement]:
    """Those that have been made, newest first."""
    where = WhereClause()
    where.among("course", await visible_courses(ctx, course))
    order = window.falling("made_at", "announcements_made", where)
    query = f"SELECT * FROM announcements_made WHERE {where} {order}"
    async with ctx.work() as work:
        return window.page(await fetch_all(work.db, Announcement, query, *where.values))
