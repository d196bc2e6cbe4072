"""An attempt is never changed. A correction is a further revision, and the highest counts."""

from collections.abc import Iterable
from datetime import datetime
from hashlib import blake2b
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID


class AttemptRevision(NamedTuple):
    """A row of the attempt log."""

    id: UUID
    revision: int
    digest: int
    outside_id: str
    student_alias: UUID
    item_alias: UUID
    item_version: int | None
    exam: UUID | None
    at: datetime
    option: str | None
    score: float | None
    held: bool
    withdrawn: bool
    file: UUID | None = None
    """What an imported answer first came in."""

    @property
    def rank(self) -> tuple[int, int]:
        """The digest settles between two that claim one revision, whichever came first."""
        return self.revision, self.digest

    @property
    def moves_mastery(self) -> bool:
        return not (self.held or self.withdrawn)

    def withdrawal(self) -> "AttemptRevision":
        withdrawn = self._replace(revision=self.revision + 1, withdrawn=True)
        return withdrawn._replace(digest=digest_of(withdrawn))


def digest_of(content: tuple[object, ...]) -> int:
    return int.from_bytes(blake2b(repr(content).encode(), digest_size=7).digest())


def latest_revisions(revisions: Iterable[AttemptRevision]) -> dict[UUID, AttemptRevision]:
    return {revision.id: revision for revision in sorted(revisions, key=attrgetter("rank"))}
