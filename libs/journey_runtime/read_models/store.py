"""The newest state of each aggregate, from events that come in any order, and twice."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from journey_contracts.base import BatchedStateEvent, StateEvent
from journey_runtime.work import Work

S = TypeVar("S", bound=StateEvent)
B = TypeVar("B", bound=BatchedStateEvent)

# A version counts once all its batches are here. A null $2 stands for every key.
_NEWEST_COMPLETE = """
    SELECT DISTINCT ON (key) key, version FROM read_models
    WHERE event_type = $1 AND ($2::text[] IS NULL OR key = ANY($2))
    GROUP BY key, version HAVING count(*) = min(batches) ORDER BY key, version DESC
"""


async def save(events: Sequence[StateEvent], work: Work) -> None:
    """The handler of every read model. The events are of one type."""
    event_type = events[0].event_type
    await work.db.executemany(
        """
        INSERT INTO read_models (event_type, key, version, batch, batches, event)
        VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING
        """,
        [
            (event_type, event.key, event.version, *_batch_of(event), event.model_dump_json())
            for event in events
        ],
    )
    await work.db.execute(
        f"""
        DELETE FROM read_models AS old USING ({_NEWEST_COMPLETE}) AS newest
        WHERE event_type = $1 AND old.key = newest.key AND old.version < newest.version
        """,
        event_type,
        [event.key for event in events],
    )


def _batch_of(event: StateEvent) -> tuple[int, int]:
    return (event.batch, event.batches) if isinstance(event, BatchedStateEvent) else (0, 1)


async def latest_of_all(
    work: Work, kind: type[S], keys: Collection[object] | None = None
) -> list[S]:
    """Of those keys, or else of every aggregate."""
    rows = await work.db.fetch(
        f"""
        SELECT event FROM read_models JOIN ({_NEWEST_COMPLETE}) AS newest USING (key, version)
        WHERE event_type = $1 ORDER BY key, batch
        """,
        kind.event_type,
        None if keys is None else [str(key) for key in keys],
    )
    return [kind.model_validate_json(row["event"]) for row in rows]


async def latest(work: Work, kind: type[S], key: object) -> S | None:
    return next(iter(await latest_of_all(work, kind, [key])), None)


async def latest_batches(work: Work, kind: type[B], key: object) -> list[B]:
    """In their order. None until one version has arrived whole."""
    return await latest_of_all(work, kind, [key])


async def latest_with_prefix(work: Work, kind: type[S], prefix: str) -> list[S]:
    """In the order of their keys, which are ASCII. For an event that is not batched."""
    query = """
        SELECT DISTINCT ON (key) event FROM read_models
        WHERE event_type = $1 AND key >= $2 AND key < $3 ORDER BY key, version DESC
    """
    rows = await work.db.fetch(query, kind.event_type, prefix, f"{prefix}\x7f")
    return [kind.model_validate_json(row["event"]) for row in rows]
