"""Puts a slice's nodes, its computed mentions and a provider's judgement together."""

from collections.abc import Collection, Iterable

from journey_extract.chunk_graph.book import Book, local_start
from journey_extract.chunk_graph.dictionary import Entry
from journey_extract.chunk_graph.graph import (
    AssessmentNode,
    ChunkGraph,
    ChunkNode,
    ConceptNode,
    EdgeType,
    GraphPatch,
    Link,
    Node,
)
from journey_extract.chunk_graph.judgement import Judgement, strongest


def assemble(book: Book, judgement: Judgement, printed: Collection[str] = ()) -> ChunkGraph:
    """`printed` holds the ids of the nodes that earlier slices have given."""
    chunks = [
        ChunkNode(
            id=passage.id,
            text=passage.chunk.text,
            heading=passage.chunk.heading,
            local_start=local_start(passage.chunk),
            difficulty=judgement.difficulties[passage.id],
        )
        for passage in book.own
    ]
    assessments = [
        AssessmentNode(id=each.id, text=each.text, local_start=each.local_start)
        for each in book.exercises
    ]
    mentions = [mention(passage.id, each) for passage in book.own for each in passage.mentions]
    named = dict.fromkeys(link.target for link in mentions)
    concepts = [_concept_node(book.entries[each]) for each in named if each not in printed]
    nodes: tuple[Node, ...] = (*chunks, *assessments, *concepts)
    ends = {*printed, *(node.id for node in nodes)}
    judged = strongest(link for link in judgement.links if {link.source, link.target} <= ends)
    return ChunkGraph(
        chunk_graph_patch=GraphPatch(nodes=nodes, edges=(*_by_type(judged), *mentions)),
        provider=judgement.provider,
        warnings=tuple(judgement.warnings),
    )


def mention(passage: str, concept: str) -> Link:
    return Link(source=passage, target=concept, type=EdgeType.MENTIONS, weight=1)


def _concept_node(entry: Entry) -> ConceptNode:
    return ConceptNode(
        id=entry.concept_id,
        text=entry.term.primary,
        aliases=entry.term.aliases,
        definition=entry.definition,
    )


def _by_type(links: Iterable[Link]) -> list[Link]:
    return sorted(links, key=lambda link: list(EdgeType).index(link.type))
