from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

from journey_terminology.kinds import Kind


class SourceTerm(NamedTuple):
    """An idea as one source has it."""

    id: str
    name: str = ""
    """Empty in a table that only links codes."""
    kind: Kind = Kind.OTHER
    synonyms: Sequence[str] = ()
    related: Sequence[str] = ()
    """Names that its authors call broader, narrower or related."""
    codes: Sequence[str] = ()
    definition: str = ""
    parents: Sequence[str] = ()
    """Their names when a source gives them out, and their ids when a file is read."""


class NameMatch(NamedTuple):
    record: SourceTerm
    firm: bool
    """The text is its own name, or a synonym that means exactly the same."""


class TermSource(Protocol):
    """A source that can't answer now raises Unavailable. It never answers "nothing" instead."""

    async def named(self, text: str) -> list[NameMatch]:
        """Those with this whole name or synonym."""

    async def about(self, term: SourceTerm, codes: Collection[str]) -> list[SourceTerm]:
        """Its records of the term, whose codes are known to be these."""
