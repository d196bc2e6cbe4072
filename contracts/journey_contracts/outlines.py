"""What a course sets out to teach: its ILOs, its objectives and its concepts."""

from uuid import UUID

from journey_contracts.base import BatchedStateEvent, Model, StateEvent
from journey_contracts.courses import Ilo, NamedConcept, Objective


class AliasedConcept(NamedConcept):
    aliases: tuple[str, ...] = ()


class UnapprovedObjective(Model):
    """One that is only proposed, or was rejected."""

    id: UUID
    code: str | None
    text: str


class OutlineChanged(BatchedStateEvent):
    """The ILOs and objectives of one offering. Those of an undone rollover become empty."""

    event_type = "journey.outline.changed.v1"
    keyed_by = "offering"
    senders = ("curriculum",)
    read_your_writes = True

    course: UUID
    offering: UUID
    ilos: tuple[Ilo, ...] = ()
    """In the order of their codes."""
    objectives: tuple[Objective, ...] = ()
    """In the order of teaching."""
    unapproved: tuple[UnapprovedObjective, ...] = ()


class CourseConceptChanged(StateEvent):
    """One concept's place in one course. Both flags are false once it has left the course.

    It comes from extract, so that a confirmation counts while curriculum is down.
    """

    event_type = "journey.course-concept.changed.v1"
    senders = ("extract",)
    read_your_writes = True

    course: UUID
    concept: UUID
    name: str
    aliases: tuple[str, ...] = ()
    is_taught: bool
    """A passage outside the syllabus teaches it, confirmed or not."""
    is_confirmed: bool
    """A person has confirmed one of its passages."""
    is_only_in_syllabus: bool = False
    """All its confirmed passages are in a syllabus."""
    first_title: str = ""
    """The alphabetically first title of the documents with a confirmed passage."""
    first_position: int = 0
    """The lowest position of a confirmed passage in its document."""

    @property
    def key(self) -> str:
        return f"{self.course}/{self.concept}"
