"""The parts of a student's export, which the gateway gathers in an admin's name."""

from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.calls.endpoint import Endpoint
from journey_contracts.people import Person
from journey_contracts.students import StudentRecords

# Besides accounts. An installation need not run them all.
RECORD_HOLDERS = ("exams", "mastery", "notifications")


class ExportRequest(Model):
    student: UUID


class ExportPart(Model):
    records: StudentRecords
    person: Person | None = None
    """Only accounts' part has it."""


def export_part(holder: str = "") -> Endpoint[ExportRequest, ExportPart]:
    """Every holder serves it alike, so only the caller has to name one."""
    return Endpoint(holder, "/internal/students/export", ExportRequest, ExportPart, ("gateway",))
