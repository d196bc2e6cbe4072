"""Which entities a concept is. Hypertension is a disease, a symptom and a side effect."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.concepts import ConceptType
from journey_hetionet_importer.network.metagraph import KIND, METANODES
from journey_hetionet_importer.network.network import Entities
from journey_terminology.codes import code_in
from journey_terminology.names import fold, is_abbreviation

_CLINICAL = {ConceptType.DISEASE, ConceptType.CLINICAL_FINDING, ConceptType.SIDE_EFFECT}
_ALIKE = (
    _CLINICAL,
    {ConceptType.PATHWAY, ConceptType.BIOLOGICAL_PROCESS},
    {ConceptType.ANATOMY, ConceptType.CELLULAR_COMPONENT},
    {ConceptType.DRUG, ConceptType.PHARMACOLOGIC_CLASS, ConceptType.PROTEIN},
)


class MatchKind(StrEnum):
    """The surest first."""

    DIRECT = "direct"
    CROSS_REFERENCE = "cross-reference"
    STRING = "string"
    UNMAPPED = "unmapped"


class GroundedConcept(Model):
    id: UUID
    name: str
    type: ConceptType
    term: str | None
    codes: tuple[str, ...]
    by_name: bool


class EntityMatch(NamedTuple):
    concept: UUID
    kind: MatchKind


def code_of(entity: str) -> str | None:
    kind, _, value = entity.partition("::")
    system = METANODES[KIND[kind]].system
    return code_in(system, value) if system else None


class CrossReferences:
    def __init__(self, entities: Entities, left_out: Iterable[bool]) -> None:
        self._types = [METANODES[kind].type for kind in entities.kinds]
        self._by_code: dict[str, list[int]] = defaultdict(list)
        self._by_term: dict[str, list[int]] = defaultdict(list)
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for place, is_left_out in enumerate(left_out):
            name = entities.names[place]
            is_gene = self._types[place] is ConceptType.GENE
            keys = (
                (self._by_code, code_of(entities.ids[place])),
                (self._by_term, entities.terms[place]),
                (self._by_name, entities.namesakes[place]),
                (self._by_name, None if is_gene or is_abbreviation(name) else fold(name)),
            )
            for table, key in keys:
                if key and not is_left_out:
                    table[key].append(place)

    def match(self, concepts: Iterable[GroundedConcept]) -> dict[int, EntityMatch]:
        """By entity. Until two concepts of one entity are merged, the surer match has it."""
        matches = [
            (list(MatchKind).index(kind), EntityMatch(concept.id, kind), entity)
            for concept in concepts
            for entity, kind in self._candidates(concept)
        ]
        return {entity: match for _, match, entity in sorted(matches, reverse=True)}

    def _candidates(self, concept: GroundedConcept) -> Iterator[tuple[int, MatchKind]]:
        term = concept.term or ""
        for code in concept.codes:
            kind = MatchKind.DIRECT if code == term else MatchKind.CROSS_REFERENCE
            yield from ((entity, kind) for entity in self._by_code.get(code, ()))
        yield from ((entity, MatchKind.CROSS_REFERENCE) for entity in self._by_term.get(term, ()))
        for key in (term, fold(concept.name)) if concept.by_name else ():
            for entity in self._by_name.get(key, ()):
                pair = {concept.type, self._types[entity]}
                is_untyped = concept.type is ConceptType.OTHER and key == term
                if is_untyped or len(pair) == 1 or any(pair <= alike for alike in _ALIKE):
                    yield entity, MatchKind.STRING
