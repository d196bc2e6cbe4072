"""Proposing a batch, and starting, cancelling and resuming it. Callers hold its thread's lock."""

import asyncio
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.calls.extract import CONCEPT_STANDING, StandingRequest
from journey_contracts.calls.item_bank import COUNT_ITEMS, CoverageRequest
from journey_contracts.courses import CourseOutline, NamedConcept
from journey_contracts.items import MOST_FOR_ANY_TEACHER, BankCoverage
from journey_generation.batches import store
from journey_generation.batches.planning import Slot, plan
from journey_generation.batches.schemas import (
    TRIES_IN_A_BATCH,
    BatchAction,
    BatchStatus,
    Estimate,
    StoredBatch,
)
from journey_generation.deps import Deps
from journey_generation.parameters import BatchScope, Mode, Parameters
from journey_generation.runs import lifecycle as runs
from journey_generation.runs import store as run_store
from journey_generation.runs.run import TRIES, RunStatus, Specification
from journey_generation.workbench import store as threads
from journey_runtime import Problem, ServiceContext, Work, forbidden
from journey_school.outlines import outline_of


class BatchProposal(NamedTuple):
    parameters: Parameters
    slots: list[Slot]
    left_out: list[str]
    outline: CourseOutline
    coverage: BankCoverage
    estimate: Estimate

    def specification(self, place: int) -> Specification:
        concept, objective = self.slots[place]
        topic = {"concept": concept.id, "concept_name": concept.name, "objective": objective}
        return Specification.model_validate(dict(self.parameters) | topic | {"variation": place})


async def outline_and_coverage(
    ctx: ServiceContext, course: UUID, objectives: Collection[UUID] = ()
) -> tuple[CourseOutline, BankCoverage]:
    """It waits for the named objectives, in case they were approved a moment ago. Hold no work."""
    return await asyncio.gather(
        outline_of(ctx, course, expecting=objectives),
        ctx.call(COUNT_ITEMS, CoverageRequest(course=course)),
    )


async def propose(
    ctx: ServiceContext[Deps], course: UUID, parameters: Parameters, manages: bool
) -> BatchProposal:
    async with ctx.work() as work:
        declined = await run_store.declined_concepts(work, course)
    outline, coverage = await outline_and_coverage(ctx, course, parameters.objectives)
    concepts = [
        await ctx.call(CONCEPT_STANDING, StandingRequest(course=course, concept=name))
        for name in dict.fromkeys(parameters.concepts)
    ]
    named = dict.fromkeys(NamedConcept(id=concept.id, name=concept.name) for concept in concepts)
    slots, left_out = plan(parameters, list(named), outline, coverage, declined)
    is_bulk = parameters.scope is not BatchScope.CHOSEN or len(slots) > MOST_FOR_ANY_TEACHER
    if is_bulk and not manages:
        raise forbidden(
            f"Bulk generation is for course directors. Choose up to {MOST_FOR_ANY_TEACHER} items "
            "by concept, objective or week."
        )
    estimate = ctx.deps.authors.estimate(len(slots), TRIES if len(slots) == 1 else TRIES_IN_A_BATCH)
    return BatchProposal(parameters, slots, left_out, outline, coverage, estimate)


async def create(work: Work, key: UUID, thread: UUID, proposal: BatchProposal) -> StoredBatch:
    course = proposal.outline.course.id
    specs = [(course, proposal.specification(place)) for place in range(len(proposal.slots))]
    batch = StoredBatch(
        id=key,
        course=course,
        thread=thread,
        requested_by=work.actor,
        status=BatchStatus.PROPOSED,
        parameters=proposal.parameters,
        estimate=proposal.estimate,
        left_out=tuple(proposal.left_out),
        created_at=datetime.now(UTC),
    )
    await add(work, batch, specs, TRIES_IN_A_BATCH)
    return batch


async def add(
    work: Work, batch: StoredBatch, specs: Sequence[tuple[UUID, Specification]], tries: int
) -> None:
    """Each run is given by its course and its specification, and gets a thread of its own."""
    await store.add(work, batch)
    for place, (course, spec) in enumerate(specs):
        key = derived_id(batch.id, place)
        unattended = spec.model_copy(update={"mode": Mode.AUTO, "tries": tries, "variation": place})
        await threads.open_thread(work, key, course, None, subject=key)
        await run_store.add(work, runs.new_run(work, key, course, unattended, key, batch))
    await runs.advance_batch(work, batch)


async def act(work: Work, batch: StoredBatch, action: BatchAction) -> StoredBatch:
    allowed = {
        "start": (BatchStatus.PROPOSED,),
        "cancel": (BatchStatus.PROPOSED, BatchStatus.RUNNING),
        "resume": (BatchStatus.CANCELLED, BatchStatus.FINISHED),
    }
    if batch.status not in allowed[action]:
        detail = f"The batch is {batch.status}, so it can't {action}."
        raise Problem(409, "not-in-that-state", detail)
    for entry in await store.queue_of(work, batch.id):
        # A run with no step left is on its way to the bank, or has used up its tries.
        is_stopped = entry.status in (RunStatus.CANCELLED, RunStatus.FAILED)
        changes = not entry.status.is_over if action == "cancel" else is_stopped
        if entry.step and changes and (run := await run_store.get(work, entry.run)):
            if action == "cancel":
                await runs.store_and_show(work, runs.end_run(work, run, RunStatus.CANCELLED))
            else:
                await runs.store_and_show(work, run.changed(status=RunStatus.QUEUED, error=None))
    status = BatchStatus.CANCELLED if action == "cancel" else BatchStatus.RUNNING
    await runs.advance_batch(work, await store.set_status(work, batch, status))
    return await store.get(work, batch.id)
