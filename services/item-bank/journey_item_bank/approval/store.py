"""Decisions that arrive before the draft that they are about."""

from uuid import UUID

from journey_contracts.reviews import TaskDecided
from journey_runtime import Work


async def save_early_decision(work: Work, decision: TaskDecided) -> None:
    query = "INSERT INTO early_decisions (item, decision) VALUES ($1, $2)"
    await work.db.execute(query, decision.subject, decision)


async def take_early_decisions(work: Work, item: UUID) -> list[TaskDecided]:
    query = "DELETE FROM early_decisions WHERE item = $1 RETURNING decision"
    return [TaskDecided.model_validate(row["decision"]) for row in await work.db.fetch(query, item)]
