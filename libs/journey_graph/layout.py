"""How a patch is laid out in Neo4j.

Every node has the label Node and a unique uid, which begins with its institution. So a patch has
no way to name another school's node. Each aggregate has an Aggregate node with its version.
"""

from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import PLATFORM
from journey_contracts.graph import Patch, Property, Ref
from journey_contracts.ontology import is_shared

BASE_LABEL = "Node"
# Properties that the layout writes, and so a patch may not.
RESERVED = frozenset({"uid", "id", "institution", "aggregate"})

_PLATFORM = str(PLATFORM)


class Neo4jNode(NamedTuple):
    labels: list[str]
    """Without the base label."""
    properties: dict[str, Property]


class Neo4jEdge(NamedTuple):
    start: str
    type: str
    end: str
    properties: dict[str, Property]


def aggregate_uid(institution: UUID | str, owner: str, aggregate: str) -> str:
    return f"{institution}/{owner}/{aggregate}"


def node_uid(institution: UUID | str, ref: Ref) -> str:
    return f"{_PLATFORM if is_shared(*ref) else institution}/{ref.label}/{ref.id}"


def lay_out(
    patch: Patch, institution: str, owner: str
) -> tuple[dict[str, Neo4jNode], list[Neo4jEdge]]:
    """The patch's nodes by uid, and its edges."""
    marks: dict[str, Property] = {
        "institution": institution,
        "aggregate": aggregate_uid(institution, owner, patch.aggregate),
    }
    nodes = {}
    for node in patch.nodes:
        uid = node_uid(institution, node.ref)
        properties = {**node.properties, **marks, "uid": uid, "id": node.ref.id}
        nodes[uid] = Neo4jNode([node.ref.label, *node.further_labels], properties)
    edges = [
        Neo4jEdge(
            node_uid(institution, edge.start),
            edge.type,
            node_uid(institution, edge.end),
            {**edge.properties, **marks},
        )
        for edge in patch.edges
    ]
    return nodes, edges
