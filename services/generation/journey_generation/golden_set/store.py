from uuid import UUID

from journey_generation.golden_set.regression import ScoringResult
from journey_generation.golden_set.schemas import GoldenSet, Scoring
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_one


async def lock_set(work: Work) -> GoldenSet | None:
    await work.lock("golden set")
    return await fetch_one(work.db, GoldenSet, "SELECT * FROM golden_sets")


async def save_set(work: Work, chosen: GoldenSet) -> None:
    query = """
        INSERT INTO golden_sets (edition, items) VALUES ($1, $2)
        ON CONFLICT (institution) DO UPDATE SET edition = $1, items = $2
    """
    await work.db.execute(query, chosen.edition, chosen.items)


async def is_scoring(work: Work) -> bool:
    query = "SELECT true FROM batches WHERE course IS NULL AND status = 'running'"
    return bool(await work.db.fetchval(query))


async def scorings_of(work: Work, edition: UUID) -> list[Scoring]:
    query = "SELECT * FROM golden_scorings WHERE edition = $1 ORDER BY started_at"
    return await fetch_all(work.db, Scoring, query, edition)


async def other_results(work: Work, batch: UUID) -> list[ScoringResult]:
    """Of the same choice of items as this batch's, oldest first."""
    query = "SELECT edition FROM golden_scorings WHERE batch = $1"
    scorings = await scorings_of(work, await work.db.fetchval(query, batch))
    return [scoring.result for scoring in scorings if scoring.result and scoring.batch != batch]


async def add_scoring(work: Work, batch: UUID, edition: UUID) -> None:
    query = "INSERT INTO golden_scorings (batch, edition) VALUES ($1, $2)"
    await work.db.execute(query, batch, edition)


async def save_result(work: Work, batch: UUID, result: ScoringResult) -> None:
    await work.db.execute("UPDATE golden_scorings SET result = $2 WHERE batch = $1", batch, result)
