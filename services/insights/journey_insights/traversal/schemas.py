from journey_contracts.base import Model
from journey_contracts.graph import Property


class ReachedNode(Model):
    label: str
    id: str
    hops: int
    properties: dict[str, Property]


class ReachedEdge(Model):
    start: str
    type: str
    end: str
    """Each end is a label, a slash and an id."""
    properties: dict[str, Property]


class Subgraph(Model):
    nodes: list[ReachedNode]
    edges: list[ReachedEdge]
    truncated: bool
    """Whether the limit left something out."""
