from uuid import UUID

from journey_contracts.base import Model, Name
from journey_contracts.courses import Course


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


class OfferingTerm(Model):
    id: UUID
    """The offering's, by which a list of people gives this term's roster."""
    term_name: str | None


class CourseTerms(Course):
    offering: UUID
    """The current one."""
    offerings: tuple[OfferingTerm, ...]
    """Oldest first."""
