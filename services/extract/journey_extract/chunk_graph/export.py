"""A stored chunk graph in the form that the command prints."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.documents import Chunk
from journey_extract.chunk_graph import schemas
from journey_extract.chunk_graph.assembly import chunk_node
from journey_extract.chunk_graph.schemas import ConceptNode, Link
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
) -> schemas.GraphPatch:
    by_chunk = {passage.chunk: passage for passage in passages}
    chunk_nodes: dict[UUID, schemas.ChunkNode] = {}
    assessments: dict[UUID, schemas.AssessmentNode] = {}
    for chunk in chunks:
        passage = by_chunk[chunk.id]
        node_id = schemas.chunk_id(slug, local_start(chunk))
        chunk_nodes[chunk.id] = chunk_node(node_id, chunk, passage.difficulty)
        for exercise in passage.exercises:
            start = local_start(chunk) + exercise.offset
            node_id = schemas.assessment_id(slug, start, len(assessments))
            assessments[exercise.id] = schemas.AssessmentNode(
                id=node_id, text=exercise.text, local_start=start
            )
    edges = [edge for chunk in chunks for edge in resolver.edges(by_chunk[chunk.id])]
    named = {edge.target: concepts[edge.target] for edge in edges if edge.to_concept}
    nodes: dict[UUID, schemas.Node] = {**chunk_nodes, **assessments, **named}
    links = (
        Link(**dict(edge) | {"source": nodes[edge.source].id, "target": nodes[edge.target].id})
        for edge in edges
    )
    return schemas.GraphPatch(nodes=tuple(nodes.values()), edges=tuple(links))
