"""A course, as curriculum describes it to others."""

from datetime import date
from enum import StrEnum
from typing import ClassVar
from uuid import UUID

from pydantic import AwareDatetime, Field, TypeAdapter

from journey_contracts.base import Event, JsonPiece, Model, StateEvent
from journey_contracts.frameworks import FrameworkEntry


class Course(Model):
    id: UUID
    code: str
    """The school's own code, such as PHARM-201. Outside systems name a course by it."""
    title: str


class OfferedTerm(Model):
    id: UUID
    name: str
    school_year: str | None = None
    """Such as 2026-27. A term that names none is a year of its own."""
    starts: date | None = None
    ends: date | None = None
    """Its last day, in the school's time zone."""

    @property
    def year(self) -> str:
        return self.school_year or self.name


class OfferedSection(Model):
    id: UUID
    name: str


class OfferingRecord(Model):
    """The record that was taken of an offering when it ended."""

    recorded_at: AwareDatetime
    in_force: bool
    """False while its year's last day has been moved ahead again."""
    is_recovered: bool
    """It was pieced together after the rollover."""
    answers_from: AwareDatetime | None
    answers_until: AwareDatetime


class CourseOffering(Model):
    """A course as it is taught in one term."""

    id: UUID
    number: int
    """1 for the first, and one more with each rollover."""
    term: OfferedTerm | None = None
    sections: tuple[OfferedSection, ...] = ()
    """A rollover copies their names, under new ids."""
    rolled_over_at: AwareDatetime | None = None
    """When the next offering took its place. Null for the current one, or if it is not known."""
    record: OfferingRecord | None = None


class CourseChanged(StateEvent):
    """A course's whole state. An offering that it no longer lists was a rollover, now undone."""

    event_type = "journey.course.changed.v1"
    keyed_by = "course"
    senders = ("curriculum",)
    read_your_writes = True

    course: UUID
    version: int
    code: str
    title: str
    current: UUID
    """The offering that is being taught, which is the last."""
    offerings: tuple[CourseOffering, ...]
    """Oldest first."""
    removed: bool = False
    """The import that made the course was undone. The other fields are as they last were."""

    @property
    def current_offering(self) -> CourseOffering:
        return self.offerings[-1]


class Ilo(Model):
    """An institutional learning outcome."""

    id: UUID
    code: str
    text: str


class CourseOutcomes(Model):
    course: Course
    ilos: tuple[Ilo, ...]


class NamedConcept(Model):
    id: UUID
    name: str


class Objective(Model):
    """An approved SLO."""

    id: UUID
    code: str | None
    text: str
    session: str | None
    week: int | None
    bloom: int | None
    concepts: tuple[UUID, ...]
    """The confirmed concepts that address it."""


class CourseOutline(Model):
    """What questions can be asked about in a course's current term."""

    course: Course
    objectives: tuple[Objective, ...]
    """In the order of teaching."""
    concepts: tuple[NamedConcept, ...]
    """Those with a confirmed passage."""


class ObjectivesChanged(Event):
    """A course's approved objectives, or the concepts that address them, are not what they were."""

    event_type = "journey.objectives.changed.v1"
    keyed_by = "course"
    senders = ("curriculum",)

    course: UUID
    successors: dict[UUID, UUID] = Field(default_factory=dict)
    """After a rollover, the new term's copy of each objective."""
    undone: bool = False
    """A rollover was undone: `successors` leads from each copy, now gone, to its original."""


class ItemGist(Model):
    stem: str
    key: str
    concepts: tuple[UUID, ...] | None = None
    """Its targets. Without them, they are looked for in its words."""
    objective: UUID | None = None
    """The one that it was written for. It is always offered, and no other can fit."""


class SuggestedObjective(Model):
    objective: UUID
    text: str
    confidence: float
    """For ranking. It is no measured chance of being right."""
    fits: bool
    """Whether it is close enough to be confirmed by an approval that names no other."""


class MatchedConcept(NamedConcept):
    confidence: float


class Alignment(Model):
    """Where an item belongs in its course."""

    concepts: tuple[MatchedConcept, ...]
    objectives: tuple[SuggestedObjective, ...]
    """Best first."""


class MappableEdition(Model):
    """An edition of a framework that ILOs are mapped to."""

    name: str
    edition: str
    source: str
    groups: dict[str, str]
    """Titles by code."""
    entries: tuple[FrameworkEntry, ...]
    id_prefix: str
    """What stands before an entry's code in its id in the graph."""
    institutional: tuple[str, ...]
    """The codes of those that no objective is evidence of, such as finance and governance."""


class MappedFramework(StrEnum):
    """Those that ILOs are mapped to, and that a school may import."""

    LCME = "lcme"
    ACGME = "acgme"
    AAMC = "aamc"
    UME = "ume"
    EPA = "epa"
    OUTCOMES = "outcomes"


class EditionsChanged(JsonPiece):
    """The editions of one framework that a school has imported, the newest first."""

    event_type = "journey.editions.changed.v1"
    keyed_by = "framework"
    senders = ("curriculum",)
    read_your_writes = True
    content: ClassVar = TypeAdapter(list[MappableEdition])

    framework: MappedFramework
