from uuid import UUID

from journey_contracts.base import Model, Name


class InstructorView(Model):
    id: UUID
    name: str
    is_guest: bool
    active: bool
    """False for staff who have been deactivated."""
    etag: str
    """Of their name."""


class GuestName(Model):
    name: Name
