"""The record of a course's ended term."""

import datetime
from enum import StrEnum
from uuid import UUID

from pydantic import AwareDatetime

from journey_contracts.base import JsonPiece, Model
from journey_contracts.class_sessions import SessionDetails
from journey_contracts.courses import Course, MappableEdition, MappedFramework, OfferedTerm
from journey_contracts.items import Assessed


class ApprovedVersion(Model):
    """A version of an item that is in use, or once was."""

    item: UUID
    version: int
    is_retired: bool
    drafted_at: AwareDatetime | None
    """Null for an imported item."""
    targets: tuple[UUID, ...]
    assesses: tuple[Assessed, ...]


class VerifiedConcept(Model):
    """A concept that a confirmed passage of the course teaches."""

    id: UUID
    name: str
    systems: tuple[str, ...]
    disciplines: tuple[str, ...]
    topics: tuple[str, ...]
    prerequisites: tuple[UUID, ...]
    """Those that some course teaches."""
    page_rank: float
    """The school's mean is 1."""
    chunks: tuple[UUID, ...]
    """The course's confirmed passages."""


class RecordCause(StrEnum):
    ROLLED_OVER = "rolled_over"
    YEAR_ENDED = "year_ended"
    UPDATED = "updated"
    """An admin had it taken again."""
    RECOVERED = "recovered"
    """The course was rolled over before records were kept, and this was pieced together later."""


class OfferingPeriod(Model):
    """When an answer counts for an offering, and whether the offering has a record."""

    offering: UUID
    answers_from: AwareDatetime | None
    answers_until: AwareDatetime | None
    recorded_at: AwareDatetime | None


class EndedTerm(Model):
    """An offering that has a record. Its roster and answers change only with a confirmation."""

    offering: UUID
    course: UUID
    code: str
    term_name: str | None
    answers_from: AwareDatetime | None
    answers_until: AwareDatetime | None

    def holds(self, course: UUID, answered_at: datetime.datetime) -> bool:
        has_begun = self.answers_from is None or self.answers_from <= answered_at
        is_in_time = self.answers_until is None or answered_at < self.answers_until
        return course == self.course and has_begun and is_in_time

    def caution(self, consequence: str) -> str:
        term_name = self.term_name or "an earlier term"
        return f"{self.code} has ended for {term_name}, and this {consequence}."


class RecordedUnit(Model):
    id: UUID
    kind: str
    name: str
    position: int | None = None


class RecordedLink(Model):
    end: str
    """An ILO's id or, for a framework's entry, its label, a slash and its id in the graph."""
    verified_by: str
    verified_at: AwareDatetime


class RecordedIlo(Model):
    id: UUID
    code: str
    text: str
    mappings: tuple[RecordedLink, ...]


class RecordedObjective(Model):
    id: UUID
    code: str | None
    text: str
    fulfills: tuple[RecordedLink, ...]
    unverified: tuple[UUID, ...]
    """The ILOs that it was mapped to, and not verified for."""
    concepts: tuple[UUID, ...]


class RecordedSession(SessionDetails):
    id: UUID
    title: str
    week: int | None
    date: datetime.date | None
    section: UUID | None = None


class TermEvidence(Model):
    """All that coverage and compliance say of one offering. It holds nothing about a student."""

    offering: UUID
    recorded_at: AwareDatetime
    cause: RecordCause
    course: Course
    term: OfferedTerm | None
    units: tuple[RecordedUnit, ...]
    """From the course's block upwards."""
    track: UUID | None
    has_material: bool
    ilos: tuple[RecordedIlo, ...]
    objectives: tuple[RecordedObjective, ...]
    sessions: tuple[RecordedSession, ...]
    placements: dict[UUID, UUID]
    """The session of each confirmed passage that had one."""
    concepts: tuple[VerifiedConcept, ...]
    items: tuple[ApprovedVersion, ...]
    editions: dict[MappedFramework, tuple[MappableEdition, ...]]
    """The one that was in force, and then any other that a mapping leads to."""


class TermRecorded(JsonPiece):
    """An offering's TermEvidence. CourseChanged says whether the record is still in force."""

    event_type = "journey.term.recorded.v1"
    keyed_by = "offering"
    senders = ("curriculum",)
    read_your_writes = True

    offering: UUID
