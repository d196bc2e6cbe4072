"""When two proposals are the same concept."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import derived_id
from journey_extract.reading.proposal import Proposal
from journey_terminology.identity import identify
from journey_terminology.names import fold
from journey_terminology.vocabulary import Vocabulary


def concept_id(institution: UUID, name: str, term: str | None) -> UUID:
    """By vocabulary term, or else by folded name. So two uploads at once make one concept."""
    return derived_id(institution, "concept", term or fold(name) or name)


def term_of(name: str, vocabulary: Vocabulary) -> str | None:
    term = identify(name, vocabulary).term
    return term.id if term else None


def with_terms(proposals: Sequence[Proposal], vocabulary: Vocabulary) -> list[Proposal]:
    return [each.model_copy(update={"term": term_of(each.name, vocabulary)}) for each in proposals]
