from typing import NamedTuple
from uuid import UUID

from journey_contracts.graph import Ref
from journey_graph.connection import Graph
from journey_graph.layout import node_uid

# The closest first.
_EDGE_TYPES = (
    *("TARGETS", "CAUSES", "CONTRAINDICATES", "TREATS", "BINDS", "INCLUDES"),
    *("RELATED_TO", "PREREQUISITE_OF"),
)


class GraphNeighbours(NamedTuple):
    concepts: list[UUID]
    """The most closely related first."""
    misconceptions: list[str]


async def neighbours_of(graph: Graph, institution: UUID, concept: UUID) -> GraphNeighbours:
    query = """
        MATCH (:Node {uid: $uid})-[edge]-(other)
        WHERE type(edge) IN $types AND other:SubConcept OR type(edge) = 'HAS_MISCONCEPTION'
        RETURN type(edge), other.id LIMIT 200
    """
    uid = node_uid(institution, Ref("SubConcept", str(concept)))
    edges = await graph.rows(query, uid=uid, types=list(_EDGE_TYPES))
    closest = sorted((_EDGE_TYPES.index(kind), key) for kind, key in edges if kind in _EDGE_TYPES)
    return GraphNeighbours(
        concepts=list(dict.fromkeys(UUID(key) for _, key in closest)),
        misconceptions=sorted(key for kind, key in edges if kind not in _EDGE_TYPES),
    )
