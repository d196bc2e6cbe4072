"""A teaching link, with what a person has decided about it."""

from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.base import Model
from journey_contracts.documents import Excerpt, Place
from journey_contracts.reviews import Verdict
from journey_extract.reading.proposal import Proposal, RelationType

Key = TypeVar("Key", bound=Hashable)

# The reader's confidence in a link that no reader proposed, and that its passage's title makes.
BY_TITLE = 0.0


class PassageLink(Proposal, Place):
    proposed: UUID
    """The concept that was named, which never changes."""
    concept: UUID
    """The one that it belongs to now, after splits and merges."""
    formerly: tuple[UUID, ...] = ()
    title: str
    """Its own name, unless its concept has been renamed, merged or split."""
    document: UUID
    document_title: str
    course: UUID
    position: int
    provider: str
    stated_by: UUID | None = None
    verdict: Verdict | None = None
    decided_by: UUID | None = None
    decided_at: datetime | None = None
    first_chunk: UUID | None = None
    """Where it was proposed, if it has since moved with its words."""
    read_confidence: float | None = None
    """What its reader gave it, before its document's concepts were ranked."""
    is_main: bool | None = None
    """None if a person stated it, or if it was stored by a release that did not rank."""
    rank: int | None = None

    @property
    def reader_confidence(self) -> float:
        return self.confidence if self.read_confidence is None else self.read_confidence

    @property
    def is_by_title(self) -> bool:
        return self.read_confidence == BY_TITLE

    @property
    def part(self) -> str:
        """What a decision on it covers."""
        return str(self.first_chunk or self.chunk)

    @property
    def verified(self) -> bool:
        return self.verdict is Verdict.APPROVE

    @property
    def excerpt(self) -> Excerpt:
        return Excerpt(**dict(self))

    def stands(self, threshold: float) -> bool:
        """Confirmed, or else confident and not rejected."""
        return self.verified or (self.verdict is None and self.confidence >= threshold)


class LinkWithText(PassageLink):
    text: str


class ActiveRelation(Model):
    """One that no person has struck out, between its concepts as they are now."""

    chunk: UUID
    course: UUID
    start_named: UUID
    start_concept: UUID
    type: RelationType
    end_named: UUID
    end_concept: UUID
    confidence: float
    provider: str


L = TypeVar("L", bound=PassageLink)


def group_links(links: Iterable[L], key: Callable[[L], Key]) -> dict[Key, list[L]]:
    """Each group has its most confident link first."""
    ranked = sorted(
        links, key=lambda link: (-link.confidence, link.is_by_title, link.position, link.proposed)
    )
    return map_reduce(ranked, key)
