"""A bounded walk of the graph, which stands in for Cypher."""

from collections.abc import Collection
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from journey_contracts.base import Model, Name
from journey_contracts.ontology import EDGES, LABEL_OWNERS

MOST_NODES = 500
MOST_HOPS = 8

# An option says whether it is the key, and mastery has its own rules for who sees a student.
READABLE = frozenset(LABEL_OWNERS.keys() - {"Option", "Student", "ConceptMastery", "AttemptRecord"})
_TYPES = frozenset(kind for start, kind, end in EDGES if start in READABLE and end in READABLE)


def _among(allowed: Collection[str]) -> tuple[AfterValidator, Any]:
    def check(name: str) -> str:
        if name not in allowed:
            raise ValueError(f"must be one of {', '.join(sorted(allowed))}")
        return name

    return AfterValidator(check), Field(json_schema_extra={"enum": [*sorted(allowed)]})


_A_LABEL, _LABELS = _among(READABLE)
_A_TYPE, _EDGE_TYPES = _among(_TYPES)
Label = Annotated[str, _A_LABEL, _LABELS]
EdgeType = Annotated[str, _A_TYPE, _EDGE_TYPES]


class TraversalStart(Model):
    """With neither id nor name, every node of the label."""

    label: Label
    id: Name | None = None
    name: Name | None = None
    """Its whole name or code, in any letter case."""


class TraversalStep(Model):
    edge: EdgeType
    direction: Literal["out", "in", "both"] = "out"
    label: Label | None = None
    """Of the nodes to go on to."""
    depth: int = Field(default=1, ge=1, le=MOST_HOPS)
    """How many such edges to follow in a row."""


class Traversal(Model):
    start: TraversalStart
    steps: tuple[TraversalStep, ...] = Field(default=(), max_length=MOST_HOPS)
    """Each goes on from the nodes that the one before reached."""
    limit: int = Field(default=100, ge=1, le=MOST_NODES)
    """The most nodes in the reply."""

    @model_validator(mode="after")
    def _is_bounded(self) -> Self:
        if sum(step.depth for step in self.steps) > MOST_HOPS:
            raise ValueError(f"the steps' depths may add up to {MOST_HOPS}")
        return self
