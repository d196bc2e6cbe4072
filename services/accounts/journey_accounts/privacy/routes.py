from datetime import UTC, datetime
from uuid import UUID

from journey_accounts.people import store as people
from journey_accounts.privacy import store
from journey_accounts.privacy.erasure import erase
from journey_accounts.rules import ADMIN
from journey_contracts.calls.student_export import ExportPart, ExportRequest, export_part
from journey_contracts.people import Person
from journey_contracts.roles import Role
from journey_runtime import Work, found
from journey_runtime.http import Context, Routes
from journey_school.erasure.store import erased_among, records_of

routes = Routes("people")


async def _student(work: Work, student: UUID) -> Person:
    person = await people.person(work, student)
    return found(person if person and person.role is Role.STUDENT else None, "student")


@routes.serve(export_part(), ADMIN)
async def export_account(body: ExportRequest, ctx: Context) -> ExportPart:
    """The gateway asks for this part last, so the audit log has only exports that succeeded."""
    async with ctx.work() as work:
        person = await _student(work, body.student)
        work.audit("student.exported", person.id)
        return ExportPart(person=person, records=await records_of(work, person.id, store.RECORDS))


@routes.delete("/v1/students/{student}", ADMIN, status=204)
async def erase_student(student: UUID, ctx: Context) -> None:
    """For good. Their account goes at once, and their answers and mastery follow."""
    async with ctx.work() as work:
        await people.lock_people(work)
        if await erased_among(work, [student]):
            return
        person = await _student(work, student)
        await erase(work, person, datetime.now(UTC))
