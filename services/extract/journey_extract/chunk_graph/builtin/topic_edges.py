"""Edges that follow from what passages define and use, and from what exercises ask."""

from collections import defaultdict
from collections.abc import Iterator

from journey_extract.chunk_graph.builtin.book_index import BookIndex, is_summary, link
from journey_extract.chunk_graph.builtin.similarity import cosine, coverage
from journey_extract.chunk_graph.schemas import EdgeType, Link
from journey_extract.chunk_graph.textbook import cues
from journey_extract.chunk_graph.textbook.book import BookPassage, Exercise
from journey_extract.chunk_graph.textbook.definitions import any_of

_MOST_PREREQUISITES = 2
_LEAST_RELIANCE = 0.35
# Cosines of word vectors.
_SAME_TOPIC = 0.2
_SUMMED_UP = 0.25
_SAME_MATTER = 0.5


def prerequisites(lookup: BookIndex, passage: BookPassage) -> Iterator[Link]:
    """From the passages that define the concepts on which this one leans most."""
    if is_summary(passage):
        return
    reliance: dict[int, list[float]] = defaultdict(list)
    for concept, times in passage.uses.items():
        defining = lookup.defined_in.get(concept)
        if defining and defining.position < passage.position and concept not in passage.defines:
            leaning = min(times + 1, 4) / 4
            sign = defining.defines[concept] * lookup.rarity(concept) * leaning
            reliance[defining.position].append(sign)
    ranked = []
    for position, signs in reliance.items():
        likeness = lookup.likeness(lookup.passages[position], passage)
        ranked.append((any_of([*sorted(signs)[-3:], likeness]), position))
    for weight, position in sorted(ranked, reverse=True)[:_MOST_PREREQUISITES]:
        if weight >= _LEAST_RELIANCE:
            yield link(lookup.passages[position].id, EdgeType.PREREQUISITE, passage.id, weight)


def elaborations(lookup: BookIndex, passage: BookPassage) -> Iterator[Link]:
    """From where its heading's subject was introduced, and from the passage that it carries on."""
    if is_summary(passage) or passage.position == 0 or cues.WORKED_EXAMPLE.match(passage.title):
        return
    heading = passage.chunk.heading
    before = lookup.passages[passage.position - 1]
    likeness = lookup.likeness(before, passage)
    if before.chunk.heading == heading or heading.startswith(f"{before.chunk.heading} > "):
        if likeness >= _SAME_TOPIC:
            yield link(before.id, EdgeType.ELABORATES, passage.id, 0.3 + likeness)
        if before.chunk.heading == heading:
            return
    for concept in lookup.book.matcher.concepts(passage.title):
        defining = lookup.defined_in.get(concept)
        if defining and defining.position < passage.position and passage.uses[concept] > 1:
            likeness = lookup.likeness(defining, passage)
            if likeness >= _SAME_TOPIC:
                yield link(defining.id, EdgeType.ELABORATES, passage.id, 0.3 + likeness)


def parallels(lookup: BookIndex, passage: BookPassage) -> Iterator[Link]:
    """From what a summary sums up, or from much the same matter in another part of the book."""
    sums_up = is_summary(passage)
    for likeness, other in lookup.nearest(passage)[: 2 if sums_up else 1]:
        repeats = likeness >= _SAME_MATTER and _same_subject(passage, other)
        if repeats or (sums_up and likeness >= _SUMMED_UP):
            yield link(other.id, EdgeType.PARALLEL, passage.id, 0.2 + likeness)


def _same_subject(passage: BookPassage, other: BookPassage) -> bool:
    """Sections written to one template share most of their words, but not their concepts."""
    if passage.position - other.position == 1:
        return False
    shared = (passage.uses & other.uses).total()
    return shared > 0.4 * (passage.uses | other.uses).total()


_MOST_PASSAGES = 2
_MOST_CONCEPTS = 3
_LEAST_FIT = 0.2
_NEARLY_AS_GOOD = 0.9
# An exercise is about what was just read: this many passages back, a match counts a sixth less.
_NEAR = 12


def tested(lookup: BookIndex, exercise: Exercise) -> Iterator[Link]:
    ranked = sorted(_fits(lookup, exercise), reverse=True)[:_MOST_PASSAGES]
    for fit, position in ranked:
        if fit >= max(_LEAST_FIT, _NEARLY_AS_GOOD * ranked[0][0]):
            yield link(exercise.id, EdgeType.TESTS, lookup.passages[position].id, fit)
    # Most options are wrong answers, so only the stem's concepts count.
    mentions = lookup.book.matcher.outermost(exercise.stem)
    named = dict.fromkeys(mention.concept for mention in mentions)
    concepts = sorted(filter(lookup.is_specific, named), key=lookup.rarity, reverse=True)
    for concept in concepts[:_MOST_CONCEPTS]:
        yield link(exercise.id, EdgeType.TESTS, concept, 0.3 + 0.5 * lookup.rarity(concept))


def _fits(lookup: BookIndex, exercise: Exercise) -> Iterator[tuple[float, int]]:
    index = lookup.index
    at = exercise.position
    with_options = index.vector(exercise.text)
    stem = index.vector(exercise.stem)
    found = {
        nearby
        for query in (with_options, stem)
        for _, nearby in index.nearest(query, at, range(at + 1))
    }
    for position in found:
        vector = index.vectors[position]
        covered = (coverage(stem, vector) + coverage(with_options, vector)) / 2
        fit = 0.6 * covered + 0.8 * cosine(with_options, vector)
        closeness = (2 + _NEAR / (_NEAR + at - position)) / 3
        # A summary repeats the words, but the explanation is elsewhere.
        yield fit * closeness * (0.75 if is_summary(lookup.passages[position]) else 1), position
