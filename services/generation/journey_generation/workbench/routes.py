from contextlib import suppress
from typing import Annotated
from uuid import UUID

from ag_ui.core import RunAgentInput
from fastapi import Header, Response
from fastapi.responses import StreamingResponse

from journey_contracts.base import derived_id, storable
from journey_generation.runs.actions import confirm_passages
from journey_generation.runs.routes import visible_run
from journey_generation.runs.store import lock_thread
from journey_generation.workbench import store as threads
from journey_generation.workbench.inputs import InputHandler, WorkbenchInput, run_of
from journey_generation.workbench.schemas import WorkbenchState
from journey_generation.workbench.store import Thread
from journey_generation.workbench.stream import ThreadStream
from journey_runtime import Work, forbidden, found, not_found
from journey_runtime.http import STAFF, Context, RequestContext, Routes
from journey_school.courses import require_course

routes = Routes("workbench")

_EVENT_STREAM = "text/event-stream"
_FRAME = {"type": "object", "properties": {"data": {"description": "An AG-UI event, as JSON."}}}
_STREAM_REPLY = {"responses": {"200": {"content": {_EVENT_STREAM: {"schema": _FRAME}}}}}
_UNBUFFERED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
LastSeen = Annotated[
    int | None,
    Header(ge=0, lt=2**63, description="The last `id` that a stream gave before it broke."),
]


# A client sends the whole state back, which holds every objective of the course.
@routes.post(
    "/v1/courses/{course}/workbench",
    STAFF,
    json=False,
    openapi=_STREAM_REPLY,
    largest_body=8 * 2**20,
)
async def drive_workbench(
    course: UUID, body: RunAgentInput, ctx: Context, last_event_id: LastSeen = None
) -> Response:
    """An AG-UI endpoint. Sending the same `runId` again only reconnects."""
    await require_course(ctx, course)
    sent = WorkbenchInput(body)
    async with ctx.work() as work:
        thread = await _own_thread(work, ctx, course, storable(body.thread_id))
    for interrupt in thread.ending.interrupts if thread.ending else ():
        if (answer := sent.answers.get(interrupt.id)) and (run := run_of(interrupt)):
            await confirm_passages(ctx, await visible_run(ctx, run), answer)
    async with ctx.work() as work:
        await lock_thread(work, thread.id)
        now = found(await threads.get(work, thread.id), "thread")
        await InputHandler(work, now, sent, ctx.caller.manages(course)).handle()
    stream = ThreadStream(ctx, thread.id, storable(body.thread_id), storable(body.run_id))
    return _streamed(stream, thread.last_number if last_event_id is None else last_event_id)


@routes.get("/v1/threads/{thread}/events", STAFF, json=False, openapi=_STREAM_REPLY)
async def watch_thread(thread: UUID, ctx: Context, last_event_id: LastSeen = None) -> Response:
    """For anyone in the course. It ends when the thread pauses or has nothing more to do."""
    async with ctx.work() as work:
        seen = await _visible(work, ctx, thread)
    stream = ThreadStream(ctx, thread, str(thread), str(seen.subject or thread))
    return _streamed(stream, last_event_id or 0)


@routes.get("/v1/threads/{thread}", STAFF)
async def get_thread_state(thread: UUID, ctx: Context) -> WorkbenchState:
    """What a snapshot would hold now."""
    async with ctx.work() as work:
        await _visible(work, ctx, thread)
        return await threads.state_of(work, thread)


async def _visible(work: Work, ctx: RequestContext, thread: UUID) -> Thread:
    seen = await threads.get(work, thread)
    if seen is None or not threads.may_watch(ctx.caller, seen.course):
        raise not_found("thread")
    return seen


async def _own_thread(work: Work, ctx: RequestContext, course: UUID, name: str) -> Thread:
    """The client's name for it is its own to choose, or is the id of one that exists."""
    with suppress(ValueError):
        if (known := await threads.get(work, UUID(name))) and known.course == course:
            if known.owner != ctx.caller.sub:
                raise forbidden("This conversation is a colleague's, so you can only watch it.")
            return known
    key = derived_id(course, ctx.caller.sub, name)
    await threads.open_thread(work, key, course, ctx.caller.sub)
    return found(await threads.get(work, key), "thread")


def _streamed(stream: ThreadStream, after: int) -> Response:
    return StreamingResponse(stream.frames(after), media_type=_EVENT_STREAM, headers=_UNBUFFERED)
