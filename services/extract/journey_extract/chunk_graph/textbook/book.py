"""A slice of a textbook, with all that code alone can tell about it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from journey_contracts.documents import Chunk
from journey_contracts.token_count import count_tokens
from journey_extract.chunk_graph.schemas import assessment_id, chunk_id
from journey_extract.chunk_graph.textbook import cues
from journey_extract.chunk_graph.textbook.definitions import DefinitionScorer
from journey_extract.chunk_graph.textbook.dictionary import Dictionary
from journey_extract.chunk_graph.textbook.exercises import find_exercises
from journey_extract.chunk_graph.textbook.lines import PassageLine, lines_of
from journey_text.sentences import sentences


class Slice(NamedTuple):
    slug: str
    token_start: int
    chunks: Sequence[Chunk]


@dataclass(frozen=True)
class BookPassage:
    id: str
    position: int
    """In reading order, counting the passages of earlier slices."""
    chunk: Chunk
    mentions: Sequence[str]
    prose: str
    """Its text without exercises, objectives and references."""
    uses: Counter[str]
    """How often its prose names each concept."""
    defines: dict[str, float]
    """How sure it is that its prose defines each of them."""
    title: str
    """Its own heading. The prose after a list of objectives belongs to the heading above."""


@dataclass(frozen=True)
class Exercise:
    id: str
    position: int
    """That of the passage where it starts."""
    local_start: int
    text: str
    stem: str
    """Its text without options."""


class Book:
    def __init__(self, part: Slice, dictionary: Dictionary, earlier: Sequence[Slice] = ()) -> None:
        self.entries = {entry.concept_id: entry for entry in dictionary.concepts}
        self.matcher = dictionary.matcher()
        self._definitions = DefinitionScorer(self.entries, self.matcher)
        self.passages: list[BookPassage] = []
        for before in earlier:
            self._read(before)
        self.first = len(self.passages)
        self.exercises = self._read(part)

    @property
    def own(self) -> list[BookPassage]:
        """The passages of this slice."""
        return self.passages[self.first :]

    def _read(self, part: Slice) -> list[Exercise]:
        lines = lines_of(part.chunks)
        found = list(find_exercises(part.chunks, lines))
        exercises = list(_exercises(part, found, len(self.passages)))
        in_exercises = {line for exercise in found for line in exercise}
        prose = defaultdict(list)
        for line in _prose(part.chunks, lines):
            if line not in in_exercises:
                prose[line.passage].append(line.text)
        for at, chunk in enumerate(part.chunks):
            self.passages.append(self._passage(part, chunk, "\n".join(prose[at])))
        return exercises

    def _passage(self, part: Slice, chunk: Chunk, prose: str) -> BookPassage:
        mentions = self.matcher.outermost(prose)
        titles = [title for title in chunk.heading.split(" > ") if not cues.OBJECTIVES.match(title)]
        title = titles[-1] if titles else ""
        return BookPassage(
            id=chunk_id(part.slug, part.token_start + local_start(chunk)),
            position=len(self.passages),
            chunk=chunk,
            mentions=self.matcher.concepts(chunk.text),
            prose=prose,
            uses=Counter(mention.concept for mention in mentions),
            defines=self._definitions.found_in(prose, mentions, title, chunk.emphasis),
            title=title,
        )


def local_start(chunk: Chunk) -> int:
    if chunk.local_start is None:
        raise ValueError("Only a textbook's passages have a place in a chunk graph.")
    return chunk.local_start


def _exercises(
    part: Slice, found: Sequence[Sequence[PassageLine]], first: int
) -> Iterator[Exercise]:
    for index, lines in enumerate(found):
        chunk = part.chunks[lines[0].passage]
        start = local_start(chunk) + count_tokens(chunk.text[: lines[0].start])
        stem = [lines[0], *(line for line in lines[1:] if not line.is_lettered)]
        yield Exercise(
            id=assessment_id(part.slug, part.token_start + start, index),
            position=first + lines[0].passage,
            local_start=start,
            text="\n".join(line.text for line in lines),
            stem="\n".join(line.text for line in stem),
        )


def _prose(chunks: Sequence[Chunk], lines: Sequence[PassageLine]) -> Iterator[PassageLine]:
    """Objectives and references name many things and explain none."""
    heading = None
    in_objectives = False
    in_references = False
    for line in lines:
        if chunks[line.passage].heading != heading:
            heading = chunks[line.passage].heading
            titles = heading.split(" > ")
            in_objectives = bool(cues.OBJECTIVES.match(titles[-1]))
            in_references = any(cues.REFERENCES.match(title) for title in titles)
        in_references = in_references or bool(cues.REFERENCES.match(line.text))
        if cues.OBJECTIVES.match(line.text):
            in_objectives = True
        elif in_objectives and len(sentences(line.text)) > 1:
            in_objectives = False
        if not (in_objectives or in_references or _heads_exercises(line.text)):
            yield line


def _heads_exercises(text: str) -> bool:
    titles = (cues.EXERCISE_HEADING, cues.EXERCISE_BOX, cues.TRUE_OR_FALSE)
    return any(title.match(text) for title in titles)
