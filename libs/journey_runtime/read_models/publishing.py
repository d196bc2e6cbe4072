"""Publishes an aggregate's state when it has changed, under a rising version.

Callers hold a lock on the aggregate. The versions that they give are ignored.
"""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from typing import TypeVar

from journey_contracts.base import BatchedStateEvent, Event, StateEvent
from journey_contracts.catalogue import EVENTS
from journey_runtime.work import Work

S = TypeVar("S", bound=StateEvent)

_EVENT_TYPES = {kind.event_type: kind for kind in EVENTS}
_SAVE = """
    INSERT INTO announcements (event_type, key, scope, event) VALUES ($1, $2, $3, $4)
    ON CONFLICT (institution, event_type, key) DO UPDATE SET event = $4
"""


def changed_states(wanted: Sequence[S], published: Mapping[str, S]) -> list[S]:
    """Those that differ from what was last published, each under its next version."""
    changed = []
    for event in wanted:
        before = published.get(event.key)
        if before is None:
            changed.append(_at_version(event, 1))
        elif _at_version(event, before.version) != before:
            changed.append(_at_version(event, before.version + 1))
    return changed


def _at_version(event: S, version: int) -> S:
    return event.model_copy(update={"version": version})


async def publish_changed(work: Work, kind: type[S], wanted: Sequence[S]) -> None:
    rows = await work.db.fetch(
        "SELECT key, event FROM announcements WHERE event_type = $1 AND key = ANY($2)",
        kind.event_type,
        [event.key for event in wanted],
    )
    published = {row["key"]: kind.model_validate(row["event"]) for row in rows}
    await publish_in_scopes(work, changed_states(wanted, published), {})


async def publish_changed_batches(work: Work, batches: Sequence[BatchedStateEvent]) -> None:
    """One aggregate's batches. If any of them differs, all go out under the next version."""
    first = batches[0]
    scope = f"{first.event_type}/{first.key}"
    published = await published_in_scopes(work, type(first), [scope])
    before = sorted(published.values(), key=lambda event: event.batch)
    version = before[0].version if before else 0
    if [_at_version(batch, version) for batch in batches] == before:
        return
    events = [_at_version(batch, version + 1) for batch in batches]
    await work.db.execute("DELETE FROM announcements WHERE scope = $1", scope)
    rows = [(event.event_type, f"{event.key}/{event.batch}", scope, event) for event in events]
    await work.db.executemany(_SAVE, rows)
    for event in events:
        work.publish(event)


async def published_in_scopes(work: Work, kind: type[S], scopes: Collection[str]) -> dict[str, S]:
    """By key. A scope names events that are restated together."""
    query = "SELECT key, event FROM announcements WHERE scope = ANY($1)"
    rows = await work.db.fetch(query, list(scopes))
    return {row["key"]: kind.model_validate(row["event"]) for row in rows}


async def publish_in_scopes(
    work: Work, events: Sequence[StateEvent], scopes: Mapping[str, str]
) -> None:
    """Under the versions that they have. `scopes` has each new event's scope, by its key."""
    rows = [(event.event_type, event.key, scopes.get(event.key), event) for event in events]
    await work.db.executemany(_SAVE, rows)
    for event in events:
        work.publish(event)


async def published_state(work: Work) -> AsyncIterator[Event]:
    """For a service's `republish`."""
    for row in await work.db.fetch("SELECT event_type, event FROM announcements"):
        yield _EVENT_TYPES[row["event_type"]].model_validate(row["event"])
