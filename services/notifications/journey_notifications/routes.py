from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.base import Model, Name
from journey_contracts.common_events import NotificationKind
from journey_notifications import store
from journey_notifications.notices import URGENT, Notification, Pace, pace_of
from journey_runtime import Work, found
from journey_runtime.http import MEMBER, ConditionalContext, Context, Page, Paging, Routes, etag_of
from journey_runtime.postgres import WhereClause, fetch_all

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
    ctx: Context,
    window: Paging,
    unread: bool = False,
    kind: NotificationKind | None = None,
    q: Annotated[Name | None, Query(description="Text in the title or the body.")] = None,
) -> Inbox:
    """Your own, newest first."""
    me, where = UUID(ctx.caller.sub), WhereClause()
    where.add("person = ?", me)
    where.add("(read_at IS NULL) = ?", unread or None)
    where.add("kind = ?", kind)
    where.add("strpos(lower(title || ' ' || body), lower(?)) > 0", q)
    where.add("number < (SELECT number FROM notifications WHERE id = ?)", window.after)
    query = f"SELECT * FROM notifications WHERE {where} ORDER BY number DESC LIMIT {window.limit:d}"
    async with ctx.work() as work:
        page = window.page(await fetch_all(work.db, Notification, query, *where.values))
        return Inbox(items=page.items, next=page.next, unread=await store.count_unread(work, me))


@routes.put("/v1/notifications/{notification}/read", MEMBER)
async def mark_read(notification: UUID, ctx: Context) -> Unread:
    me = UUID(ctx.caller.sub)
    query = """
        UPDATE notifications SET read_at = coalesce(read_at, now()) WHERE person = $1 AND id = $2
        RETURNING id
    """
    async with ctx.work() as work:
        await store.touch_inboxes(work, [me])
        found(await work.db.fetchval(query, me, notification), "notification")
        return Unread(unread=await store.count_unread(work, me))


@routes.put("/v1/notifications/read", MEMBER)
async def mark_all_read(ctx: Context, body: ReadUpTo | None = None) -> Unread:
    me = UUID(ctx.caller.sub)
    query = """
        UPDATE notifications SET read_at = now()
        WHERE person = $1 AND read_at IS NULL AND ($2::numeric IS NULL OR number <= $2)
    """
    async with ctx.work() as work:
        await store.touch_inboxes(work, [me])
        await work.db.execute(query, me, body.number if body else None)
        return Unread(unread=await store.count_unread(work, me))


@routes.get("/v1/me/notification-preferences", MEMBER)
async def get_preferences(ctx: Context) -> Preferences:
    async with ctx.work() as work:
        return await _preferences(work, UUID(ctx.caller.sub))


async def _preferences(work: Work, person: UUID) -> Preferences:
    chosen = await store.paces_of(work, person)
    mail = {kind: pace_of(kind, kind in URGENT, chosen) for kind in NotificationKind}
    has_mail = work.deps.settings.smtp_url is not None
    return Preferences(mail=mail, can_mail=has_mail, etag=etag_of(mail))


@routes.patch("/v1/me/notification-preferences", MEMBER)
async def change_preferences(body: Paces, ctx: ConditionalContext) -> Preferences:
    """The kinds that are left out stay as they are."""
    me = UUID(ctx.caller.sub)
    async with ctx.work() as work:
        await store.touch_inboxes(work, [me])
        ctx.require_unchanged((await _preferences(work, me)).etag)
        query = "UPDATE inboxes SET paces = paces || $2 WHERE person = $1"
        await work.db.execute(query, me, body.mail)
        silenced = [kind for kind, pace in body.mail.items() if pace is Pace.NEVER]
        query = "UPDATE notifications SET to_mail = NULL WHERE person = $1 AND kind = ANY($2)"
        await work.db.execute(query, me, silenced)
        return await _preferences(work, me)
