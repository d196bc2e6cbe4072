"""Proposing a batch, and starting, cancelling and resuming it. Callers hold its thread's lock."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.courses import CourseOutline, NamedConcept
from journey_contracts.items import MOST_FOR_ANY_TEACHER, BankCoverage
from journey_generation.batches import store
from journey_generation.batches.batch import TRIES_IN_A_BATCH, BatchStatus, Estimate, StoredBatch
from journey_generation.batches.costs import estimate
from journey_generation.batches.planning import Slot, plan
from journey_generation.parameters import BatchScope, Mode, Parameters
from journey_generation.peers import Others
from journey_generation.runs import life as runs
from journey_generation.runs import store as stored_runs
from journey_generation.runs.run import TRIES, RunStatus, Specification
from journey_generation.workbench import threads
from journey_runtime import Problem, Runtime, Work, forbidden

BatchAction = Literal["start", "cancel", "resume"]


class Proposal(NamedTuple):
    parameters: Parameters
    slots: list[Slot]
    left_out: list[str]
    outline: CourseOutline
    coverage: BankCoverage

    def estimate(self, work: Work) -> Estimate:
        tries = TRIES if len(self.slots) == 1 else TRIES_IN_A_BATCH
        return estimate(len(self.slots), tries, work.deps.settings)

    def specification(self, place: int) -> Specification:
        concept, objective = self.slots[place]
        own = {"concept": concept.id, "concept_name": concept.name, "objective": objective}
        return Specification.model_validate(dict(self.parameters) | own | {"variation": place})


async def propose(
    runtime: Runtime, institution: UUID, course: UUID, asked: Parameters, manages: bool
) -> Proposal:
    async with runtime.work(institution) as work:
        declined = await stored_runs.declined_concepts(work, course)
    others = Others(runtime, institution)
    outline, coverage = await asyncio.gather(others.outline(course), others.coverage(course))
    standings = [await others.standing(course, name) for name in dict.fromkeys(asked.concepts)]
    named = list(dict.fromkeys(NamedConcept(id=each.id, name=each.name) for each in standings))
    slots, left_out = plan(asked, named, outline, coverage, declined)
    if not manages and (asked.scope is not BatchScope.CHOSEN or len(slots) > MOST_FOR_ANY_TEACHER):
        raise forbidden(
            f"Bulk generation is for course directors. Choose up to {MOST_FOR_ANY_TEACHER} items "
            "by concept, objective or week."
        )
    return Proposal(asked, slots, left_out, outline, coverage)


async def create(work: Work, key: UUID, thread: UUID, proposal: Proposal) -> StoredBatch:
    course = proposal.outline.course.id
    wanted = [(course, proposal.specification(place)) for place in range(len(proposal.slots))]
    batch = StoredBatch(
        id=key,
        course=course,
        thread=thread,
        requested_by=work.actor,
        status=BatchStatus.PROPOSED,
        parameters=proposal.parameters,
        estimate=proposal.estimate(work),
        left_out=tuple(proposal.left_out),
        created_at=datetime.now(UTC),
    )
    await add(work, batch, wanted, TRIES_IN_A_BATCH)
    return batch


async def add(
    work: Work, batch: StoredBatch, wanted: Sequence[tuple[UUID, Specification]], tries: int
) -> None:
    """Each run is given by its course and its specification, and gets a thread of its own."""
    await store.add(work, batch)
    for place, (course, each) in enumerate(wanted):
        key = derived_id(batch.id, place)
        unattended = each.model_copy(update={"mode": Mode.AUTO, "tries": tries, "variation": place})
        await threads.open_thread(work, key, course, None, subject=key)
        await stored_runs.add(work, runs.new_run(work, key, course, unattended, key, batch))
    await runs.move_batch(work, batch)


async def act(work: Work, batch: StoredBatch, action: BatchAction) -> StoredBatch:
    allowed = {
        "start": (BatchStatus.PROPOSED,),
        "cancel": (BatchStatus.PROPOSED, BatchStatus.RUNNING),
        "resume": (BatchStatus.CANCELLED, BatchStatus.FINISHED),
    }
    if batch.status not in allowed[action]:
        raise Problem(
            409, "not-in-that-state", f"The batch is {batch.status}, so it can't {action}."
        )
    for entry in await store.queue_of(work, batch.id):
        # A run with no step left is on its way to the bank, or has used up its tries.
        is_stopped = entry.status in (RunStatus.CANCELLED, RunStatus.FAILED)
        changes = not entry.status.is_over if action == "cancel" else is_stopped
        if entry.step and changes and (run := await stored_runs.get(work, entry.run)):
            if action == "cancel":
                await runs.store_and_show(work, runs.ended(work, run, RunStatus.CANCELLED))
            else:
                await runs.store_and_show(work, run.changed(status=RunStatus.QUEUED, error=None))
    status = BatchStatus.CANCELLED if action == "cancel" else BatchStatus.RUNNING
    await runs.move_batch(work, await store.restate(work, batch, status))
    return await store.get(work, batch.id)
