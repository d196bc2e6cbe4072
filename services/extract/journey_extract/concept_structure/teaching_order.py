"""A course's concepts, in the order in which it first teaches them."""

import re
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from more_itertools import unique_everseen

from journey_contracts.base import Model
from journey_contracts.concepts import ConceptType
from journey_contracts.documents import DocumentKind
from journey_contracts.usmle import Axis, UsmleTag

# A guess below this says too little about what belongs together.
_USABLE_TAG = 0.5


class FirstLesson(Model):
    """The passage in which one document first teaches one concept."""

    concept: UUID
    name: str
    aliases: tuple[str, ...] = ()
    type: ConceptType
    tags: tuple[UsmleTag, ...] = ()
    document: UUID
    document_title: str
    kind: DocumentKind
    uploaded_at: datetime
    position: int
    heading: str
    slide: int | None = None
    quote: str
    confidence: float
    definitions: tuple[str, ...] = ()
    """The document's sentences that define it."""
    statements: tuple[str, ...] = ()
    """All the document's sentences that teach it."""

    def code(self, axis: Axis) -> str | None:
        usable = (tag for tag in self.tags if tag.confidence >= _USABLE_TAG)
        return next((tag.code for tag in usable if tag.axis is axis), None)


class EdgeKind(StrEnum):
    HAS_SUBCONCEPT = "HAS_SUBCONCEPT"
    RELATED_TO = "RELATED_TO"
    PREREQUISITE_OF = "PREREQUISITE_OF"


class ConceptEdge(NamedTuple):
    """An edge into a concept, from a group or from another concept."""

    type: str
    start: UUID
    concept: UUID
    reason: str = ""
    confidence: float | None = None
    stated_by: UUID | None = None


def in_teaching_order(lessons: Sequence[FirstLesson]) -> list[FirstLesson]:
    """Each concept once. A syllabus names everything early, so it comes last."""
    documents = {lesson.document: lesson for lesson in lessons}
    uploaded = sorted(documents.values(), key=lambda lesson: (lesson.uploaded_at, lesson.document))
    # "Lecture 2" comes before "Lecture 10", whichever was uploaded first.
    numbered = iter(sorted(filter(_numbers, uploaded), key=_numbers))
    ordered = [next(numbered) if _numbers(lesson) else lesson for lesson in uploaded]
    ordered.sort(key=lambda lesson: lesson.kind is DocumentKind.SYLLABUS)
    rank = {lesson.document: at for at, lesson in enumerate(ordered)}

    def place(lesson: FirstLesson) -> tuple[int, int, str]:
        return rank[lesson.document], lesson.position, lesson.name

    return list(unique_everseen(sorted(lessons, key=place), lambda lesson: lesson.concept))


def _numbers(lesson: FirstLesson) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", lesson.document_title)]
