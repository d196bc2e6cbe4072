"""An item as mastery needs it: what it tests, and which option is right."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from journey_contracts.items import LETTERS, ItemChanged, ItemContent, ItemStatus
from journey_runtime.work import Work


class Edition(NamedTuple):
    version: int
    since: float
    """When it came into use, in seconds since 1970."""
    options: int
    key: str


class Item(NamedTuple):
    course: UUID
    concepts: Sequence[UUID]
    bloom: int | None
    editions: Sequence[Edition]
    """Oldest first."""

    @property
    def traced(self) -> tuple[UUID, ...]:
        return tuple(self.concepts) or (self.course,)

    def edition(self, version: int | None, at: datetime) -> Edition:
        if len(self.editions) == 1:
            return self.editions[0]
        named = [each for each in self.editions if each.version == version]
        in_use = [each for each in self.editions if each.since <= at.timestamp()]
        return (named or in_use or self.editions[:1])[-1]


def current(versions: Sequence[ItemChanged]) -> ItemChanged:
    """The approved one. An item that was sat elsewhere may never have had one."""

    def rank(each: ItemChanged) -> tuple[bool, bool, bool, int]:
        is_approved = each.status is ItemStatus.APPROVED
        is_kept = each.status is not ItemStatus.REJECTED
        return is_approved, is_kept, each.decided_at is not None, each.item_version

    return max(versions, key=rank)


def editions_of(versions: Sequence[ItemChanged]) -> list[Edition]:
    """A version that differs from the current one only in its key was miskeyed."""
    latest = current(versions)
    used = [it for it in versions if it.decided_at and it.status is not ItemStatus.REJECTED]
    return [
        Edition(
            each.item_version,
            each.decided_at.timestamp() if each.decided_at else 0,
            len(each.content.options),
            _key(each.content, latest.content),
        )
        for each in sorted(used or [latest], key=lambda it: it.item_version)
    ]


def _key(content: ItemContent, latest: ItemContent) -> str:
    shown, now = ([(it.text, it.images) for it in each.options] for each in (content, latest))
    is_same = (content.stem, content.images, {*shown}) == (latest.stem, latest.images, {*now})
    if is_same and len({*shown}) == len(shown):
        return LETTERS[shown.index((latest.key.text, latest.key.images))]
    return content.key_letter


async def items_by_id(work: Work, ids: Collection[UUID]) -> dict[UUID, Item]:
    query = "SELECT id, course, concepts, bloom, editions FROM items WHERE id = ANY($1)"
    return {
        key: Item(course, concepts, bloom, [Edition(*each) for each in editions])
        for key, course, concepts, bloom, editions in await work.db.fetch(query, list(ids))
    }


async def concepts_tested(work: Work, courses: Collection[UUID] | None) -> dict[UUID, str]:
    """With their names."""
    query = """
        SELECT concept, min(name) FROM targets WHERE $1::uuid[] IS NULL OR course = ANY($1)
        GROUP BY concept
    """
    return {row[0]: row[1] for row in await work.db.fetch(query, courses)}
