"""An item as mastery needs it: what it tests, and which option is right."""

import math
from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from journey_contracts.answer_keys import as_shown, key_among
from journey_contracts.items import ItemChanged, ItemContent, ItemStatus


class VersionFacts(NamedTuple):
    """One version of an item. It is stored as a list, and its times are seconds since 1970."""

    number: int
    approved_at: float | None
    """None if it never was."""
    options: int
    key: str
    seen_at: float = 0
    """When it first reached mastery."""
    corrections: Sequence[tuple[float, str]] = ()
    """Each later version that differs only in its key: when it was approved, and that key here."""
    concepts: Sequence[UUID] | None = None
    """Set, with its objectives, if it tested other concepts than the current version does."""
    objectives: Sequence[UUID] | None = None

    def key_at(self, moment: float = math.inf) -> str:
        keys = [key for approved_at, key in self.corrections if approved_at <= moment]
        return keys[-1] if keys else self.key


class ItemFacts(NamedTuple):
    course: UUID
    concepts: Sequence[UUID]
    bloom: int | None
    versions: Sequence[VersionFacts]
    """Oldest first."""
    objectives: Sequence[UUID]
    """Those that a person has said it assesses."""
    current_number: int | None

    @property
    def traced_concepts(self) -> tuple[UUID, ...]:
        """An item with no concept counts under its course's id."""
        return tuple(self.concepts) or (self.course,)

    def as_answered(self, version: VersionFacts) -> "ItemFacts":
        """An answer counts for what its version tested."""
        if version.concepts is None or version.objectives is None:
            return self
        return self._replace(concepts=version.concepts, objectives=version.objectives)

    def version_answered(
        self, number: int | None, at: datetime, known_at: float = math.inf
    ) -> VersionFacts:
        """The one that is named, or was in use at the time.

        An item that was sat elsewhere may have had none in use. It is then taken as the bank had
        it at `known_at`, so that no later edit changes what was sat.
        """
        if len(self.versions) == 1:
            return self.versions[0]
        named = [version for version in self.versions if version.number == number]
        seen = [version for version in self.versions if version.seen_at <= known_at]
        matches = (
            named
            or self._approved_by(at.timestamp())
            or self._approved_by(known_at)[:1]
            or seen
            or self.versions[:1]
        )
        return matches[-1]

    def _approved_by(self, moment: float) -> list[VersionFacts]:
        return [
            version
            for version in self.versions
            if version.approved_at is not None and version.approved_at <= moment
        ]


class ItemHistory(NamedTuple):
    versions: dict[int, ItemChanged]
    seen_at: dict[int, float]
    """When each version first reached mastery."""

    @property
    def current(self) -> ItemChanged:
        """The approved one. An item that was sat elsewhere may never have had one."""
        return max(self.versions.values(), key=_rank)


def _rank(version: ItemChanged) -> tuple[bool, bool, bool, int]:
    is_approved = version.status is ItemStatus.APPROVED
    is_not_rejected = version.status is not ItemStatus.REJECTED
    return is_approved, is_not_rejected, version.decided_at is not None, version.item_version


def _version_facts(history: ItemHistory) -> list[VersionFacts]:
    latest = history.current
    answerable = [
        version
        for version in sorted(history.versions.values(), key=attrgetter("item_version"))
        if version.status is not ItemStatus.REJECTED
        or version is latest
        or version.item_version == 1
    ]
    retargeted = {
        version.item_version
        for version in answerable
        if _concepts_of(version) != _concepts_of(latest)
    }
    return [
        VersionFacts(
            version.item_version,
            _approved_at(version),
            len(version.content.options),
            version.content.key_letter,
            history.seen_at[version.item_version],
            _corrections(version.content, answerable[index + 1 :]),
            _concepts_of(version) if version.item_version in retargeted else None,
            _objectives_of(version) if version.item_version in retargeted else None,
        )
        for index, version in enumerate(answerable)
    ]


def _concepts_of(version: ItemChanged) -> list[UUID]:
    return sorted({target.concept for target in version.targets})


def _objectives_of(version: ItemChanged) -> list[UUID]:
    return sorted({assessed.objective for assessed in version.assesses})


def _approved_at(version: ItemChanged) -> float | None:
    if version.decided_at is None or version.status is ItemStatus.REJECTED:
        return None
    return version.decided_at.timestamp()


def _corrections(content: ItemContent, later: Sequence[ItemChanged]) -> list[tuple[float, str]]:
    return [
        (approved_at, later_key(content, version.content))
        for version in later
        if (approved_at := _approved_at(version)) and is_same_question(content, version.content)
    ]


def is_same_question(content: ItemContent, later: ItemContent) -> bool:
    """Apart from its key, its explanations and the order of its options."""
    is_same_stem = (content.stem, content.images) == (later.stem, later.images)
    return is_same_stem and set(as_shown(content.options)) == set(as_shown(later.options))


def later_key(content: ItemContent, later: ItemContent) -> str:
    """The letter, among this version's options, of the one that a later version counts as right."""
    return key_among(content, later) or content.key_letter


def item_facts(history: ItemHistory) -> ItemFacts:
    current = history.current
    return ItemFacts(
        course=current.course,
        concepts=_concepts_of(current),
        bloom=current.profile.bloom if current.profile else None,
        versions=_version_facts(history),
        objectives=_objectives_of(current),
        current_number=current.item_version,
    )
