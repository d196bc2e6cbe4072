"""Keeping a copy of another service's aggregate, whose batches come in any order, and twice."""

from enum import Enum, auto
from uuid import UUID

from journey_runtime.work import Work


class BatchArrival(Enum):
    STALE = auto()
    """Seen before, or of an older version. Pass over it."""
    PARTIAL = auto()
    """Store it. More batches of this version are to come."""
    COMPLETE = auto()
    """Store it, and drop what older versions left."""


async def register_batch(
    work: Work, aggregate: UUID, version: int, batch: int, batches: int
) -> BatchArrival:
    """Also locks the aggregate's copy for the rest of this work."""
    arrived = await work.db.fetchval(
        """
        INSERT INTO copy_versions AS kept (aggregate, version, batches)
        VALUES ($1, $2, ARRAY[$3::integer])
        ON CONFLICT (institution, aggregate) DO UPDATE
        SET version = excluded.version,
            batches = CASE WHEN kept.version = excluded.version
                           THEN kept.batches || excluded.batches ELSE excluded.batches END
        WHERE kept.version < excluded.version
           OR kept.version = excluded.version AND NOT kept.batches @> excluded.batches
        RETURNING cardinality(batches)
        """,
        aggregate,
        version,
        batch,
    )
    if arrived is None:
        return BatchArrival.STALE
    return BatchArrival.COMPLETE if arrived >= batches else BatchArrival.PARTIAL
