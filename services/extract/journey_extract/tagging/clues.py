"""What a concept's tags are judged from."""

from collections.abc import Sequence

from journey_contracts.usmle import Axis, UsmleTag
from journey_extract.reading.proposal import Proposal
from journey_terminology.usmle.tagger import Clue
from journey_terminology.usmle.topics import topic_of
from journey_terminology.vocabulary_store import Term

_NAMES_OF_A_LECTURE = 40


def lecture_summary(title: str, proposals: Sequence[Proposal]) -> str:
    """Its title and its surest concepts, as a file's name alone may say nothing."""
    ranked = sorted(proposals, key=lambda proposal: (-proposal.confidence, proposal.name))
    names = list(dict.fromkeys(proposal.name for proposal in ranked))
    return f"{title}: {', '.join(names[:_NAMES_OF_A_LECTURE])}"


def concept_clues(name: str, passage: str, lecture: str, course: str) -> list[Clue]:
    """A lecture keeps to one system more than to one discipline."""
    return [
        Clue(name, system=1, discipline=2),
        Clue(passage, system=1, discipline=1),
        Clue(lecture, system=1.5, discipline=0.7),
        Clue(course, system=0.5, discipline=0.5),
    ]


def completed(
    tags: Sequence[UsmleTag], found: Sequence[UsmleTag], term: Term | None
) -> tuple[UsmleTag, ...]:
    """`found` fills only the axes that have no tag. A system that it gives may bring a topic."""
    by_axis = {tag.axis: tag for tag in (*found, *tags)}
    system = by_axis.get(Axis.SYSTEM)
    if term and system and system in found and (topic := topic_of(term, system.code)):
        of_term = system.model_copy(update={"axis": Axis.TOPIC, "code": topic})
        by_axis.setdefault(Axis.TOPIC, of_term)
    return tuple(by_axis.values())
