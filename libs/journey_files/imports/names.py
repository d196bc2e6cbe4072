"""Only accounts keeps people's names, so records hold ids, and replies get the names."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from typing import TypeVar, cast
from uuid import UUID

from journey_files.imports.schemas import ImportRecord, Match, RowChange
from journey_runtime.http import RequestContext

Shown = TypeVar("Shown", bound=RowChange | Match)
Names = Callable[[RequestContext, Collection[UUID]], Awaitable[Mapping[UUID, str]]]


async def with_students(
    ctx: RequestContext, changes: Sequence[Shown], look_up: Names
) -> list[Shown]:
    students = {change.matched_to for change in changes if change.matched_to}
    names = await look_up(ctx, students) if students else {}
    named = []
    for change in changes:
        name = names.get(change.matched_to) if change.matched_to else change.matched_name
        named.append(cast(Shown, change.model_copy(update={"matched_name": name})))
    return named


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
