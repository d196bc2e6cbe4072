from uuid import UUID

from pydantic import AwareDatetime

from journey_contracts.base import Model
from journey_contracts.courses import Course, NamedConcept, OfferedTerm
from journey_contracts.term_records import RecordCause
from journey_curriculum.plans import records
from journey_curriculum.teaching.schemas import PassageLink, PlacedChunk


class OfferingState(Model):
    """An offering, with its record if it has one."""

    id: UUID
    course: UUID
    number: int
    term: UUID | None
    is_current: bool
    was_running: bool
    """Whether it was in this term before the term's school year was over."""
    recorded_at: AwareDatetime | None = None
    cause: RecordCause | None = None
    in_force: bool = False


class RecordedPlan(Model):
    course: records.CourseRecord
    sections: tuple[records.CourseSection, ...]
    ilos: tuple[records.IloRecord, ...]
    sessions: tuple[records.ClassSession, ...]
    slos: tuple[records.Slo, ...]


class RecordedPassage(PlacedChunk):
    title: str
    """Its document's."""
    kind: str
    position: int


class RecordedTeaching(Model):
    passages: tuple[RecordedPassage, ...]
    """In reading order."""
    links: tuple[PassageLink, ...]
    """By concept, the confirmed ones first."""
    concepts: dict[UUID, str]
    """The names of those that a passage teaches or an objective is addressed by."""


class RecordedDocument(Model):
    id: UUID
    title: str
    kind: str
    passages: int


class RecordedConcept(NamedConcept):
    passages: int
    """The confirmed ones."""
    items: int


class RecordedItem(Model):
    id: UUID
    version: int
    is_retired: bool
    objectives: list[UUID]


class TermRecord(Model):
    """Its ILOs, sessions and objectives are at the course's own routes, with `offering`."""

    offering: UUID
    recorded_at: AwareDatetime
    cause: RecordCause
    course: Course
    term: OfferedTerm | None
    units: list[str]
    """From the school down to the block."""
    documents: list[RecordedDocument]
    concepts: list[RecordedConcept]
    items: list[RecordedItem]
