"""What the built-in rules look up about a whole book."""

import math
from collections import Counter

from journey_extract.chunk_graph.builtin.similarity import WordIndex, cosine
from journey_extract.chunk_graph.schemas import EdgeType, Link
from journey_extract.chunk_graph.textbook import cues
from journey_extract.chunk_graph.textbook.book import Book, BookPassage

# No rule here understands the text, so none claims certainty.
_HIGHEST_WEIGHT = 0.9
_FEW_PASSAGES = 8


class BookIndex:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.passages = book.passages
        self.index = WordIndex(book.passages)
        self._users = Counter(concept for passage in book.passages for concept in passage.uses)
        self.defined_in = self._defining_passages()

    def _defining_passages(self) -> dict[str, BookPassage]:
        """For each concept, the first passage that defines it about as well as any does."""
        best: dict[str, float] = {}
        defined_in = {}
        for passage in self.passages:
            for concept, sureness in passage.defines.items():
                if not is_summary(passage) and sureness > best.get(concept, 0) + 0.15:
                    best[concept] = sureness
                    defined_in[concept] = passage
        return defined_in

    def rarity(self, concept: str) -> float:
        """From near 0 for a concept that every passage of a long book uses, to 1."""
        size = len(self.passages)
        return math.log(1 + size / max(self._users[concept] - 1, 1)) / math.log(1 + size)

    def is_specific(self, concept: str) -> bool:
        """False of the whole book's subject, such as the heart in a chapter on the heart."""
        return self._users[concept] <= max(_FEW_PASSAGES, len(self.passages) // 5)

    def likeness(self, passage: BookPassage, other: BookPassage) -> float:
        return cosine(self.index.vectors[passage.position], self.index.vectors[other.position])

    def nearest(self, passage: BookPassage) -> list[tuple[float, BookPassage]]:
        """The earlier passages that are most like it."""
        at = passage.position
        found = self.index.nearest(self.index.vectors[at], at, range(at))
        return [(likeness, self.passages[position]) for likeness, position in found]


def is_summary(passage: BookPassage) -> bool:
    return bool(cues.SUMMARY.search(passage.title) or cues.SUMMARY.match(passage.prose))


def link(source: str, kind: EdgeType, target: str, weight: float) -> Link:
    weight = round(min(weight, _HIGHEST_WEIGHT), 2)
    return Link(source=source, type=kind, target=target, weight=weight)
