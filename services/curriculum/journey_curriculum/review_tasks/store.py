from collections.abc import Iterable
from uuid import UUID

from journey_contracts.reviews import TaskDecided
from journey_runtime import Work
from journey_runtime.postgres import fetch_mapping


async def applied_sequences(work: Work, decisions: Iterable[TaskDecided]) -> dict[UUID, int]:
    """By task, the number of the last decision that was applied."""
    query = "SELECT task, sequence FROM verdicts WHERE task = ANY($1)"
    return await fetch_mapping(work.db, query, [decision.task for decision in decisions])


async def save_applied(work: Work, decisions: Iterable[TaskDecided]) -> None:
    query = """
        INSERT INTO verdicts (task, sequence) VALUES ($1, $2)
        ON CONFLICT (institution, task) DO UPDATE SET sequence = $2
    """
    await work.db.executemany(query, [(decision.task, decision.sequence) for decision in decisions])
