"""A concept is a prerequisite of one that is taught later and is explained by naming it."""

from collections.abc import Iterator, Mapping, Sequence
from uuid import UUID

import rustworkx

from journey_extract.concept_structure.teaching_order import ConceptEdge, EdgeKind, FirstLesson
from journey_terminology.names import fold, is_abbreviation
from journey_text.mentions import longest_mentions

_MOST = 5
_MOST_SPACES = 7
_DENIALS = ("non", "not", "unlike")


def implied(lessons: Sequence[FirstLesson]) -> list[ConceptEdge]:
    """Takes them in teaching order."""
    known: dict[str, FirstLesson] = {}
    edges = []
    for lesson in lessons:
        named = {
            earlier.concept: earlier
            for text in (lesson.name, lesson.quote)
            for earlier in _named_in(text, known)
            # Two that share a sentence are taught together.
            if earlier.quote != lesson.quote
        }
        edges += [
            ConceptEdge(
                EdgeKind.PREREQUISITE_OF,
                earlier.concept,
                lesson.concept,
                confidence=min(earlier.confidence, lesson.confidence),
            )
            for earlier in list(named.values())[:_MOST]
        ]
        for name in (lesson.name, *lesson.aliases):
            if not is_abbreviation(name):
                known.setdefault(fold(name), lesson)
    return edges


def _named_in(text: str, known: Mapping[str, FirstLesson]) -> Iterator[FirstLesson]:
    words = fold(text).split()
    for mention in longest_mentions(words, known.get, lambda name: name.count(" ") < _MOST_SPACES):
        if mention.start == 0 or words[mention.start - 1] not in _DENIALS:
            yield mention.concept


def without_cycles(candidates: Sequence[ConceptEdge]) -> list[ConceptEdge]:
    """Takes them strongest first, and leaves out each that would close a cycle of those before."""
    graph, nodes = _graph(candidates)
    components = rustworkx.strongly_connected_components(graph)
    component_of = {node: number for number, members in enumerate(components) for node in members}
    # Only an edge within a strongly connected component can be on a cycle, so no other is searched.
    graph.clear_edges()
    acyclic = []
    for edge in candidates:
        start = nodes[edge.start]
        end = nodes[edge.concept]
        if component_of[start] == component_of[end]:
            if start == end or rustworkx.has_path(graph, end, start):
                continue
            graph.add_edge(start, end, None)
        acyclic.append(edge)
    return acyclic


def cycle_closed_by(start: UUID, concept: UUID, others: Sequence[ConceptEdge]) -> list[UUID]:
    """From the concept round to `start`, or empty."""
    if start == concept:
        return [start]
    graph, nodes = _graph([*others, ConceptEdge(EdgeKind.PREREQUISITE_OF, start, concept)])
    paths = rustworkx.dijkstra_shortest_paths(graph, nodes[concept], nodes[start])
    return [graph[node] for path in paths.values() for node in path]


def _graph(
    edges: Sequence[ConceptEdge],
) -> "tuple[rustworkx.PyDiGraph[UUID, None], dict[UUID, int]]":
    graph: rustworkx.PyDiGraph[UUID, None] = rustworkx.PyDiGraph()
    concepts = dict.fromkeys(concept for edge in edges for concept in (edge.start, edge.concept))
    nodes = {concept: graph.add_node(concept) for concept in concepts}
    graph.add_edges_from_no_data([(nodes[edge.start], nodes[edge.concept]) for edge in edges])
    return graph, nodes
