"""The class sessions and learning objectives that a document states."""

import datetime
from enum import StrEnum
from uuid import UUID

from pydantic import Field

from journey_contracts.base import BUILTIN, Event, Model
from journey_contracts.documents import DocumentKind, Place

MINIMAL_SYLLABUS = "minimal_syllabus"


class SyllabusType(StrEnum):
    OBJECTIVE_LISTS = "objective_lists"
    COURSE_OVERVIEW = "course_overview"
    ACGME_CODED = "acgme_coded"
    DENSE_CLINICAL = "dense_clinical"
    MIXED = "mixed"
    MINIMAL = "minimal"


class StatedSession(Model):
    """A class session, as a syllabus lists it."""

    id: UUID
    """It comes from the document and the title, so a new date leaves it alone."""
    title: str
    week: int | None = None
    date: datetime.date | None = None
    """The first day, and only if the document settles the day, the month and the year."""
    date_as_written: str | None = None
    date_doubt: str | None = None
    """Why a written date gave no date."""
    chunk: UUID
    place: Place
    quote: str


class StatedObjective(Model):
    id: UUID
    """It comes from the document and the words, so a new number or place leaves it alone."""
    text: str
    """Without its number, its codes and the words that lead into it."""
    bloom: int = Field(ge=1, le=6)
    points: tuple[str, ...] = ()
    """The topics that are listed under it."""
    codes: tuple[str, ...] = ()
    """The competencies that the author gives it, such as "MK1" or "EPA3"."""
    session: UUID | None = None
    chunk: UUID
    place: Place
    quote: str


class Syllabus(Model):
    """What one document states. A lecture or a chapter has objectives, but no type or sessions."""

    type: SyllabusType | None = None
    sessions: tuple[StatedSession, ...] = ()
    objectives: tuple[StatedObjective, ...] = ()
    provider: str = BUILTIN
    warnings: tuple[str, ...] = ()


class SyllabusRead(Event):
    """One numbered batch of a document's sessions and objectives.

    All batches of a version together are the document's whole state. A document that states
    none, or has been withdrawn, is one empty batch.
    """

    event_type = "journey.syllabus.read.v1"
    keyed_by = "document"
    senders = ("extract",)

    document: UUID
    version: int = Field(ge=1)
    """Of this result. It rises whenever the document is read again."""
    document_version: int = Field(ge=1)
    course: UUID
    title: str
    kind: DocumentKind
    type: SyllabusType | None = None
    provider: str
    warnings: tuple[str, ...] = ()
    batch: int = Field(ge=1)
    batches: int = Field(ge=1)
    sessions: tuple[StatedSession, ...] = ()
    objectives: tuple[StatedObjective, ...] = ()
