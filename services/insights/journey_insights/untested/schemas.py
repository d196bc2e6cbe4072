import datetime
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.courses import Course


class UntestedObjective(Model):
    id: UUID
    text: str
    is_otherwise_assessed: bool
    """An assessment that is no question, such as a clinical skills exam, is recorded for it."""


class UntestedLecture(Model):
    id: UUID
    """The session's or, for the objectives that are in no session, the course's."""
    course: Course
    session_title: str | None
    week: int | None
    date: datetime.date | None
    is_current: bool
    """Whether it is in the course's running term, so that questions can be written for it."""
    objectives: int
    """All its approved ones, tested or not."""
    untested: list[UntestedObjective]
