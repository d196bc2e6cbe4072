"""A concept is a prerequisite of a later one that is named after it, or defined in its terms."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from uuid import UUID

import rustworkx

from journey_contracts.concepts import ConceptType
from journey_extract.concept_structure.teaching_order import ConceptEdge, EdgeKind, FirstLesson
from journey_terminology.names import fold, is_abbreviation
from journey_text.definition_cues import COPULA
from journey_text.mentions import longest_mentions

_MOST = 3
_MOST_SPACES = 7
_LONGEST_SUBJECT = 10
_DENIALS = ("non", "not", "unlike")
# Medicine goes from structure to function, then to disease, and then to treatment. The pancreas
# may be defined by its insulin, but nobody has to learn insulin first.
_STRUCTURE, _FUNCTION, _DISEASE, _TREATMENT = range(4)
_STAGES = {
    ConceptType.ANATOMY: _STRUCTURE,
    ConceptType.CELLULAR_COMPONENT: _STRUCTURE,
    ConceptType.DISEASE: _DISEASE,
    ConceptType.CLINICAL_FINDING: _DISEASE,
    ConceptType.SIDE_EFFECT: _DISEASE,
    ConceptType.PROCEDURE: _TREATMENT,
    ConceptType.SKILL: _TREATMENT,
}


def implied(lessons: Sequence[FirstLesson]) -> list[ConceptEdge]:
    """Takes them in teaching order."""
    known: dict[str, FirstLesson] = {}
    edges = []
    for lesson in lessons:
        needed = {earlier.concept: earlier for earlier in _needed_by(lesson, known)}
        edges += [
            ConceptEdge(
                EdgeKind.PREREQUISITE_OF,
                earlier.concept,
                lesson.concept,
                confidence=min(earlier.confidence, lesson.confidence),
            )
            for earlier in list(needed.values())[:_MOST]
        ]
        for name in _names(lesson):
            known.setdefault(name, lesson)
    return edges


def _needed_by(lesson: FirstLesson, known: Mapping[str, FirstLesson]) -> Iterator[FirstLesson]:
    """That one sentence names both shows only that they have to do with each other."""
    yield from _named_in(lesson.name, known)
    own_names = _names(lesson)
    for definition in sorted(lesson.definitions):
        for earlier in _named_in(_meaning_in(definition, own_names), known):
            is_mutual = any(any(_named_in(text, own_names)) for text in earlier.statements)
            if not is_mutual and _stage(earlier) <= _stage(lesson):
                yield earlier


def _meaning_in(definition: str, names: Mapping[str, FirstLesson]) -> str:
    """What follows "X is a". Empty if the sentence has another subject, or another form."""
    for gap in islice(re.finditer(r"\s", definition), _LONGEST_SUBJECT):
        if found := COPULA.match(definition, gap.end()):
            is_subject = any(_named_in(definition[: gap.start()], names))
            return found["phrase"] if is_subject and found["bare"] != "is" else ""
    return ""


def _names(lesson: FirstLesson) -> dict[str, FirstLesson]:
    names = (lesson.name, *lesson.aliases)
    return {fold(name): lesson for name in names if not is_abbreviation(name)}


def _stage(lesson: FirstLesson) -> int:
    """The vocabulary calls hormones drugs, so a drug stands with them."""
    return _STAGES.get(lesson.type, _FUNCTION)


def _named_in(text: str, known: Mapping[str, FirstLesson]) -> Iterator[FirstLesson]:
    words = fold(text).split()
    for mention in longest_mentions(words, known.get, lambda name: name.count(" ") < _MOST_SPACES):
        is_denied = mention.start > 0 and words[mention.start - 1] in _DENIALS
        if not is_denied and words[mention.end : mention.end + 1] != ["like"]:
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
