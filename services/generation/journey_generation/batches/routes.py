from typing import Any
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.calls.generation import PROPOSE_BATCH, BatchRequest
from journey_generation.batches import life, store
from journey_generation.batches.batch import Batch, StoredBatch, described
from journey_generation.design.routes import require_shell
from journey_generation.parameters import Parameters
from journey_generation.runs.actions import require_control
from journey_generation.runs.store import lock_thread
from journey_generation.workbench import threads
from journey_generation.workbench.showing import show_course
from journey_runtime import Work, not_found
from journey_runtime.http import (
    STAFF,
    Context,
    IdempotentContext,
    Page,
    Paging,
    RequestContext,
    Routes,
)
from journey_runtime.postgres import WhereClause, fetch_all
from journey_school.courses import require_course, visible_courses

routes = Routes("generation")


class NewBatchAction(Model):
    action: life.BatchAction
    """`resume` takes up what was cancelled, and what failed on its way."""


@routes.post("/v1/courses/{course}/batches", STAFF, status=201)
async def propose_batch(course: UUID, body: Parameters, ctx: IdempotentContext) -> Batch:
    """Plans and prices it. Nothing is written until it is started."""
    await require_course(ctx, course)
    proposal = await life.propose(
        ctx.runtime, ctx.caller.institution, course, body, ctx.caller.manages(course)
    )

    async def create(work: Work) -> Batch:
        await require_shell(work, body.shell)
        key = ctx.new_id()
        await threads.open_thread(work, key, course, work.actor, subject=key)
        await show_course(work, key, proposal.outline, proposal.coverage)
        return described(
            await life.create(work, key, key, proposal), await store.queue_of(work, key)
        )

    return await ctx.idempotent(body, create)


@routes.serve(PROPOSE_BATCH, STAFF)
async def propose_batch_on_concepts(body: BatchRequest, ctx: IdempotentContext) -> dict[str, Any]:
    parameters = Parameters(concepts=tuple(map(str, body.concepts)))
    return (await propose_batch(body.course, parameters, ctx)).model_dump(mode="json")


@routes.get("/v1/batches", STAFF)
async def list_batches(
    ctx: Context, window: Paging, course: UUID | None = None
) -> Page[StoredBatch]:
    """Newest first."""
    where = WhereClause()
    where.among("course", await visible_courses(ctx, course))
    order = window.falling("created_at", "batches", where)
    query = f"SELECT * FROM batches WHERE {where} {order}"
    async with ctx.work() as work:
        return window.page(await fetch_all(work.db, StoredBatch, query, *where.values))


@routes.get("/v1/batches/{batch}", STAFF)
async def get_batch(batch: UUID, ctx: Context) -> Batch:
    async with ctx.work() as work:
        return described(await _visible(work, ctx, batch), await store.queue_of(work, batch))


@routes.post("/v1/batches/{batch}/actions", STAFF)
async def act_on_batch(batch: UUID, body: NewBatchAction, ctx: IdempotentContext) -> Batch:
    async def create(work: Work) -> Batch:
        seen = await _visible(work, ctx, batch)
        require_control(ctx, seen.requested_by, seen.course)
        await lock_thread(work, seen.thread)
        now = await life.act(work, await store.get(work, batch), body.action)
        return described(now, await store.queue_of(work, batch))

    return await ctx.idempotent(body, create)


async def _visible(work: Work, ctx: RequestContext, batch: UUID) -> StoredBatch:
    stored = await store.get(work, batch)
    if not threads.may_watch(ctx.caller, stored.course):
        raise not_found("batch")
    return stored
