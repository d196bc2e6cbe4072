"""Which of a course's concepts a student should be able to tell apart."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from enum import StrEnum
from uuid import UUID

from journey_contracts.concepts import ConceptType
from journey_contracts.usmle import Axis
from journey_extract.concept_structure.teaching_order import ConceptEdge, EdgeKind, FirstLesson
from journey_terminology.name_conflicts import opposites, shared_core

# Each is tied to the next few that are taught, so a large family costs no more than a small one.
_NEIGHBOURS = 3


class Kinship(StrEnum):
    COMMONLY_CONFUSED = "commonly_confused"
    DIFFERENTIAL = "differential"
    SAME_SYSTEM = "same_system"

    @property
    def source(self) -> str:
        return "contrasting names" if self is self.COMMONLY_CONFUSED else "USMLE content outline"


def related(lessons: Sequence[FirstLesson], group_of: Mapping[UUID, UUID]) -> list[ConceptEdge]:
    """A pair is tied once, for the closest reason."""

    def topic(lesson: FirstLesson) -> Hashable:
        return lesson.type is ConceptType.DISEASE and lesson.code(Axis.TOPIC)

    def system(lesson: FirstLesson) -> Hashable:
        code = lesson.type is not ConceptType.OTHER and lesson.code(Axis.SYSTEM)
        return code and (code, lesson.type, group_of[lesson.concept])

    alike = _neighbours(lessons, lambda lesson: shared_core(lesson.name))
    pairs = {
        Kinship.COMMONLY_CONFUSED: ((a, b) for a, b in alike if opposites(a.name, b.name)),
        Kinship.DIFFERENTIAL: _neighbours(lessons, topic),
        Kinship.SAME_SYSTEM: _neighbours(lessons, system),
    }
    edges: dict[tuple[UUID, UUID], ConceptEdge] = {}
    for kinship, found in pairs.items():
        for pair in found:
            start, end = sorted(lesson.concept for lesson in pair)
            edges.setdefault((start, end), ConceptEdge(EdgeKind.RELATED_TO, start, end, kinship))
    return list(edges.values())


def _neighbours(
    lessons: Sequence[FirstLesson], family_of: Callable[[FirstLesson], Hashable]
) -> Iterator[tuple[FirstLesson, FirstLesson]]:
    families: dict[Hashable, list[FirstLesson]] = defaultdict(list)
    for lesson in lessons:
        if family := family_of(lesson):
            yield from ((earlier, lesson) for earlier in families[family][-_NEIGHBOURS:])
            families[family].append(lesson)
