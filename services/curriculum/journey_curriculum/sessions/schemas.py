import datetime
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name

LAST_WEEK = 520


class NewClassSession(Model):
    title: Name
    week: int | None = Field(default=None, ge=0, le=LAST_WEEK)
    date: datetime.date | None = None
    section: UUID | None = None
    """Without it, the session stays in its section. A new one goes into the first."""
