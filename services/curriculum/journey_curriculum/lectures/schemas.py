import datetime
from uuid import UUID

from journey_contracts.base import Model
from journey_curriculum.plans.records import Approval, Slo
from journey_curriculum.suggestions.schemas import Freshness
from journey_curriculum.teaching.schemas import Placing


class LectureProgress(Model):
    document: UUID
    session_title: str | None
    """Of the session that a person has said it is."""
    proposed: int
    """Its objectives that wait for approval."""
    to_verify: int
    """Its objectives' mappings that wait to be verified."""
    verified: int


class SessionChoice(Model):
    id: UUID
    title: str
    week: int | None
    date: datetime.date | None
    status: Approval


class LecturePlan(LectureProgress):
    objectives: list[Slo]
    """Those that the document states, in its order, and then the others of its session."""
    versions: dict[UUID, int]
    """Of their review tasks, as the objectives are shown here."""
    ilos: dict[UUID, str]
    """The course's, each with its code and text."""
    sessions: list[SessionChoice]
    """The course's, without those that were rejected."""
    placing: Placing
    suggestions: Freshness
