"""A concept is a prerequisite of one that is taught later and is explained by naming it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from uuid import UUID

import networkx as nx

from journey_extract.structure.lessons import Lesson, Tie, TieType
from journey_terminology.names import fold, is_abbreviation
from journey_text.mentions import longest_mentions

_MOST = 5
_MOST_SPACES = 7
_DENIALS = ("non", "not", "unlike")


def implied(lessons: Sequence[Lesson]) -> list[Tie]:
    """Takes them in teaching order."""
    known: dict[str, Lesson] = {}
    ties = []
    for lesson in lessons:
        named = {
            each.concept: each
            for text in (lesson.name, lesson.quote)
            for each in _named_in(text, known)
            # Two that share a sentence are taught together.
            if each.quote != lesson.quote
        }
        ties += [
            Tie(
                TieType.PREREQUISITE_OF,
                each.concept,
                lesson.concept,
                confidence=min(each.confidence, lesson.confidence),
            )
            for each in list(named.values())[:_MOST]
        ]
        for name in (lesson.name, *lesson.aliases):
            if not is_abbreviation(name):
                known.setdefault(fold(name), lesson)
    return ties


def _named_in(text: str, known: Mapping[str, Lesson]) -> Iterator[Lesson]:
    words = fold(text).split()
    for mention in longest_mentions(words, known.get, lambda name: name.count(" ") < _MOST_SPACES):
        if mention.start == 0 or words[mention.start - 1] not in _DENIALS:
            yield mention.concept


def without_cycles(candidates: Sequence[Tie]) -> list[Tie]:
    """Takes them strongest first, and leaves out each that would close a cycle of those before."""
    parts = nx.strongly_connected_components(_graph(candidates))
    part_of = {concept: at for at, part in enumerate(parts) for concept in part}
    # Only an edge within a strongly connected part can be on a cycle, so only those are searched.
    knots: nx.DiGraph[UUID] = nx.DiGraph()
    knots.add_nodes_from(part_of)
    kept = []
    for tie in candidates:
        if part_of[tie.start] == part_of[tie.concept]:
            if nx.has_path(knots, tie.concept, tie.start):
                continue
            knots.add_edge(tie.start, tie.concept)
        kept.append(tie)
    return kept


def cycle_closed_by(start: UUID, concept: UUID, others: Iterable[Tie]) -> list[UUID]:
    """From the concept round to `start`, or empty."""
    graph = _graph(others)
    graph.add_nodes_from((start, concept))
    try:
        return list(nx.shortest_path(graph, concept, start))
    except nx.NetworkXNoPath:
        return []


def _graph(ties: Iterable[Tie]) -> "nx.DiGraph[UUID]":
    return nx.DiGraph((tie.start, tie.concept) for tie in ties)
