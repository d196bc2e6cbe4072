"""Edges that follow from what passages define, use and are headed by."""

from collections import defaultdict
from collections.abc import Iterator

from journey_extract.chunk_graph import cues
from journey_extract.chunk_graph.book import Passage
from journey_extract.chunk_graph.builtin.survey import Survey, is_summary, link
from journey_extract.chunk_graph.definitions import any_of
from journey_extract.chunk_graph.graph import EdgeType, Link

_MOST_PREREQUISITES = 2
_LEAST_RELIANCE = 0.35
# Cosines of word vectors.
_SAME_TOPIC = 0.2
_SUMMED_UP = 0.25
_SAME_MATTER = 0.5


def prerequisites(survey: Survey, passage: Passage) -> Iterator[Link]:
    """From the passages that define the concepts on which this one leans most."""
    if is_summary(passage):
        return
    reliance: dict[int, list[float]] = defaultdict(list)
    for concept, times in passage.uses.items():
        home = survey.homes.get(concept)
        if home and home.position < passage.position and concept not in passage.defines:
            leaning = min(times + 1, 4) / 4
            reliance[home.position].append(home.defines[concept] * survey.rarity(concept) * leaning)
    ranked = []
    for position, signs in reliance.items():
        likeness = survey.likeness(survey.passages[position], passage)
        ranked.append((any_of([*sorted(signs)[-3:], likeness]), position))
    for weight, position in sorted(ranked, reverse=True)[:_MOST_PREREQUISITES]:
        if weight >= _LEAST_RELIANCE:
            yield link(survey.passages[position].id, EdgeType.PREREQUISITE, passage.id, weight)


def elaborations(survey: Survey, passage: Passage) -> Iterator[Link]:
    """From where its heading's subject was introduced, and from the passage that it carries on."""
    if is_summary(passage) or passage.position == 0 or cues.WORKED_EXAMPLE.match(passage.title):
        return
    heading = passage.chunk.heading
    before = survey.passages[passage.position - 1]
    likeness = survey.likeness(before, passage)
    if before.chunk.heading == heading or heading.startswith(f"{before.chunk.heading} > "):
        if likeness >= _SAME_TOPIC:
            yield link(before.id, EdgeType.ELABORATES, passage.id, 0.3 + likeness)
        if before.chunk.heading == heading:
            return
    for concept in survey.book.matcher.concepts(passage.title):
        home = survey.homes.get(concept)
        if home and home.position < passage.position and passage.uses[concept] > 1:
            likeness = survey.likeness(home, passage)
            if likeness >= _SAME_TOPIC:
                yield link(home.id, EdgeType.ELABORATES, passage.id, 0.3 + likeness)


def parallels(survey: Survey, passage: Passage) -> Iterator[Link]:
    """From what a summary sums up, or from much the same matter in another part of the book."""
    if is_summary(passage):
        alike = [each for each in survey.nearest(passage)[:2] if each[0] >= _SUMMED_UP]
    else:
        alike = [
            (likeness, other)
            for likeness, other in survey.nearest(passage)[:1]
            if likeness >= _SAME_MATTER and _same_subject(passage, other)
        ]
    for likeness, other in alike:
        yield link(other.id, EdgeType.PARALLEL, passage.id, 0.2 + likeness)


def _same_subject(passage: Passage, other: Passage) -> bool:
    """Sections written to one template share most of their words, but not their concepts."""
    if passage.position - other.position == 1:
        return False
    shared = (passage.uses & other.uses).total()
    return shared > 0.4 * (passage.uses | other.uses).total()
