import datetime
from typing import Annotated, Literal
from uuid import UUID

from more_itertools import unique_everseen
from pydantic import Field, ValidationInfo, field_validator

from journey_contracts.base import Model, Name
from journey_contracts.class_sessions import ASSESSMENT_METHODS, INSTRUCTIONAL_METHODS, hours_of

LAST_WEEK = 520
MOST_HOURS = 999
MOST_LISTED = 200

_Names = Annotated[tuple[Name, ...], Field(max_length=MOST_LISTED)]


class NewClassSession(Model):
    """In an edit, the hours, methods, instructors and keywords stay unless they are sent."""

    title: Name
    week: int | None = Field(default=None, ge=0, le=LAST_WEEK)
    date: datetime.date | None = None
    section: UUID | None = None
    """Without it, the session stays in its section. A new one goes into the first."""
    hours: float | None = Field(default=None, ge=0, le=MOST_HOURS)
    """How long it takes one student. It is rounded to the minute."""
    instructional_methods: _Names = ()
    """Codes from `/v1/session-methods`. Reports count the hours under the first."""
    assessment_methods: _Names = ()
    instructors: tuple[UUID, ...] = Field(default=(), max_length=MOST_LISTED)
    """Ids from `/v1/instructors`."""
    instructor_names: _Names = ()
    """More instructors, by name or e-mail address. A name that no one has becomes a guest."""
    keywords: _Names = ()

    @field_validator("hours")
    @classmethod
    def _to_the_minute(cls, hours: float | None) -> float | None:
        return hours and hours_of(hours * 60)

    @field_validator("instructional_methods", "assessment_methods")
    @classmethod
    def _known_methods(cls, codes: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        is_assessment = info.field_name == "assessment_methods"
        known = ASSESSMENT_METHODS if is_assessment else INSTRUCTIONAL_METHODS
        for code in codes:
            if code.upper() not in known:
                raise ValueError(f'"{code}" is not one of the codes {min(known)} to {max(known)}')
        return tuple(dict.fromkeys(code.upper() for code in codes))

    @field_validator("keywords")
    @classmethod
    def _one_keyword_each(cls, keywords: tuple[str, ...]) -> tuple[str, ...]:
        """An export puts semicolons between them, so none may hold one."""
        parts = (" ".join(part.split()) for keyword in keywords for part in keyword.split(";"))
        return tuple(unique_everseen(filter(None, parts), str.casefold))[:MOST_LISTED]


class SessionMethod(Model):
    code: str
    name: str
    kind: Literal["instructional", "assessment"]


class SessionContents(Model):
    """What would be left in no session if it were removed."""

    session: UUID
    objectives: int
    """Those that are not rejected."""
    documents: list[str]
    """The titles of those that have passages in it."""
