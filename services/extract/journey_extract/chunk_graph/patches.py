"""What Neo4j should hold for one passage of a chunk graph."""

from uuid import UUID

from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_extract.chunk_graph.schemas import EdgeType
from journey_extract.chunk_graph.stored_graph import ConceptResolver, StoredEdge, StoredPassage

_NAME_LENGTH = 80


def passage_patch(passage: StoredPassage, resolver: ConceptResolver, course: UUID) -> Patch:
    nodes = tuple(
        Node(
            ref=Ref("Exercise", str(exercise.id)),
            properties={
                "name": exercise.text.partition("\n")[0][:_NAME_LENGTH],
                "chunk": str(passage.chunk),
                "course": str(course),
            },
        )
        for exercise in passage.exercises
    )
    edges = tuple(_edge(edge, course) for edge in resolver.edges(passage))
    return Patch(aggregate=_aggregate(passage.chunk), nodes=nodes, edges=edges)


def removed_passage_patch(chunk: UUID) -> Patch:
    return Patch(aggregate=_aggregate(chunk))


def _aggregate(chunk: UUID) -> str:
    return f"chunk-graph/{chunk}"


def _edge(edge: StoredEdge, course: UUID) -> Edge:
    properties: dict[str, Property] = {"course": str(course), "weight": edge.weight}
    if edge.type is not EdgeType.MENTIONS:
        properties |= {"provider": edge.provider, "confidence": edge.weight}
    return Edge(
        start=Ref("Exercise" if edge.type is EdgeType.TESTS else "ContentChunk", str(edge.source)),
        type=edge.type.value,
        end=Ref("SubConcept" if edge.to_concept else "ContentChunk", str(edge.target)),
        properties=properties,
    )
