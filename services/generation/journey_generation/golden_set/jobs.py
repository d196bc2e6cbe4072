from datetime import UTC, datetime
from uuid import UUID, uuid4

from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.roles import Role
from journey_generation.batches import lifecycle as batches
from journey_generation.batches.schemas import BatchStatus, ConcludeScoring, StoredBatch
from journey_generation.deps import Deps
from journey_generation.golden_set import store
from journey_generation.golden_set.regression import result_of
from journey_generation.golden_set.schemas import GoldenSet
from journey_generation.parameters import Parameters
from journey_generation.runs import store as runs
from journey_generation.workbench import store as threads
from journey_runtime import Job, JobRun, Work
from journey_runtime.failures.retries import until_next

NO_CRITIC = "Without Claude there is no critic, so the golden set is not scored."


class ScoreNightly(Job):
    """Queues itself for the next night."""


async def schedule(work: Work[Deps]) -> None:
    hour = work.deps.settings.golden_hour
    await work.queue_unless_waiting(ScoreNightly(), delay=until_next(hour))


async def score_nightly(job: ScoreNightly, run: JobRun[Deps]) -> None:
    async with run.finish() as work:
        if (chosen := await store.lock_set(work)) and chosen.items:
            await schedule(work)
            if await obstacle(work) is None:
                await start_scoring(work, chosen, uuid4())


async def obstacle(work: Work[Deps]) -> str | None:
    """Why no scoring can start now."""
    if not work.deps.authors.has_critic:
        return NO_CRITIC
    return "The last scoring is still running." if await store.is_scoring(work) else None


async def start_scoring(work: Work[Deps], chosen: GoldenSet, key: UUID) -> None:
    """Each item gets one try, as regenerating a poor one would hide what this is to find."""
    batch = StoredBatch(
        id=key,
        course=None,
        thread=key,
        requested_by=work.actor,
        status=BatchStatus.RUNNING,
        parameters=Parameters(),
        estimate=work.deps.authors.estimate(len(chosen.items), 1),
        left_out=(),
        created_at=datetime.now(UTC),
    )
    await threads.open_thread(work, key, None, None, subject=key)
    await batches.add(work, batch, [(item.course, item.specification) for item in chosen.items], 1)
    await store.add_scoring(work, key, chosen.edition)


async def conclude_scoring(job: ConcludeScoring, run: JobRun) -> None:
    async with run.finish() as work:
        await store.lock_set(work)
        written = await runs.of_batch(work, job.batch)
        composites = {}
        for scored in written:
            if scored.specification.golden_item and (scores := scored.state.appraisal.scores):
                composites[scored.specification.golden_item] = scores.composite
        result = result_of(composites, len(written), await store.other_results(work, job.batch))
        await store.save_result(work, job.batch, result)
        if result.alert:
            work.publish(
                NotificationRequested(
                    kind=NotificationKind.QUALITY_REGRESSION,
                    role=Role.ADMIN,
                    title="Question quality needs a look",
                    body=result.alert,
                    link=f"/v1/batches/{job.batch}",
                )
            )
