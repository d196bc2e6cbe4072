from uuid import UUID

from pydantic import AwareDatetime

from journey_contracts.base import Model
from journey_contracts.term_records import RecordCause
from journey_curriculum.plans.records import Offering


class Rollover(Model):
    term: UUID
    """One that comes after the course's present term."""


class OfferingDetails(Offering):
    recorded_at: AwareDatetime | None = None
    """When its record was taken, if it has ended."""
    record_cause: RecordCause | None = None
