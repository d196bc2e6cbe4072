"""The exported form of a chunk graph."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from journey_contracts.base import BUILTIN, Confidence, Model

DIFFICULTIES = range(1, 6)


class EdgeType(StrEnum):
    """Each is read from its source A to its target B."""

    PREREQUISITE = "PREREQUISITE"
    """A has to be understood first."""
    ELABORATES = "ELABORATES"
    """B goes deeper into A."""
    EXAMPLE_OF = "EXAMPLE_OF"
    """A illustrates B."""
    HINT_FORWARD = "HINT_FORWARD"
    """A previews B, which comes later."""
    REFER_BACK = "REFER_BACK"
    """B looks back to A, which came earlier."""
    PARALLEL = "PARALLEL"
    """Both explain the same thing in different ways."""
    TESTS = "TESTS"
    """The exercise A checks the chunk or concept B."""
    REVISION_OF = "REVISION_OF"
    """B is a newer version of A."""
    MENTIONS = "MENTIONS"
    """The chunk A names the concept B."""


class ChunkNode(Model):
    id: str
    type: Literal["Chunk"] = "Chunk"
    text: str
    heading: str = ""
    local_start: int = Field(ge=0)
    difficulty: int = Field(ge=DIFFICULTIES[0], le=DIFFICULTIES[-1])


class AssessmentNode(Model):
    id: str
    type: Literal["Assessment"] = "Assessment"
    text: str
    local_start: int = Field(ge=0)


class ConceptNode(Model):
    id: str
    type: Literal["Concept"] = "Concept"
    text: str
    """Its primary term."""
    aliases: tuple[str, ...] = ()
    definition: str


Node = Annotated[ChunkNode | AssessmentNode | ConceptNode, Field(discriminator="type")]


class Link(Model):
    """An edge. The name keeps it apart from those of Neo4j's patches."""

    source: str
    target: str
    type: EdgeType
    weight: Confidence
    provider: str = BUILTIN


class GraphPatch(Model):
    nodes: tuple[Node, ...]
    edges: tuple[Link, ...]


class ChunkGraph(Model):
    chunk_graph_patch: GraphPatch
    provider: str = BUILTIN
    """Who was asked for the difficulties and the edges: "builtin", or a Claude model."""
    warnings: tuple[str, ...] = ()


def chunk_id(slug: str, token_start: int) -> str:
    return f"{slug}:c:{token_start}"


def assessment_id(slug: str, token_start: int, index: int) -> str:
    return f"{slug}:q:{token_start}:{index}"
