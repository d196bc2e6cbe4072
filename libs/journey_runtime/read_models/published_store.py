"""What this service last published of each aggregate."""

from collections.abc import AsyncIterator, Collection, Sequence
from typing import TypeVar

from journey_contracts.base import Event, StateEvent
from journey_contracts.catalogue import EVENTS
from journey_runtime.work import Work

S = TypeVar("S", bound=StateEvent)

_EVENT_TYPES = {kind.event_type: kind for kind in EVENTS}


async def save(work: Work, events: Sequence[tuple[str, str | None, StateEvent]]) -> None:
    """Each comes after its key and its scope."""
    query = """
        INSERT INTO announcements (event_type, key, scope, event) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, event_type, key) DO UPDATE SET event = $4
    """
    rows = [(event.event_type, key, scope, event) for key, scope, event in events]
    await work.db.executemany(query, rows)


async def drop_scope(work: Work, scope: str) -> None:
    await work.db.execute("DELETE FROM announcements WHERE scope = $1", scope)


async def published(work: Work, kind: type[S], keys: list[str]) -> dict[str, S]:
    query = "SELECT key, event::text FROM announcements WHERE event_type = $1 AND key = ANY($2)"
    rows = await work.db.fetch(query, kind.event_type, keys)
    return {row["key"]: kind.model_validate_json(row["event"]) for row in rows}


async def published_in_scopes(work: Work, kind: type[S], scopes: Collection[str]) -> dict[str, S]:
    """By key. A scope names events that are restated together."""
    query = "SELECT key, event::text FROM announcements WHERE scope = ANY($1)"
    rows = await work.db.fetch(query, list(scopes))
    return {row["key"]: kind.model_validate_json(row["event"]) for row in rows}


async def published_state(work: Work) -> AsyncIterator[Event]:
    """For a service's `republish`."""
    for row in await work.db.fetch("SELECT event_type, event FROM announcements"):
        yield _EVENT_TYPES[row["event_type"]].model_validate(row["event"])
