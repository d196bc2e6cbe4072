"""A school's nodes and edges, cut into blocks at places that never move."""

from collections.abc import Iterator, Mapping
from hashlib import blake2b
from uuid import UUID

import numpy

from journey_contracts.concepts import ConceptType
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_hetionet_importer.importing.neighbourhood import EVERYTHING, UNREACHED, neighbourhood
from journey_hetionet_importer.network.matching import Claim, Way
from journey_hetionet_importer.network.network import Network
from journey_hetionet_importer.schema import METAEDGES, METANODES, SOURCE
from journey_hetionet_importer.settings import HetionetSettings

# Small enough that a new concept rewrites little, and large enough that there are few.
BLOCK = 250
_NODES, _EDGES = "entities", "edges"


class Share:
    def __init__(
        self,
        edition: UUID,
        network: Network,
        claims: Mapping[int, Claim],
        settings: HetionetSettings,
    ) -> None:
        self._edition, self._network, self._claims = edition, network, claims
        self._concepts = sorted({claim.concept for claim in claims.values()})
        numbers = {concept: number for number, concept in enumerate(self._concepts)}
        seeds = {entity: numbers[claim.concept] for entity, claim in claims.items()}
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
        ids = numpy.array([each.int >> 65 for each in self._concepts] + [-1], numpy.int64)
        matched = numpy.zeros(len(self._entities), numpy.int64)
        for entity, claim in self._claims.items():
            matched[entity] = (claim.concept.int >> 66) + list(Way).index(claim.way)
        digests = {}
        for name, triggers in ((_NODES, self._entities), (_EDGES, self._edges)):
            for block in numpy.unique(numpy.flatnonzero(triggers != UNREACHED) // BLOCK).tolist():
                span = slice(block * BLOCK, (block + 1) * BLOCK)
                held = numpy.flatnonzero(triggers[span] != UNREACHED)
                parts = [held, ids[numpy.minimum(triggers[span][held], len(ids) - 1)]]
                if name == _EDGES:
                    parts += [matched[it[span][held]] for it in (network.sources, network.targets)]
                whole = numpy.concatenate(parts).tobytes()
                digest = blake2b(whole, digest_size=7, key=self._edition.bytes)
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
                own = {"name": entities.names[entity], "kind": kind.name}
                marks = self._provenance(entities.ids[entity], trigger, Way.UNMAPPED)
                labels = () if kind.type is ConceptType.OTHER else (kind.type.value,)
                yield Node(ref=self._ref(entity), further_labels=labels, properties=marks | own)

    def _edges_in(self, span: slice) -> Iterator[Edge]:
        network, ids = self._network, self._network.entities.ids
        columns = network.metaedges, network.sources, network.targets, self._edges
        rows = numpy.stack([column[span] for column in columns], axis=1).tolist()
        for number, source, target, trigger in rows:
            if trigger == UNREACHED:
                continue
            metaedge = METAEDGES[number]
            ways = [self._claims[end].way for end in (source, target) if end in self._claims]
            way = max(ways, key=list(Way).index, default=Way.UNMAPPED)
            marks = self._provenance(f"{ids[source]} {metaedge.code} {ids[target]}", trigger, way)
            marks |= {"metaedge": metaedge.code, "weak": metaedge.weak}
            start, end = self._ref(source), self._ref(target)
            yield Edge(start=start, type=metaedge.type, end=end, properties=marks)

    def _ref(self, entity: int) -> Ref:
        if claim := self._claims.get(entity):
            return Ref("SubConcept", str(claim.concept))
        return Ref("ExternalEntity", self._network.entities.ids[entity])

    def _provenance(self, hetionet_id: str, trigger: int, way: Way) -> dict[str, Property]:
        concept = "full" if trigger == EVERYTHING else str(self._concepts[trigger])
        return {**self._marks, "hetionet_id": hetionet_id, "trigger": concept, "match": way.value}
