from collections.abc import Sequence
from operator import attrgetter
from uuid import UUID

from journey_contracts.reviews import LINK_KINDS, TaskDecided
from journey_runtime import Work
from journey_runtime.postgres import fetch_mapping


async def standing_sequences(work: Work, tasks: Sequence[UUID]) -> dict[UUID, int]:
    query = "SELECT task, sequence FROM verdicts WHERE task = ANY($1)"
    return await fetch_mapping(work.db, query, tasks)


async def save_verdicts(work: Work, decisions: Sequence[TaskDecided]) -> None:
    """A decision on a link replaces earlier verdicts only for the passages that it covers.

    Each other passage keeps its verdict in a row of sequence 0, in case it comes back.
    """
    columns = "task, sequence, kind, document, subject, parts, verdict, decided_by, decided_at"
    await work.db.executemany(
        f"""
        WITH replaced AS (
            DELETE FROM verdicts
            WHERE $10 AND sequence = 0 AND document = $4 AND subject = $5 AND parts && $6
        ), kept AS (
            INSERT INTO verdicts ({columns})
            SELECT gen_random_uuid(), 0, kind, document, subject, ARRAY[part],
                   verdict, decided_by, decided_at
            FROM verdicts, unnest(parts) AS part
            WHERE $10 AND task = $1 AND verdict <> 'undo' AND part <> ALL($6)
        )
        INSERT INTO verdicts ({columns}) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
        ON CONFLICT (institution, task) DO UPDATE
        SET sequence = $2, parts = $6, verdict = $7, decided_by = $8, decided_at = $9
        """,
        [
            [*attrgetter(*columns.split(", "))(decision), decision.kind in LINK_KINDS]
            for decision in decisions
        ],
    )
