"""An item as mastery needs it: what it tests, and which option is right."""

import math
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from journey_contracts.answer_keys import as_shown, key_among
from journey_contracts.items import ItemChanged, ItemContent, ItemStatus
from journey_runtime import Work


class VersionFacts(NamedTuple):
    """Its times are in seconds since 1970."""

    version: int
    since: float | None
    """When it was approved, if it ever was."""
    options: int
    key: str
    seen: float = 0
    """When it first reached mastery."""
    corrections: Sequence[tuple[float, str]] = ()
    """Each later version that differs only in its key: when it was approved, and that key here."""
    concepts: Sequence[UUID] | None = None
    """Set, with its objectives, if it tested other concepts than the current version does."""
    objectives: Sequence[UUID] | None = None

    def key_at(self, moment: float = math.inf) -> str:
        keys = [key for since, key in self.corrections if since <= moment]
        return keys[-1] if keys else self.key


class ItemFacts(NamedTuple):
    course: UUID
    concepts: Sequence[UUID]
    bloom: int | None
    editions: Sequence[VersionFacts]
    """Oldest first."""
    objectives: Sequence[UUID]
    """Those that a person has said it assesses."""
    version: int | None

    @property
    def traced(self) -> tuple[UUID, ...]:
        return tuple(self.concepts) or (self.course,)

    def as_answered(self, edition: VersionFacts) -> "Item":
        """An answer counts for what its version tested."""
        if edition.concepts is None or edition.objectives is None:
            return self
        return self._replace(concepts=edition.concepts, objectives=edition.objectives)

    def edition(self, version: int | None, at: datetime, known_at: float = math.inf) -> VersionFacts:
        """The one that is named, or was in use at the time.

        An item that was sat elsewhere may have had none in use. It is then taken as the bank had
        it at `known_at`, so that no later edit changes what was sat.
        """
        if len(self.editions) == 1:
            return self.editions[0]
        named = [edition for edition in self.editions if edition.version == version]
        seen = [edition for edition in self.editions if edition.seen <= known_at]
        matches = (
            named
            or self._approved_by(at.timestamp())
            or self._approved_by(known_at)[:1]
            or seen
            or self.editions[:1]
        )
        return matches[-1]

    def _approved_by(self, moment: float) -> list[VersionFacts]:
        return [
            edition
            for edition in self.editions
            if edition.since is not None and edition.since <= moment
        ]


def current_version(versions: Sequence[ItemChanged]) -> ItemChanged:
    """The approved one. An item that was sat elsewhere may never have had one."""

    def rank(each: ItemChanged) -> tuple[bool, bool, bool, int]:
        is_approved = each.status is ItemStatus.APPROVED
        is_kept = each.status is not ItemStatus.REJECTED
        return is_approved, is_kept, each.decided_at is not None, each.item_version

    return max(versions, key=rank)


def version_facts(versions: Sequence[ItemChanged], seen: Mapping[int, float]) -> list[VersionFacts]:
    latest = current_version(versions)
    kept = [
        version
        for version in sorted(versions, key=lambda version: version.item_version)
        if version.status is not ItemStatus.REJECTED
        or version is latest
        or version.item_version == 1
    ]
    others = {
        version.item_version for version in kept if concepts_of(version) != concepts_of(latest)
    }
    return [
        VersionFacts(
            version.item_version,
            _approved_at(version),
            len(version.content.options),
            version.content.key_letter,
            seen[version.item_version],
            _corrections(version.content, kept[place + 1 :]),
            concepts_of(version) if version.item_version in others else None,
            objectives_of(version) if version.item_version in others else None,
        )
        for place, version in enumerate(kept)
    ]


def concepts_of(version: ItemChanged) -> list[UUID]:
    return sorted({target.concept for target in version.targets})


def objectives_of(version: ItemChanged) -> list[UUID]:
    return sorted({assessed.objective for assessed in version.assesses})


def _approved_at(version: ItemChanged) -> float | None:
    if version.decided_at is None or version.status is ItemStatus.REJECTED:
        return None
    return version.decided_at.timestamp()


def _corrections(content: ItemContent, later: Sequence[ItemChanged]) -> list[tuple[float, str]]:
    return [
        (since, key_now(content, version.content))
        for version in later
        if (since := _approved_at(version)) and is_same_question(content, version.content)
    ]


def is_same_question(content: ItemContent, later: ItemContent) -> bool:
    """Apart from its key, its explanations and the order of its options."""
    is_same_stem = (content.stem, content.images) == (later.stem, later.images)
    return is_same_stem and set(as_shown(content.options)) == set(as_shown(later.options))


def key_now(content: ItemContent, later: ItemContent) -> str:
    """The letter, among this version's options, of the one that a later version counts as right."""
    return key_among(content, later) or content.key_letter


async def items_by_id(work: Work, ids: Collection[UUID]) -> dict[UUID, ItemFacts]:
    query = f"SELECT id, {', '.join(ItemFacts._fields)} FROM items WHERE id = ANY($1)"
    items = {key: ItemFacts(*facts) for key, *facts in await work.db.fetch(query, list(ids))}
    return {
        key: item._replace(editions=[_read(VersionFacts(*edition)) for edition in item.editions])
        for key, item in items.items()
    }


def _read(stored: VersionFacts) -> VersionFacts:
    """JSON holds its ids as text."""
    if stored.concepts is None or stored.objectives is None:
        return stored
    concepts = [UUID(str(concept)) for concept in stored.concepts]
    objectives = [UUID(str(objective)) for objective in stored.objectives]
    return stored._replace(concepts=concepts, objectives=objectives)


async def concepts_tested(work: Work, courses: Collection[UUID] | None) -> dict[UUID, str]:
    """With their names."""
    query = """
        SELECT concept, min(name) FROM targets WHERE $1::uuid[] IS NULL OR course = ANY($1)
        GROUP BY concept
    """
    return {row[0]: row[1] for row in await work.db.fetch(query, courses)}
