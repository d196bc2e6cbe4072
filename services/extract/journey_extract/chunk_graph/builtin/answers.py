"""The passages and concepts that an exercise tests."""

from collections.abc import Iterator

from journey_extract.chunk_graph.book import Exercise
from journey_extract.chunk_graph.builtin.similarity import cosine, coverage
from journey_extract.chunk_graph.builtin.survey import Survey, is_summary, link
from journey_extract.chunk_graph.graph import EdgeType, Link

_MOST_PASSAGES = 2
_MOST_CONCEPTS = 3
_LEAST_FIT = 0.2
_NEARLY_AS_GOOD = 0.9
# An exercise is about what was just read: this many passages back, a match counts a sixth less.
_NEAR = 12


def tested(survey: Survey, exercise: Exercise) -> Iterator[Link]:
    ranked = sorted(_fits(survey, exercise), reverse=True)[:_MOST_PASSAGES]
    for fit, position in ranked:
        if fit >= max(_LEAST_FIT, _NEARLY_AS_GOOD * ranked[0][0]):
            yield link(exercise.id, EdgeType.TESTS, survey.passages[position].id, fit)
    # Most options are wrong answers, so only the stem's concepts count.
    named = dict.fromkeys(each.concept for each in survey.book.matcher.outermost(exercise.stem))
    concepts = sorted(filter(survey.is_specific, named), key=survey.rarity, reverse=True)
    for concept in concepts[:_MOST_CONCEPTS]:
        yield link(exercise.id, EdgeType.TESTS, concept, 0.3 + 0.5 * survey.rarity(concept))


def _fits(survey: Survey, exercise: Exercise) -> Iterator[tuple[float, int]]:
    index, at = survey.index, exercise.position
    whole, stem = index.vector(exercise.text), index.vector(exercise.stem)
    found = {each for asked in (whole, stem) for _, each in index.nearest(asked, at, range(at + 1))}
    for position in found:
        vector = index.vectors[position]
        covered = (coverage(stem, vector) + coverage(whole, vector)) / 2
        fit = 0.6 * covered + 0.8 * cosine(whole, vector)
        closeness = (2 + _NEAR / (_NEAR + at - position)) / 3
        # A summary repeats the words, but the explanation is elsewhere.
        yield fit * closeness * (0.75 if is_summary(survey.passages[position]) else 1), position
