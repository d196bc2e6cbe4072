"""A stored chunk graph in the form that the command prints."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.documents import Chunk
from journey_extract.chunk_graph.schemas import (
    AssessmentNode,
    ChunkNode,
    ConceptNode,
    GraphPatch,
    Link,
    assessment_id,
    chunk_id,
)
from journey_extract.chunk_graph.stored_graph import ConceptResolver, StoredPassage, names_in
from journey_extract.chunk_graph.textbook.book import local_start
from journey_extract.concepts.concept import Concept
from journey_extract.concepts.links import PassageLink, group_links


def concept_nodes(
    links: Sequence[PassageLink], register: Mapping[UUID, Concept]
) -> dict[UUID, ConceptNode]:
    """Each has the register's name and definition, and the document's names as its aliases."""
    nodes = {}
    for concept_id, together in group_links(links, lambda link: link.concept).items():
        concept = register[concept_id]
        nodes[concept_id] = ConceptNode(
            id=str(concept_id),
            text=concept.name,
            aliases=tuple(name for name in names_in(together) if name != concept.name),
            definition=concept.definition,
        )
    return nodes


def exported(
    slug: str,
    chunks: Sequence[Chunk],
    passages: Sequence[StoredPassage],
    resolver: ConceptResolver,
    concepts: Mapping[UUID, ConceptNode],
) -> GraphPatch:
    by_chunk = {passage.chunk: passage for passage in passages}
    chunk_nodes: dict[UUID, ChunkNode] = {}
    assessments: dict[UUID, AssessmentNode] = {}
    for chunk in chunks:
        passage = by_chunk[chunk.id]
        chunk_nodes[chunk.id] = ChunkNode(
            id=chunk_id(slug, local_start(chunk)),
            text=chunk.text,
            heading=chunk.heading,
            local_start=local_start(chunk),
            difficulty=passage.difficulty,
        )
        for exercise in passage.exercises:
            start = local_start(chunk) + exercise.offset
            node_id = assessment_id(slug, start, len(assessments))
            assessments[exercise.id] = AssessmentNode(
                id=node_id, text=exercise.text, local_start=start
            )
    edges = [edge for chunk in chunks for edge in resolver.edges(by_chunk[chunk.id])]
    named = {edge.target: concepts[edge.target] for edge in edges if edge.to_concept}
    nodes: dict[UUID, ChunkNode | AssessmentNode | ConceptNode] = {
        **chunk_nodes,
        **assessments,
        **named,
    }
    links = (
        Link(
            source=nodes[edge.source].id,
            target=nodes[edge.target].id,
            type=edge.type,
            weight=edge.weight,
            provider=edge.provider,
        )
        for edge in edges
    )
    return GraphPatch(nodes=tuple(nodes.values()), edges=tuple(links))
