from collections.abc import Sequence
from uuid import UUID

from journey_contracts.reviews import TaskDecided
from journey_runtime import Work
from journey_runtime.postgres import fetch_mapping


async def standing_sequences(work: Work, tasks: Sequence[UUID]) -> dict[UUID, int]:
    query = "SELECT task, sequence FROM verdicts WHERE task = ANY($1)"
    return await fetch_mapping(work.db, query, tasks)


async def save_verdicts(work: Work, decisions: Sequence[TaskDecided]) -> None:
    columns = "task, sequence, kind, document, subject, parts, verdict, decided_by, decided_at"
    await work.db.executemany(
        f"""
        INSERT INTO verdicts ({columns}) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
        ON CONFLICT (institution, task) DO UPDATE
        SET sequence = $2, parts = $6, verdict = $7, decided_by = $8, decided_at = $9
        """,
        [[getattr(decision, column) for column in columns.split(", ")] for decision in decisions],
    )
