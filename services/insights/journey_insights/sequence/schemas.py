from typing import Literal
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.courses import NamedConcept
from journey_insights.sequence.timelines import Lesson


class PrerequisiteTimeline(NamedConcept):
    first: Lesson | None
    """Null if no course teaches it in this school year."""
    is_late: bool


class Timeline(NamedConcept):
    school_year: str | None
    teachings: list[Lesson]
    prerequisites: list[PrerequisiteTimeline]


class SequenceFault(Model):
    id: UUID
    kind: Literal["late_prerequisite", "unplanned_repeat"]
    concept: NamedConcept
    prerequisite: NamedConcept | None
    first: Lesson
    """Where the concept is first taught."""
    later: Lesson
    """The repeat, or where the prerequisite is first taught."""
