from typing import Any
from uuid import UUID

from journey_contracts.calls.generation import PROPOSE_BATCH, BatchRequest
from journey_generation.batches import lifecycle, store
from journey_generation.batches.schemas import (
    Batch,
    NewBatchAction,
    NewTemplate,
    StoredBatch,
    Template,
)
from journey_generation.deps import Deps
from journey_generation.item_design.store import require_shell
from journey_generation.parameters import Parameters
from journey_generation.runs.actions import require_control
from journey_generation.runs.store import lock_thread
from journey_generation.workbench import store as threads
from journey_generation.workbench.state_updates import show_course
from journey_runtime import Problem, Work, not_found
from journey_runtime.http import (
    STAFF,
    Context,
    IdempotentContext,
    Page,
    Paging,
    RequestContext,
    Routes,
)
from journey_school.courses import require_course, visible_courses

routes = Routes("generation")

_TEMPLATES = "/v1/courses/{course}/generation-templates"


@routes.post("/v1/courses/{course}/batches", STAFF, status=201)
async def propose_batch(course: UUID, body: Parameters, ctx: IdempotentContext[Deps]) -> Batch:
    """Plans and prices it. Nothing is written until it is started."""
    await require_course(ctx, course)
    proposal = await lifecycle.propose(ctx, course, body, ctx.caller.manages(course))

    async def create(work: Work) -> Batch:
        await require_shell(work, body.shell)
        key = ctx.new_id()
        await threads.open_thread(work, key, course, work.actor, subject=key)
        await show_course(work, key, proposal.outline, proposal.coverage)
        return await _view(work, await lifecycle.create(work, key, key, proposal))

    return await ctx.idempotent(body, create)


@routes.serve(PROPOSE_BATCH, STAFF)
async def propose_batch_on_concepts(
    body: BatchRequest, ctx: IdempotentContext[Deps]
) -> dict[str, Any]:
    parameters = Parameters(concepts=tuple(map(str, body.concepts)))
    return (await propose_batch(body.course, parameters, ctx)).model_dump(mode="json")


@routes.get("/v1/batches", STAFF)
async def list_batches(
    ctx: Context, window: Paging, course: UUID | None = None
) -> Page[StoredBatch]:
    """Newest first."""
    courses = await visible_courses(ctx, course)
    async with ctx.work() as work:
        return window.page(await store.newest_first(work, window, courses))


@routes.get("/v1/batches/{batch}", STAFF)
async def get_batch(batch: UUID, ctx: Context) -> Batch:
    async with ctx.work() as work:
        return await _view(work, await _visible(work, ctx, batch))


@routes.post("/v1/batches/{batch}/actions", STAFF)
async def act_on_batch(batch: UUID, body: NewBatchAction, ctx: IdempotentContext) -> Batch:
    async def create(work: Work) -> Batch:
        seen = await _visible(work, ctx, batch)
        require_control(ctx, seen.requested_by, seen.course)
        await lock_thread(work, seen.thread)
        now = await lifecycle.act(work, await store.get(work, batch), body.action)
        return await _view(work, now)

    return await ctx.idempotent(body, create)


@routes.post(_TEMPLATES, STAFF, status=201)
async def save_template(course: UUID, body: NewTemplate, ctx: IdempotentContext) -> Template:
    """It replaces one of the same name. Send its parameters to start a batch from it."""
    await require_course(ctx, course)

    async def create(work: Work) -> Template:
        if saved := await store.save_template(work, course, body):
            return saved
        detail = f"A template is called “{body.name}” already. Choose another name, or replace it."
        raise Problem(409, "name-taken", detail)

    return await ctx.idempotent(body, create)


@routes.get(_TEMPLATES, STAFF)
async def list_templates(course: UUID, ctx: Context) -> list[Template]:
    await require_course(ctx, course)
    async with ctx.work() as work:
        return await store.templates_of(work, course)


@routes.delete(_TEMPLATES + "/{template}", STAFF, status=204)
async def remove_template(course: UUID, template: UUID, ctx: Context) -> None:
    await require_course(ctx, course)
    async with ctx.work() as work:
        await store.remove_template(work, course, template)


async def _view(work: Work, batch: StoredBatch) -> Batch:
    queue = await store.queue_of(work, batch.id)
    spent = [entry.dollars for entry in queue if entry.dollars is not None]
    return Batch(
        **dict(batch),
        status_url=f"/v1/batches/{batch.id}",
        events_url=f"/v1/threads/{batch.thread}/events",
        queue=queue,
        dollars=sum(spent) if len(spent) == len(queue) else None,
    )


async def _visible(work: Work, ctx: RequestContext, batch: UUID) -> StoredBatch:
    stored = await store.get(work, batch)
    if not threads.may_watch(ctx.caller, stored.course):
        raise not_found("batch")
    return stored
