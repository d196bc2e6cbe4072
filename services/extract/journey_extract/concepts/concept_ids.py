"""The id that a name gives its concept, before any merge."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.concepts import ConceptType, concept_of_term
from journey_extract.reading.proposal import ConceptName, GroupReading
from journey_terminology.identity import identify
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.vocabulary_store import Vocabulary

N = TypeVar("N", bound=ConceptName)


def concept_id(institution: UUID, named: ConceptName, within: UUID) -> UUID:
    """By vocabulary term, or else by folded name. So two uploads at once make one concept.

    An abbreviation that nothing has settled means one thing only `within` its document or course.
    """
    if named.term is not None:
        return concept_of_term(institution, named.term)
    if is_abbreviation(named.name):
        return derived_id(institution, "concept", within, named.name)
    return derived_id(institution, "concept", fold(named.name) or named.name)


def with_terms(found: GroupReading, vocabulary: Vocabulary) -> GroupReading:
    """Claude gives names, and only the vocabulary gives ids."""
    relations = [
        relation.model_copy(
            update={end: _with_term(getattr(relation, end), vocabulary) for end in ("start", "end")}
        )
        for relation in found.relations
    ]
    proposals = [_with_term(proposal, vocabulary) for proposal in found.proposals]
    return replace(found, proposals=proposals, relations=relations)


def _with_term(named: N, vocabulary: Vocabulary) -> N:
    name, aliases = _spelt_out(named.name, named.aliases)
    term = identify(name, vocabulary).term
    kind = term.type if term and named.type is ConceptType.OTHER else named.type
    changes = {"name": name, "aliases": aliases, "term": term and term.id, "type": kind}
    return named.model_copy(update=changes)


def _spelt_out(name: str, aliases: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    if is_abbreviation(name):
        for alias in aliases:
            if not is_abbreviation(alias):
                return alias, (name, *(other for other in aliases if other != alias))
    return name, tuple(aliases)
