"""Publishes an aggregate's state when it has changed, under a rising version.

Callers hold a lock on the aggregate. The versions that they give are ignored.
"""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from journey_contracts.base import BatchedStateEvent, StateEvent
from journey_runtime.read_models import published_store as store
from journey_runtime.work import Work

S = TypeVar("S", bound=StateEvent)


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
    published = await store.published(work, kind, [event.key for event in wanted])
    await publish_in_scopes(work, changed_states(wanted, published), {})


async def publish_changed_batches(work: Work, batches: Sequence[BatchedStateEvent]) -> None:
    """One aggregate's batches. If any of them differs, all go out under the next version."""
    first = batches[0]
    scope = f"{first.event_type}/{first.key}"
    published = await store.published_in_scopes(work, type(first), [scope])
    before = sorted(published.values(), key=lambda event: event.batch)
    version = before[0].version if before else 0
    if [_at_version(batch, version) for batch in batches] == before:
        return
    events = [_at_version(batch, version + 1) for batch in batches]
    await store.drop_scope(work, scope)
    await store.save(work, [(f"{event.key}/{event.batch}", scope, event) for event in events])
    for event in events:
        work.publish(event)


async def publish_in_scopes(
    work: Work, events: Sequence[StateEvent], scopes: Mapping[str, str]
) -> None:
    """Under the versions that they have. `scopes` has each new event's scope, by its key."""
    await store.save(work, [(event.key, scopes.get(event.key), event) for event in events])
    for event in events:
        work.publish(event)
