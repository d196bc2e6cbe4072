"""Reads concepts' prerequisites, USMLE systems and confirmed passages from Neo4j."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

from journey_contracts.graph import Ref
from journey_graph.connection import Graph
from journey_graph.layout import node_uid

_FROM_CONCEPTS = "UNWIND $uids AS uid MATCH (concept:Node {uid: uid})"


class CourseGraph(NamedTuple):
    read_at: float
    centrality: Mapping[UUID, float]
    prerequisites: Sequence[tuple[UUID, UUID]]


@dataclass(frozen=True)
class ConceptGraph:
    graph: Graph
    institution: UUID

    async def prerequisites(self, concepts: Collection[UUID]) -> list[tuple[UUID, UUID, str]]:
        """Each prerequisite, what it leads to, and its name."""
        query = """
            MATCH (before:SubConcept)-[:PREREQUISITE_OF]->(concept)
            RETURN before.id, concept.id, before.name
        """
        rows = await self._rows(query, concepts)
        return [(UUID(before), UUID(after), name) for before, after, name in rows]

    async def systems(self, concepts: Collection[UUID]) -> dict[UUID, list[str]]:
        query = """
            MATCH (concept)-[:MAPS_TO]->(system:USMLE_System) RETURN system.id, collect(concept.id)
        """
        systems = defaultdict(list)
        for system, members in await self._rows(query, concepts):
            for concept in members:
                systems[UUID(concept)].append(system)
        return systems

    async def passages(self, concepts: Collection[UUID]) -> dict[UUID, list[UUID]]:
        """The confirmed ones, surest first."""
        query = """
            MATCH (chunk)-[:TEACHES_VERIFIED]->(concept)
            OPTIONAL MATCH (chunk)-[link:TEACHES]->(concept)
            RETURN concept.id, chunk.id ORDER BY coalesce(link.confidence, 0) DESC, chunk.id
        """
        chunks = defaultdict(list)
        for concept, chunk in await self._rows(query, concepts):
            chunks[UUID(concept)].append(UUID(chunk))
        return chunks

    async def _rows(self, query: str, concepts: Collection[UUID]) -> list[list[Any]]:
        if not concepts:
            return []
        uids = [node_uid(self.institution, Ref("SubConcept", str(key))) for key in concepts]
        return await self.graph.rows(_FROM_CONCEPTS + query, uids=uids)
