from enum import StrEnum
from uuid import UUID

from pydantic import Field, computed_field

from journey_contracts.base import Model, Name
from journey_curriculum.plans.records import Record
from journey_runtime.http import etag_of


class UnitKind(StrEnum):
    SCHOOL = "school"
    PROGRAM = "program"
    TRACK = "track"
    YEAR = "year"
    PHASE = "phase"
    BLOCK = "block"


class UnitPlace(Model):
    name: Name
    parent: UUID | None = None
    """School, program, year, phase and block nest in that order. A track is in a program."""
    position: int | None = Field(default=None, ge=1, le=1000)
    """Of a year of study in its program, from 1. The others make room. Without it a year stays
    where it is, and a new one goes by the number in its name, or else last."""


class NewUnit(UnitPlace):
    kind: UnitKind


class Unit(Record, NewUnit):
    stated_by: str


class UnitDetails(Unit):
    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.name, self.parent, self.position)
