"""A thread's state, and the numbered rows that tell of its changes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum
from typing import Any, NamedTuple
from uuid import UUID

import jsonpatch
from ag_ui.core import BaseEvent, Event, Interrupt
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from journey_contracts.base import Model
from journey_contracts.roles import Rights, Role
from journey_generation.workbench.schemas import EMPTY, Revised, StatePart, WorkbenchState
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_one, notify_watchers_sql

_EVENTS: TypeAdapter[list[Event]] = TypeAdapter(list[Event])


class Ending(Model):
    """Why nothing is happening in a thread just now."""

    interrupts: tuple[Interrupt, ...] = ()
    error: str | None = None
    cancelled: bool = False
    result: dict[str, str] | None = None


class Thread(Model):
    id: UUID
    course: UUID | None
    owner: str | None
    subject: UUID | None
    last_number: int
    ending: Ending | None


class ThreadUpdates(NamedTuple):
    last_number: int
    ending: Ending | None
    state: dict[str, Any]
    events: Mapping[int, Sequence[BaseEvent]]
    """By the number of the change that they came with."""


class _Same(Enum):
    AS_BEFORE = 0


def may_watch(caller: Rights, course: UUID | None) -> bool:
    return caller.role is Role.ADMIN if course is None else caller.may_see(course)


async def open_thread(
    work: Work, key: UUID, course: UUID | None, owner: str | None, subject: UUID | None = None
) -> None:
    query = """
        INSERT INTO threads (id, course, owner, subject, ending) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT DO NOTHING
    """
    await work.db.execute(query, key, course, owner, subject, Ending())


async def get(work: Work, key: UUID) -> Thread | None:
    return await fetch_one(work.db, Thread, "SELECT * FROM threads WHERE id = $1", key)


async def set_subject(work: Work, key: UUID, subject: UUID | None) -> None:
    """What it showed before goes on, but is no longer shown here."""
    await work.db.execute("UPDATE threads SET subject = $2 WHERE id = $1", key, subject)


async def part_of(work: Work, key: UUID, part: StatePart) -> Any:
    query = "SELECT value->0 FROM thread_parts WHERE thread = $1 AND name = $2"
    return await work.db.fetchval(query, key, part) or EMPTY[part]


async def state_of(work: Work, key: UUID) -> WorkbenchState:
    query = "SELECT jsonb_object_agg(name, value->0) FROM thread_parts WHERE thread = $1"
    return WorkbenchState.model_validate(await work.db.fetchval(query, key) or {})


async def updates_since(work: Work, key: UUID, after: int, with_state: bool) -> ThreadUpdates:
    # One statement, so that the state, the rows and the ending are of one moment.
    query = """
        SELECT last_number, ending,
            (SELECT jsonb_object_agg(name, value->0) FROM thread_parts WHERE thread = id AND $3),
            (SELECT jsonb_agg(jsonb_build_array(number, events) ORDER BY number)
             FROM thread_events WHERE thread = id AND number > $2)
        FROM threads WHERE id = $1
    """
    ((last_number, ending, state, rows),) = await work.db.fetch(query, key, after, with_state)
    events = {number: _EVENTS.validate_python(row) for number, row in rows or ()}
    return ThreadUpdates(last_number, ending and Ending.model_validate(ending), state or {}, events)


async def revisions_of(work: Work, item: UUID, course: UUID) -> list[Revised]:
    query = """
        SELECT id AS run, status, specification #> '{revision,version}' AS version,
               specification #>> '{revision,instruction}' AS instruction
        FROM runs WHERE specification #>> '{revision,item}' = $1 AND course = $2 ORDER BY created_at
    """
    return await fetch_all(work.db, Revised, query, str(item), course)


async def is_new_input(work: Work, key: UUID, input_id: UUID) -> bool:
    query = """
        INSERT INTO thread_inputs (thread, id) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING true
    """
    return bool(await work.db.fetchval(query, key, input_id))


async def show(
    work: Work,
    key: UUID,
    parts: Mapping[StatePart, object] | None = None,
    events: Sequence[BaseEvent] = (),
    *,
    ending: Ending | _Same | None = _Same.AS_BEFORE,
    subject: UUID | None = None,
) -> None:
    """With a subject, it does nothing unless that is what the thread shows."""
    is_kept = ending is _Same.AS_BEFORE
    # The row's lock keeps numbers in the order of their commits, so a reader can follow them.
    number = await work.db.fetchval(
        f"""
        UPDATE threads SET last_number = last_number + 1,
                           ending = CASE WHEN $3 THEN ending ELSE $4 END
        WHERE id = $1 AND ($2::uuid IS NULL OR subject = $2)
        RETURNING last_number, {notify_watchers_sql("id")}
        """,
        key,
        subject,
        is_kept,
        None if is_kept else ending,
    )
    if number is None:
        return
    rows = [event.model_dump(mode="json", by_alias=True) for event in events]
    if delta := await _save_parts(work, key, to_jsonable_python(parts or {})):
        rows.insert(0, {"type": "STATE_DELTA", "delta": delta})
    if rows:
        query = "INSERT INTO thread_events (thread, number, events) VALUES ($1, $2, $3)"
        await work.db.execute(query, key, number, rows)


async def _save_parts(work: Work, key: UUID, parts: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns the JSON Patch from the old state to the new."""
    if not parts:
        return []
    query = "SELECT name, value FROM thread_parts WHERE thread = $1 AND name = ANY($2)"
    stored = {name: value for name, (value,) in await work.db.fetch(query, key, list(parts))}
    before = {name: stored.get(name, EMPTY[name]) for name in parts}
    changed = {name: value for name, value in parts.items() if value != before[name]}
    await work.db.executemany(
        """
        INSERT INTO thread_parts (thread, name, value) VALUES ($1, $2, $3)
        ON CONFLICT (institution, thread, name) DO UPDATE SET value = $3
        """,
        # In a list, because a bare null would be taken for SQL's.
        [(key, name, [value]) for name, value in changed.items()],
    )
    return [step for name, value in changed.items() for step in _patch(name, before[name], value)]


def _patch(name: str, before: object, after: object) -> list[dict[str, Any]]:
    """jsonpatch can get moves within lists wrong, so what it makes is tried before it is sent."""
    patch = jsonpatch.make_patch({name: before}, {name: after})
    with suppress(jsonpatch.JsonPatchException, jsonpatch.JsonPointerException, TypeError):
        if patch.apply({name: before}) == {name: after}:
            return list(patch)
    return [{"op": "replace", "path": f"/{name}", "value": after}]
