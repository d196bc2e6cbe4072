import datetime
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model, Name


class AssessmentMethod(StrEnum):
    OSCE = "osce"
    PRACTICAL = "practical"
    ORAL = "oral"
    WRITTEN = "written"
    OBSERVATION = "observation"
    PROJECT = "project"
    OTHER = "other"


class NewAssessment(Model):
    method: AssessmentMethod
    title: Name
    held_on: datetime.date | None = None


class OtherAssessment(NewAssessment):
    id: UUID
    objective: UUID
    recorded_by: UUID
    recorded_at: datetime.datetime
