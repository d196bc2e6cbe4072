"""A chunk graph as the service keeps it: by ids that outlive an edit, a merge or a split."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from uuid import UUID

from journey_contracts.base import Model, derived_id
from journey_extract.chunk_graph.assembly import mention
from journey_extract.chunk_graph.schemas import ChunkGraph, ChunkNode, EdgeType
from journey_extract.chunk_graph.textbook.book import Book, local_start
from journey_extract.chunk_graph.textbook.dictionary import (
    Dictionary,
    DictionaryEntry,
    DictionaryTerm,
    is_findable,
)
from journey_extract.concepts.links import PassageLink, group_links


class StoredExercise(Model):
    id: UUID
    offset: int
    """In tokens from the start of its passage."""
    text: str


class StoredEdge(Model):
    source: UUID
    type: EdgeType
    target: UUID
    to_concept: bool
    weight: float
    provider: str


class StoredPassage(Model):
    chunk: UUID
    difficulty: int
    exercises: tuple[StoredExercise, ...]
    edges: tuple[StoredEdge, ...]

    @property
    def named(self) -> list[UUID]:
        return sorted({edge.target for edge in self.edges if edge.to_concept})


class ConceptResolver:
    """The concept of the register that each of a document's names stands for now."""

    def __init__(self, links: Iterable[PassageLink], threshold: float) -> None:
        standing = [link for link in links if link.stands(threshold)]
        self._in_chunk = {(link.chunk, link.proposed): link.concept for link in standing}
        self._elsewhere = {
            named: together[0].concept
            for named, together in group_links(standing, lambda link: link.proposed).items()
        }

    def edges(self, passage: StoredPassage) -> list[StoredEdge]:
        """Without those to a concept that is no longer taught, or that a merge has doubled."""
        edges: dict[tuple[UUID, EdgeType, UUID], StoredEdge] = {}
        for edge in sorted(passage.edges, key=lambda edge: -edge.weight):
            target = self._concept(edge.target, passage.chunk) if edge.to_concept else edge.target
            if target is not None:
                moved = edge.model_copy(update={"target": target})
                edges.setdefault((edge.source, edge.type, target), moved)
        return list(edges.values())

    def _concept(self, named: UUID, chunk: UUID) -> UUID | None:
        return self._in_chunk.get((chunk, named)) or self._elsewhere.get(named)


def dictionaries(links: Iterable[PassageLink], threshold: float) -> tuple[Dictionary, Dictionary]:
    """The concepts that a document teaches, and those that wait for a person to say so.

    They are in the document's own words and take no notice of verdicts, so no decision changes a
    prompt or a match. `ConceptResolver` applies the decisions.
    """
    taught: list[DictionaryEntry] = []
    doubtful: list[DictionaryEntry] = []
    for named, together in group_links(links, lambda link: link.proposed).items():
        if names := names_in(together):
            term = DictionaryTerm(primary=names[0], aliases=tuple(names[1:]))
            entry = DictionaryEntry(concept_id=str(named), term=term, definition=together[0].quote)
            is_explained = any(link.reader_confidence >= threshold for link in together)
            (taught if is_explained else doubtful).append(entry)
    return Dictionary(concepts=tuple(taught)), Dictionary(concepts=tuple(doubtful))


def names_in(links: Sequence[PassageLink]) -> list[str]:
    names = dict.fromkeys(name for link in links for name in (link.name, *link.aliases))
    return [name for name in names if is_findable(name)]


def stored_passages(book: Book, graph: ChunkGraph, doubtful: Dictionary) -> list[StoredPassage]:
    matcher = doubtful.matcher()
    waiting = [
        mention(passage.id, concept)
        for passage in book.own
        for concept in matcher.concepts(passage.chunk.text)
    ]
    ids = {passage.id: passage.chunk.id for passage in book.own}
    holders = dict(ids)
    exercises = defaultdict(list)
    for exercise in book.exercises:
        chunk = book.passages[exercise.position].chunk
        offset = exercise.local_start - local_start(chunk)
        stored = StoredExercise(id=derived_id(chunk.id, offset), offset=offset, text=exercise.text)
        exercises[chunk.id].append(stored)
        ids[exercise.id] = stored.id
        holders[exercise.id] = chunk.id
    edges = defaultdict(list)
    for link in (*graph.chunk_graph_patch.edges, *waiting):
        edges[holders[link.source]].append(
            StoredEdge(
                source=ids[link.source],
                type=link.type,
                target=ids.get(link.target) or UUID(link.target),
                to_concept=link.target not in ids,
                weight=link.weight,
                provider=link.provider,
            )
        )
    return [
        StoredPassage(
            chunk=ids[node.id],
            difficulty=node.difficulty,
            exercises=tuple(exercises[ids[node.id]]),
            edges=tuple(edges[ids[node.id]]),
        )
        for node in graph.chunk_graph_patch.nodes
        if isinstance(node, ChunkNode)
    ]
