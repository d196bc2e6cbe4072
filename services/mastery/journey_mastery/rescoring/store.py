from uuid import UUID

from journey_mastery.attempts.scoring import ScoredAttempt
from journey_mastery.attempts.store import attempts_where
from journey_runtime import Work
from journey_runtime.postgres import fetch_column


async def exams_that_set(work: Work, item: UUID) -> list[UUID]:
    """Our own, whether or not anyone has sat them."""
    query = "SELECT id FROM exams WHERE questions @> $1"
    return await fetch_column(work.db, query, [{"item": item}])


async def set_rescoring(work: Work, exam: UUID, item: UUID, version: int, key: str | None) -> None:
    query = "DELETE FROM rescorings WHERE exam = $1 AND item = $2 AND version = $3"
    await work.db.execute(query, exam, item, version)
    if key:
        query = "INSERT INTO rescorings (exam, item, version, key) VALUES ($1, $2, $3, $4)"
        await work.db.execute(query, exam, item, version, key)


async def exam_attempts_on(work: Work, item: UUID) -> list[ScoredAttempt]:
    return await attempts_where(work, "what.target = $1 AND exam IS NOT NULL", item)
