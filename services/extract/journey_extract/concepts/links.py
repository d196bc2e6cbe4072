"""A teaching link, with what a person has decided about it."""

from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from journey_contracts.documents import Place
from journey_contracts.reviews import Verdict
from journey_extract.reading.proposal import Proposal

Key = TypeVar("Key", bound=Hashable)


class Link(Proposal, Place):
    concept: UUID
    document: UUID
    document_title: str
    course: UUID
    position: int
    provider: str
    verdict: Verdict | None = None
    decided_by: UUID | None = None
    decided_at: datetime | None = None

    @property
    def verified(self) -> bool:
        return self.verdict is Verdict.APPROVE


class LinkWithText(Link):
    text: str


L = TypeVar("L", bound=Link)


def grouped(links: Iterable[L], key: Callable[[L], Key]) -> dict[Key, list[L]]:
    """Each group has its most confident link first."""
    groups: dict[Key, list[L]] = {}
    for link in sorted(links, key=lambda each: (-each.confidence, each.position, each.concept)):
        groups.setdefault(key(link), []).append(link)
    return groups
