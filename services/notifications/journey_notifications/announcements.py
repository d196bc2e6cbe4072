"""What an admin tells the school, or faculty their course."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name, Note
from journey_contracts.reports import ActionAudited, NotificationKind
from journey_contracts.roles import ContactsAsked, Role
from journey_notifications.delivering import Deliver
from journey_notifications.notices import Notice
from journey_runtime.conditions import Conditions
from journey_runtime.database import fetch_all
from journey_runtime.http.calls import Call, CreatingCall
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.problems import Problem, forbidden
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF
from journey_runtime.work import Work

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
async def announce(body: NewAnnouncement, call: CreatingCall) -> Announcement:
    if body.course is not None:
        await call.require_course(body.course)
    elif call.caller.role is not Role.ADMIN:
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
            *(call.new_id(), body.course, roles, body.title, body.body, body.is_urgent),
            UUID(work.actor),
        )
        notice = Notice(kind=NotificationKind.ANNOUNCEMENT, **dict(body))
        work.queue(Deliver(notice=notice, to=ContactsAsked(roles=roles, course=body.course)))
        work.publish(
            ActionAudited(
                action="announcement.made",
                target=made.id,
                target_name=body.title,
                course=body.course,
            )
        )
        return made

    return await call.once(body, create)


@routes.get("/v1/announcements", STAFF)
async def list_announcements(
    call: Call, window: Paging, course: UUID | None = None
) -> Page[Announcement]:
    """Those that have been made, newest first."""
    where = Conditions()
    where.among("course", await call.courses(course))
    order = window.falling("made_at", "announcements_made", where)
    query = f"SELECT * FROM announcements_made WHERE {where} {order}"
    async with call.work() as work:
        return window.page(await fetch_all(work.db, Announcement, query, *where.values))
