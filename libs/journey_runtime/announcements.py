"""Tells other services of what has changed, under a rising version.

Callers hold a lock on what they announce.
"""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from typing import TypeVar, get_args

from journey_contracts.concepts import ChunkLinked, ConceptChanged
from journey_contracts.courses import CourseChanged
from journey_contracts.reviews import TaskStated
from journey_contracts.terms import ConceptGrounded, ConceptRelated
from journey_runtime.work import Work

Announcement = (
    TaskStated | ConceptChanged | ChunkLinked | ConceptGrounded | ConceptRelated | CourseChanged
)
A = TypeVar(
    "A", TaskStated, ConceptChanged, ChunkLinked, ConceptGrounded, ConceptRelated, CourseChanged
)

_KINDS: dict[str, type[Announcement]] = {kind.event_type: kind for kind in get_args(Announcement)}


def news(wanted: Sequence[A], told: Mapping[str, A]) -> list[A]:
    """Those that differ from what was last told, each under its next version."""
    changed = []
    for event in wanted:
        before = told.get(event.key)
        if before is None:
            changed.append(event.model_copy(update={"version": 1}))
        elif event.model_copy(update={"version": before.version}) != before:
            changed.append(event.model_copy(update={"version": before.version + 1}))
    return changed


async def announce(work: Work, kind: type[A], wanted: Sequence[A]) -> None:
    """Their own versions are ignored."""
    rows = await work.db.fetch(
        "SELECT key, event FROM announcements WHERE event_type = $1 AND key = ANY($2)",
        kind.event_type,
        [event.key for event in wanted],
    )
    told = {row["key"]: kind.model_validate(row["event"]) for row in rows}
    await _publish(work, news(wanted, told), {})


async def restate_tasks(work: Work, wanted: Mapping[str, Collection[TaskStated]]) -> None:
    """Takes all the tasks that each scope should have, such as "links/DOCUMENT".

    A scope's other tasks are closed, and the given versions are ignored.
    """
    rows = await work.db.fetch(
        "SELECT key, event FROM announcements WHERE scope = ANY($1)", list(wanted)
    )
    told = {row["key"]: TaskStated.model_validate(row["event"]) for row in rows}
    scopes = {task.key: scope for scope, tasks in wanted.items() for task in tasks}
    closed = [
        task.model_copy(update={"closed": True}) for key, task in told.items() if key not in scopes
    ]
    stated = [task for tasks in wanted.values() for task in tasks]
    await _publish(work, news([*stated, *closed], told), scopes)


async def _publish(work: Work, events: Sequence[Announcement], scopes: Mapping[str, str]) -> None:
    await work.db.executemany(
        """
        INSERT INTO announcements (event_type, key, scope, event) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, event_type, key) DO UPDATE SET event = $4
        """,
        [(event.event_type, event.key, scopes.get(event.key), event) for event in events],
    )
    for event in events:
        work.publish(event)


async def announced(work: Work) -> AsyncIterator[Announcement]:
    for row in await work.db.fetch("SELECT event_type, event FROM announcements"):
        yield _KINDS[row["event_type"]].model_validate(row["event"])
