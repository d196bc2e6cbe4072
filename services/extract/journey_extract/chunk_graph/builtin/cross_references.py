"""Edges that the author signals: "as noted earlier", "see Section 4.2", "for example"."""

from collections.abc import Iterator

import regex

from journey_extract.chunk_graph.builtin.book_index import BookIndex, is_summary, link
from journey_extract.chunk_graph.builtin.similarity import coverage
from journey_extract.chunk_graph.schemas import EdgeType, Link
from journey_extract.chunk_graph.textbook import cues
from journey_extract.chunk_graph.textbook.book import BookPassage
from journey_text.sentences import sentences
from journey_text.words import words

_NUMBERED_TITLE = regex.compile(r"(?:\p{L}+ |§ ?)?(?P<number>\d+(?:\.\d+)*)[.:]? (?P<title>.+)")
_NAMED_PLACE = 0.85
_LEAST_COVERAGE = 0.45
_LEAST_LIKENESS = 0.12
_MOST_EXAMPLES = 2


class Signposts:
    def __init__(self, lookup: BookIndex) -> None:
        self._lookup = lookup
        # By number and by title, the passage that opens each section. A repeated one is no guide.
        self._openings: dict[str, BookPassage | None] = {}
        seen = set()
        for passage in lookup.passages:
            titles = tuple(passage.chunk.heading.split(" > "))
            for depth, title in enumerate(titles, start=1):
                if titles[:depth] not in seen:
                    seen.add(titles[:depth])
                    for key in _keys(title):
                        self._openings[key] = None if key in self._openings else passage

    def links(self, passage: BookPassage) -> Iterator[Link]:
        for sentence in sentences(passage.prose):
            yield from self._named_places(passage, sentence) or self._pointers(passage, sentence)
        yield from self._worked_example(passage)
        yield from list(self._illustrated_concepts(passage))[:_MOST_EXAMPLES]

    def _named_places(self, passage: BookPassage, sentence: str) -> list[Link]:
        keys = [found["number"] for found in cues.SECTION_NUMBER.finditer(sentence)]
        keys += [" ".join(words(found["title"])) for found in cues.SEE_TITLE.finditer(sentence)]
        links = []
        for place in filter(None, map(self._openings.get, keys)):
            if place.position < passage.position:
                links.append(link(place.id, EdgeType.REFER_BACK, passage.id, _NAMED_PLACE))
            elif place.position > passage.position:
                links.append(link(passage.id, EdgeType.HINT_FORWARD, place.id, _NAMED_PLACE))
        return links

    def _pointers(self, passage: BookPassage, sentence: str) -> Iterator[Link]:
        """With no place named, the sentence's own words have to find it."""
        at = passage.position
        looking_back = ((cues.BACK, EdgeType.REFER_BACK), (cues.REVISION, EdgeType.REVISION_OF))
        for cue, kind in looking_back:
            if cue.search(sentence):
                for weight, other in self._meant(cue.sub("", sentence), at, range(at)):
                    yield link(other.id, kind, passage.id, weight)
        if cues.FORWARD.search(sentence):
            later = range(at + 1, len(self._lookup.passages))
            for weight, other in self._meant(cues.FORWARD.sub("", sentence), at, later):
                if not (cues.NEXT_CHAPTER.search(sentence) and _same_chapter(passage, other)):
                    yield link(passage.id, EdgeType.HINT_FORWARD, other.id, weight)

    def _meant(self, sentence: str, at: int, within: range) -> Iterator[tuple[float, BookPassage]]:
        index = self._lookup.index
        vector = index.vector(sentence)
        for likeness, position in index.nearest(vector, at, within):
            other = self._lookup.passages[position]
            if is_summary(other):
                continue
            covered = coverage(vector, index.vectors[position])
            if covered >= _LEAST_COVERAGE and likeness >= _LEAST_LIKENESS:
                yield 0.2 + 0.6 * covered, other
            return

    def _worked_example(self, passage: BookPassage) -> Iterator[Link]:
        first, *others = passage.prose.split("\n")
        opens = cues.WORKED_EXAMPLE.match(passage.title) or cues.WORKED_EXAMPLE.match(first)
        if not (opens or any(map(cues.WORKED_EXAMPLE.match, others))):
            return
        for likeness, other in self._lookup.nearest(passage):
            # An example further down illustrates its own section.
            if opens or other.chunk.heading == passage.chunk.heading:
                if likeness >= _LEAST_LIKENESS:
                    yield link(passage.id, EdgeType.EXAMPLE_OF, other.id, 0.3 + likeness)
                return

    def _illustrated_concepts(self, passage: BookPassage) -> Iterator[Link]:
        """The concept after "an example of", or the one just defined before "For example"."""
        matcher = self._lookup.book.matcher
        before = ""
        for sentence in sentences(passage.prose):
            if cue := cues.EXAMPLE_OF.search(sentence):
                for concept, start, _ in matcher.outermost(sentence[cue.end() :]):
                    if start == 0 and self._lookup.is_specific(concept):
                        yield link(passage.id, EdgeType.EXAMPLE_OF, concept, 0.7)
            elif cues.FOR_EXAMPLE.match(sentence):
                defined = [named for named in matcher.concepts(before) if named in passage.defines]
                for concept in defined[:1]:
                    yield link(passage.id, EdgeType.EXAMPLE_OF, concept, 0.5)
            before = sentence


def _same_chapter(passage: BookPassage, other: BookPassage) -> bool:
    chapter = passage.chunk.heading.partition(" > ")[0]
    return bool(chapter) and chapter == other.chunk.heading.partition(" > ")[0]


def _keys(title: str) -> list[str]:
    if numbered := _NUMBERED_TITLE.fullmatch(title):
        return [numbered["number"], " ".join(words(numbered["title"]))]
    return [" ".join(words(title))]
