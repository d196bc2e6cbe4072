from datetime import datetime
from uuid import UUID

from journey_contracts.base import Model, Note


class NewItemComment(Model):
    text: Note


class ItemComment(Model):
    id: UUID
    version: int
    """The latest when it was written."""
    text: str
    written_by: UUID
    written_at: datetime
