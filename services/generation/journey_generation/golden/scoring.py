from datetime import UTC, datetime
from uuid import UUID, uuid4

from journey_contracts.base import Model
from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.roles import Role
from journey_generation.batches import life as batches
from journey_generation.batches.batch import BatchStatus, ConcludeScoring, StoredBatch
from journey_generation.batches.costs import estimate
from journey_generation.golden.comparing import ScoringResult, result_of
from journey_generation.parameters import Parameters
from journey_generation.runs import store as runs
from journey_generation.runs.run import Specification
from journey_generation.workbench import threads
from journey_runtime import Job, JobRun, Work
from journey_runtime.failures.retries import until_next
from journey_runtime.postgres import WhereClause, fetch_all, fetch_one

NO_CRITIC = "Without Claude there is no critic, so the golden set is not scored."


class GoldenItem(Model):
    course: UUID
    specification: Specification


class GoldenSet(Model):
    edition: UUID
    items: tuple[GoldenItem, ...]


class Scoring(Model):
    batch: UUID
    started_at: datetime
    result: ScoringResult | None
    """Null while it runs."""


class ScoreNightly(Job):
    """Queues itself for the next night."""


async def held_set(work: Work) -> GoldenSet | None:
    await work.lock("golden set")
    return await fetch_one(work.db, GoldenSet, "SELECT * FROM golden_sets")


async def scorings_of(work: Work, edition: UUID) -> list[Scoring]:
    query = "SELECT * FROM golden_scorings WHERE edition = $1 ORDER BY started_at"
    return await fetch_all(work.db, Scoring, query, edition)


async def schedule(work: Work) -> None:
    hour = work.deps.settings.golden_hour
    await work.queue_unless_waiting(ScoreNightly(), delay=until_next(hour))


async def score_nightly(job: ScoreNightly, run: JobRun) -> None:
    async with run.finish() as work:
        if (chosen := await held_set(work)) and chosen.items:
            await schedule(work)
            if await obstacle(work) is None:
                await start_scoring(work, chosen, uuid4())


async def obstacle(work: Work) -> str | None:
    if work.deps.settings.anthropic_api_key is None:
        return NO_CRITIC
    query = "SELECT true FROM batches WHERE course IS NULL AND status = 'running'"
    return "The last scoring is still running." if await work.db.fetchval(query) else None


async def start_scoring(work: Work, chosen: GoldenSet, key: UUID) -> None:
    """Each item gets one try, as regenerating a poor one would hide what this is to find."""
    batch = StoredBatch(
        id=key,
        course=None,
        thread=key,
        requested_by=work.actor,
        status=BatchStatus.RUNNING,
        parameters=Parameters(),
        estimate=estimate(len(chosen.items), 1, work.deps.settings),
        left_out=(),
        created_at=datetime.now(UTC),
    )
    await threads.open_thread(work, key, None, None, subject=key)
    await batches.add(work, batch, [(each.course, each.specification) for each in chosen.items], 1)
    query = "INSERT INTO golden_scorings (batch, edition) VALUES ($1, $2)"
    await work.db.execute(query, key, chosen.edition)


async def conclude_scoring(job: ConcludeScoring, run: JobRun) -> None:
    async with run.finish() as work:
        await work.lock("golden set")
        where = WhereClause()
        where.add("batch = ?", job.batch)
        written = await runs.listed(work, where, "ORDER BY created_at DESC")
        composites = {
            each.specification.golden_item: each.state.appraisal.scores.composite
            for each in written
            if each.specification.golden_item and each.state.appraisal.scores
        }
        edition = await work.db.fetchval(
            "SELECT edition FROM golden_scorings WHERE batch = $1", job.batch
        )
        earlier = [
            it.result
            for it in await scorings_of(work, edition)
            if it.result and it.batch != job.batch
        ]
        result = result_of(composites, len(written), earlier)
        await work.db.execute(
            "UPDATE golden_scorings SET result = $2 WHERE batch = $1", job.batch, result
        )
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
