"""Puts a slice's nodes, its computed mentions and a provider's judgement together."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from journey_contracts.base import BUILTIN
from journey_contracts.documents import Chunk
from journey_extract.chunk_graph import schemas
from journey_extract.chunk_graph.schemas import EdgeType, Link
from journey_extract.chunk_graph.textbook.book import Book
from journey_extract.chunk_graph.textbook.dictionary import DictionaryEntry

MOST_EDGES_OF_A_TYPE = 8


@dataclass
class GraphJudgement:
    provider: str = BUILTIN
    difficulties: dict[str, int] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def assemble(
    book: Book, judgement: GraphJudgement, printed: Collection[str] = ()
) -> schemas.ChunkGraph:
    """`printed` holds the ids of the nodes that earlier slices have given."""
    chunks = [
        chunk_node(passage.id, passage.chunk, judgement.difficulties[passage.id])
        for passage in book.own
    ]
    assessments = [
        schemas.AssessmentNode(id=exercise.id, text=exercise.text, local_start=exercise.local_start)
        for exercise in book.exercises
    ]
    mentions = [
        mention(passage.id, concept) for passage in book.own for concept in passage.mentions
    ]
    named = dict.fromkeys(link.target for link in mentions)
    concepts = [_concept_node(book.entries[concept]) for concept in named if concept not in printed]
    nodes: tuple[schemas.Node, ...] = (*chunks, *assessments, *concepts)
    ends = {*printed, *(node.id for node in nodes)}
    judged = strongest(link for link in judgement.links if {link.source, link.target} <= ends)
    judged.sort(key=lambda link: list(EdgeType).index(link.type))
    return schemas.ChunkGraph(
        chunk_graph_patch=schemas.GraphPatch(nodes=nodes, edges=(*judged, *mentions)),
        provider=judgement.provider,
        warnings=tuple(judgement.warnings),
    )


def chunk_node(node_id: str, chunk: Chunk, difficulty: int) -> schemas.ChunkNode:
    return schemas.ChunkNode(**dict(chunk) | {"id": node_id}, difficulty=difficulty)


def mention(passage: str, concept: str) -> Link:
    return Link(source=passage, target=concept, type=EdgeType.MENTIONS, weight=1)


def _concept_node(entry: DictionaryEntry) -> schemas.ConceptNode:
    return schemas.ConceptNode(
        id=entry.concept_id,
        text=entry.term.primary,
        aliases=entry.term.aliases,
        definition=entry.definition,
    )


def strongest(links: Iterable[Link]) -> list[Link]:
    """Each edge once, and only the strongest few of each type out of a node."""
    by_ends: dict[tuple[EdgeType, frozenset[str]], Link] = {}
    leaving: Counter[tuple[EdgeType, str]] = Counter()
    for link in sorted(links, key=lambda link: -link.weight):
        key = (link.type, frozenset((link.source, link.target)))
        if key not in by_ends and leaving[link.type, link.source] < MOST_EDGES_OF_A_TYPE:
            by_ends[key] = link
            leaving[link.type, link.source] += 1
    return list(by_ends.values())
