from uuid import UUID

from journey_contracts.base import Model, Name


class Teaching(Model):
    director: bool | None = None
    """A course director also manages the course's queue and verifies its mappings.

    Left out, a director stays one.
    """


class Enrolment(Model):
    section: Name | None = None
    """Its name, or null for the course's first. Left out, a student stays in theirs."""
    term: UUID | None = None
    """Left out, it is the course's current one. An earlier one must still be running."""
