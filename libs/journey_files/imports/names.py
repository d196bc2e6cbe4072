"""Only accounts keeps people's names, so records hold ids, and replies get the names."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from typing import TypeVar, cast
from uuid import UUID

from journey_files.imports.schemas import FieldChange, ImportRecord, Match, RowChange
from journey_runtime.http import RequestContext

Shown = TypeVar("Shown", bound=RowChange | Match)
Names = Callable[[RequestContext, Collection[UUID]], Awaitable[Mapping[UUID, str]]]


async def with_people(ctx: RequestContext, changes: Sequence[Shown], look_up: Names) -> list[Shown]:
    people = {change.matched_to for change in changes if change.matched_to}
    fields = (field for change in changes for field in _fields(change) if field.of_people)
    people.update(key for field in fields for key in (*_ids(field.old), *_ids(field.new)))
    names = await look_up(ctx, people) if people else {}
    named = []
    for change in changes:
        name = names.get(change.matched_to) if change.matched_to else change.matched_name
        update: dict[str, object] = {"matched_name": name}
        if any(field.of_people for field in _fields(change)):
            update["fields"] = tuple(_named(field, names) for field in _fields(change))
        named.append(cast(Shown, change.model_copy(update=update)))
    return named


def _fields(change: RowChange | Match) -> tuple[FieldChange, ...]:
    return change.fields if isinstance(change, RowChange) else ()


def _ids(listed: str | None) -> list[UUID]:
    return [UUID(key) for key in listed.split("; ")] if listed else []


def _named(field: FieldChange, names: Mapping[UUID, str]) -> FieldChange:
    def named(listed: str | None) -> str | None:
        return "; ".join(names.get(key, "(name unavailable)") for key in _ids(listed)) or None

    if not field.of_people:
        return field
    return FieldChange(name=field.name, old=named(field.old), new=named(field.new))


async def with_importers(
    ctx: RequestContext, records: Sequence[ImportRecord], look_up: Names
) -> list[ImportRecord]:
    people = {who for record in records for who in (record.imported_by, record.undone_by) if who}
    names = await look_up(ctx, people) if people else {}
    return [
        record.model_copy(
            update={
                "imported_by_name": record.imported_by and names.get(record.imported_by),
                "undone_by_name": record.undone_by and names.get(record.undone_by),
            }
        )
        for record in records
    ]
