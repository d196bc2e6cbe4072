"""A person's inbox, live, as server-sent events."""

import time
from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated
from uuid import UUID

from fastapi import Header
from fastapi.responses import StreamingResponse

from journey_contracts.base import Model
from journey_notifications import store
from journey_notifications.schemas import Notification, Unread
from journey_runtime.failures.retries import retry_transient, wait_for_wakeup
from journey_runtime.http import MEMBER, Context, RequestContext, Routes

routes = Routes("notifications")
_EVENT_STREAM = "text/event-stream"
_FIELDS = {name: {"type": "string"} for name in ("event", "id", "data")}
_EACH_EVENT = {"schema": {"type": "object", "properties": _FIELDS}}
_REPLY = {"responses": {"200": {"content": {_EVENT_STREAM: _EACH_EVENT}}}}
_POLL_SECONDS = 15
# It then ends, so that a restarted replica gets its share of the streams again.
_LIFE_SECONDS = 300
_MOST_AT_ONCE = 200


@routes.get("/v1/notifications/events", MEMBER, json=False, openapi=_REPLY)
async def stream_notifications(
    ctx: Context, last_event_id: Annotated[int | None, Header(ge=0, lt=2**63)] = None
) -> StreamingResponse:
    """`unread` with the count, and `notification` with each new one.

    With `Accept: text/event-stream` it stays open for five minutes. Reconnect with `Last-Event-ID`
    to get what came meanwhile.
    """
    stays = _EVENT_STREAM in ctx.request.headers.get("accept", "")
    frames = _frames(ctx, last_event_id, _LIFE_SECONDS if stays else 0)
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(frames, media_type=_EVENT_STREAM, headers=headers)


async def _frames(ctx: RequestContext, after: int | None, life: float) -> AsyncIterator[str]:
    ends = time.monotonic() + life
    is_first = True
    with ctx.runtime.watchers.watching(UUID(ctx.caller.sub)) as wake:
        while True:
            number, unread, new = await retry_transient(partial(_read, ctx, after))
            frames = [_frame("notification", arrival.number, arrival) for arrival in new]
            if is_first or number != after:
                frames.append(_frame("unread", number, Unread(unread=unread)))
            yield "".join(frames) or ": waiting\n\n"
            after = number
            is_first = False
            if len(new) < _MOST_AT_ONCE:
                if (left := ends - time.monotonic()) <= 0:
                    return
                await wait_for_wakeup(wake, min(left, _POLL_SECONDS))


def _frame(event: str, number: int, data: Model) -> str:
    return f"event: {event}\nid: {number}\ndata: {data.model_dump_json()}\n\n"


async def _read(ctx: RequestContext, after: int | None) -> tuple[int, int, list[Notification]]:
    """The number that has been read up to, the unread count, and what is new."""
    me = UUID(ctx.caller.sub)
    async with ctx.work() as work:
        last = await store.last_number(work, me)
        new = await store.between(work, me, after, last, _MOST_AT_ONCE)
        number = new[-1].number if len(new) == _MOST_AT_ONCE else last
        return number, await store.count_unread(work, me), new
