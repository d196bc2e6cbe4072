"""A school's nodes and edges, cut into blocks at places that never move."""

from collections.abc import Iterator, Mapping
from hashlib import blake2b
from uuid import UUID

import numpy

from journey_contracts.concepts import ConceptType
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_hetionet_importer.network.matching import EntityMatch, MatchKind
from journey_hetionet_importer.network.metagraph import METAEDGES, METANODES, SOURCE
from journey_hetionet_importer.network.network import Network
from journey_hetionet_importer.school_graph.neighbourhood import (
    EVERYTHING,
    UNREACHED,
    neighbourhood,
)
from journey_hetionet_importer.settings import HetionetSettings

# Small enough that a new concept rewrites little, and large enough that there are few.
BLOCK = 250
_NODES = "entities"
_EDGES = "edges"


class SchoolSubgraph:
    def __init__(
        self,
        edition: UUID,
        network: Network,
        matches: Mapping[int, EntityMatch],
        settings: HetionetSettings,
    ) -> None:
        self._edition = edition
        self._network = network
        self._matches = matches
        self._concepts = sorted({match.concept for match in matches.values()})
        numbers = {concept: number for number, concept in enumerate(self._concepts)}
        seeds = {entity: numbers[match.concept] for entity, match in matches.items()}
        self._entities, self._edges = neighbourhood(network, seeds, settings)
        # One node, two layers: what is a concept gets no node of ours, and no edge to itself.
        concept = numpy.full(len(self._entities), -1, numpy.int32)
        concept[list(seeds)] = list(seeds.values())
        self._entities[concept >= 0] = UNREACHED
        starts = concept[network.sources]
        self._edges[(starts >= 0) & (starts == concept[network.targets])] = UNREACHED
        self._marks = {"source": SOURCE, "date": network.entities.loaded_on.isoformat()}

    @property
    def sizes(self) -> tuple[int, int]:
        return int((self._entities != UNREACHED).sum()), int((self._edges != UNREACHED).sum())

    def digests(self) -> dict[str, int]:
        """Of each block that holds anything, nodes first. It is far quicker than the patches."""
        network = self._network
        # A concept's number changes when another is added, and its id does not.
        ids = numpy.array([concept.int >> 65 for concept in self._concepts] + [-1], numpy.int64)
        matched = numpy.zeros(len(self._entities), numpy.int64)
        for entity, match in self._matches.items():
            matched[entity] = (match.concept.int >> 66) + list(MatchKind).index(match.kind)
        digests = {}
        for name, triggers in ((_NODES, self._entities), (_EDGES, self._edges)):
            for block in numpy.unique(numpy.flatnonzero(triggers != UNREACHED) // BLOCK).tolist():
                span = slice(block * BLOCK, (block + 1) * BLOCK)
                filled = numpy.flatnonzero(triggers[span] != UNREACHED)
                parts = [filled, ids[numpy.minimum(triggers[span][filled], len(ids) - 1)]]
                if name == _EDGES:
                    parts += [
                        matched[ends[span][filled]] for ends in (network.sources, network.targets)
                    ]
                content = numpy.concatenate(parts).tobytes()
                digest = blake2b(content, digest_size=7, key=self._edition.bytes)
                digests[f"{name}/{block}"] = int.from_bytes(digest.digest())
        return digests

    def patch(self, aggregate: str) -> Patch:
        name, _, block = aggregate.partition("/")
        span = slice(int(block) * BLOCK, (int(block) + 1) * BLOCK)
        if name == _NODES:
            return Patch(aggregate=aggregate, nodes=tuple(self._nodes_in(span)))
        return Patch(aggregate=aggregate, edges=tuple(self._edges_in(span)))

    def _nodes_in(self, span: slice) -> Iterator[Node]:
        entities = self._network.entities
        for entity, trigger in enumerate(self._entities[span].tolist(), span.start):
            if trigger != UNREACHED:
                kind = METANODES[entities.kinds[entity]]
                labelled = {"name": entities.names[entity], "kind": kind.name}
                marks = self._provenance(entities.ids[entity], trigger, MatchKind.UNMAPPED)
                labels = () if kind.type is ConceptType.OTHER else (kind.type.value,)
                yield Node(
                    ref=self._ref(entity), further_labels=labels, properties=marks | labelled
                )

    def _edges_in(self, span: slice) -> Iterator[Edge]:
        network = self._network
        ids = self._network.entities.ids
        columns = network.metaedges, network.sources, network.targets, self._edges
        rows = numpy.stack([column[span] for column in columns], axis=1).tolist()
        for number, source, target, trigger in rows:
            if trigger == UNREACHED:
                continue
            metaedge = METAEDGES[number]
            kinds = [self._matches[end].kind for end in (source, target) if end in self._matches]
            kind = max(kinds, key=list(MatchKind).index, default=MatchKind.UNMAPPED)
            marks = self._provenance(f"{ids[source]} {metaedge.code} {ids[target]}", trigger, kind)
            marks |= {"metaedge": metaedge.code, "weak": metaedge.weak}
            start = self._ref(source)
            end = self._ref(target)
            yield Edge(start=start, type=metaedge.type, end=end, properties=marks)

    def _ref(self, entity: int) -> Ref:
        if match := self._matches.get(entity):
            return Ref("SubConcept", str(match.concept))
        return Ref("ExternalEntity", self._network.entities.ids[entity])

    def _provenance(self, hetionet_id: str, trigger: int, kind: MatchKind) -> dict[str, Property]:
        concept = "full" if trigger == EVERYTHING else str(self._concepts[trigger])
        return {**self._marks, "hetionet_id": hetionet_id, "trigger": concept, "match": kind.value}
