"""A person's inbox, and what they want mailed."""

from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.base import Name
from journey_contracts.common_events import NotificationKind
from journey_notifications import store
from journey_notifications.deps import Deps
from journey_notifications.schemas import (
    URGENT,
    Inbox,
    Paces,
    Preferences,
    ReadUpTo,
    Unread,
    pace_of,
)
from journey_runtime import Work
from journey_runtime.http import MEMBER, ConditionalContext, Context, Paging, Routes, etag_of

routes = Routes("notifications")


@routes.get("/v1/notifications", MEMBER)
async def list_notifications(
    ctx: Context,
    window: Paging,
    unread: bool = False,
    kind: NotificationKind | None = None,
    q: Annotated[Name | None, Query(description="Text in the title or the body.")] = None,
) -> Inbox:
    """Your own, newest first."""
    me = UUID(ctx.caller.sub)
    async with ctx.work() as work:
        page = window.page(await store.search(work, me, window, unread, kind, q))
        return Inbox(items=page.items, next=page.next, unread=await store.count_unread(work, me))


@routes.put("/v1/notifications/{notification}/read", MEMBER)
async def mark_read(notification: UUID, ctx: Context) -> Unread:
    me = UUID(ctx.caller.sub)
    async with ctx.work() as work:
        await store.touch_inboxes(work, [me])
        await store.mark_read(work, me, notification)
        return Unread(unread=await store.count_unread(work, me))


@routes.put("/v1/notifications/read", MEMBER)
async def mark_all_read(ctx: Context, body: ReadUpTo | None = None) -> Unread:
    me = UUID(ctx.caller.sub)
    async with ctx.work() as work:
        await store.touch_inboxes(work, [me])
        await store.mark_all_read(work, me, body.number if body else None)
        return Unread(unread=await store.count_unread(work, me))


@routes.get("/v1/me/notification-preferences", MEMBER)
async def get_preferences(ctx: Context[Deps]) -> Preferences:
    async with ctx.work() as work:
        return await _preferences(work, UUID(ctx.caller.sub))


async def _preferences(work: Work[Deps], person: UUID) -> Preferences:
    chosen = await store.paces_of(work, person)
    mail = {kind: pace_of(kind, kind in URGENT, chosen) for kind in NotificationKind}
    return Preferences(mail=mail, can_mail=work.deps.sends_mail, etag=etag_of(mail))


@routes.patch("/v1/me/notification-preferences", MEMBER)
async def change_preferences(body: Paces, ctx: ConditionalContext[Deps]) -> Preferences:
    """The kinds that are left out stay as they are."""
    me = UUID(ctx.caller.sub)
    async with ctx.work() as work:
        await store.touch_inboxes(work, [me])
        ctx.require_unchanged((await _preferences(work, me)).etag)
        await store.set_paces(work, me, body.mail)
        return await _preferences(work, me)
