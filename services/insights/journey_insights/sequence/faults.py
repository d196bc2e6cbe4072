"""Prerequisites that are taught too late, and concepts that are repeated for no objective."""

from collections.abc import Iterator, Mapping, Sequence
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.courses import NamedConcept
from journey_insights.graph.store import SubConceptNode
from journey_insights.sequence.schemas import SequenceFault
from journey_insights.sequence.timelines import Lesson, is_late


def named(concept: SubConceptNode) -> NamedConcept:
    return NamedConcept(id=UUID(concept.id), name=concept.name)


def late_prerequisites(
    concept: SubConceptNode, known: Mapping[str, SubConceptNode], taught: Mapping[str, list[Lesson]]
) -> Iterator[SequenceFault]:
    lessons = taught[concept.id]
    for before in sorted(concept.prerequisites):
        if is_late(taught.get(before, ()), lessons):
            yield SequenceFault(
                id=derived_id(concept.id, before),
                kind="late_prerequisite",
                concept=named(concept),
                prerequisite=named(known[before]),
                first=lessons[0],
                later=taught[before][0],
            )


def unplanned_repeats(
    concept: SubConceptNode, lessons: Sequence[Lesson]
) -> Iterator[SequenceFault]:
    repeats = (lesson for lesson in reversed(lessons) if lesson.is_unplanned_repeat)
    for course, repeat in {lesson.course: lesson for lesson in repeats}.items():
        yield SequenceFault(
            id=derived_id(concept.id, course),
            kind="unplanned_repeat",
            concept=named(concept),
            prerequisite=None,
            first=lessons[0],
            later=repeat,
        )
