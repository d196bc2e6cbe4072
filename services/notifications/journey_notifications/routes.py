from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.base import Model, Name
from journey_contracts.reports import NotificationKind
from journey_notifications import store
from journey_notifications.notices import URGENT, Notification, Pace, pace_of
from journey_notifications.settings import NotificationsSettings
from journey_runtime.conditions import Conditions
from journey_runtime.database import fetch_all
from journey_runtime.http.calls import Call
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.problems import found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import MEMBER
from journey_runtime.http.versions import UpdatingCall, etag_of
from journey_runtime.work import Work

routes = Routes("notifications")


class Unread(Model):
    unread: int


class Inbox(Page[Notification], Unread):
    pass


class ReadUpTo(Model):
    number: int | None = None
    """The highest that you have seen, so that one that has just come stays unread."""


class Paces(Model):
    mail: dict[NotificationKind, Pace]
    """The inbox gets every one, whatever is mailed."""


class Preferences(Paces):
    can_mail: bool
    """Whether this installation has a mail server."""
    etag: str


@routes.get("/v1/notifications", MEMBER)
async def list_notifications(
    call: Call,
    window: Paging,
    unread: bool = False,
    kind: NotificationKind | None = None,
    q: Annotated[Name | None, Query(description="Text in the title or the body.")] = None,
) -> Inbox:
    """Your own, newest first."""
    me, where = UUID(call.caller.sub), Conditions()
    where.add("person = ?", me)
    where.add("(read_at IS NULL) = ?", unread or None)
    where.add("kind = ?", kind)
    where.add("strpos(lower(title || ' ' || body), lower(?)) > 0", q)
    where.add("number < (SELECT number FROM notifications WHERE id = ?)", window.after)
    query = f"SELECT * FROM notifications WHERE {where} ORDER BY number DESC LIMIT {window.limit:d}"
    async with call.work() as work:
        page = window.page(await fetch_all(work.db, Notification, query, *where.values))
        return Inbox(items=page.items, next=page.next, unread=await store.count_unread(work, me))


@routes.put("/v1/notifications/{notification}/read", MEMBER)
async def mark_read(notification: UUID, call: Call) -> Unread:
    me = UUID(call.caller.sub)
    query = """
        UPDATE notifications SET read_at = coalesce(read_at, now()) WHERE person = $1 AND id = $2
        RETURNING id
    """
    async with call.work() as work:
        await store.touch_inboxes(work, [me])
        found(await work.db.fetchval(query, me, notification), "notification")
        return Unread(unread=await store.count_unread(work, me))


@routes.put("/v1/notifications/read", MEMBER)
async def mark_all_read(call: Call, body: ReadUpTo | None = None) -> Unread:
    me = UUID(call.caller.sub)
    query = """
        UPDATE notifications SET read_at = now()
        WHERE person = $1 AND read_at IS NULL AND ($2::numeric IS NULL OR number <= $2)
    """
    async with call.work() as work:
        await store.touch_inboxes(work, [me])
        await work.db.execute(query, me, body.number if body else None)
        return Unread(unread=await store.count_unread(work, me))


@routes.get("/v1/me/notification-preferences", MEMBER)
async def get_preferences(call: Call) -> Preferences:
    async with call.work() as work:
        return await _preferences(work, UUID(call.caller.sub))


async def _preferences(work: Work, person: UUID) -> Preferences:
    chosen = await store.paces_of(work, person)
    mail = {kind: pace_of(kind, kind in URGENT, chosen) for kind in NotificationKind}
    has_mail = work.runtime.settings_as(NotificationsSettings).smtp_url is not None
    return Preferences(mail=mail, can_mail=has_mail, etag=etag_of(mail))


@routes.patch("/v1/me/notification-preferences", MEMBER)
async def change_preferences(body: Paces, call: UpdatingCall) -> Preferences:
    """The kinds that are left out stay as they are."""
    me = UUID(call.caller.sub)
    async with call.work() as work:
        await store.touch_inboxes(work, [me])
        call.require_unchanged((await _preferences(work, me)).etag)
        query = "UPDATE inboxes SET paces = paces || $2 WHERE person = $1"
        await work.db.execute(query, me, body.mail)
        silenced = [kind for kind, pace in body.mail.items() if pace is Pace.NEVER]
        query = "UPDATE notifications SET to_mail = NULL WHERE person = $1 AND kind = ANY($2)"
        await work.db.execute(query, me, silenced)
        return await _preferences(work, me)
