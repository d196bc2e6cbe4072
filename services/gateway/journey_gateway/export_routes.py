"""Puts a student's export together from the parts that the services hold."""

import asyncio
from datetime import UTC, datetime
from uuid import UUID

from fastapi import Response

from journey_contracts.base import Model
from journey_contracts.calls.student_export import RECORD_HOLDERS, ExportRequest, export_part
from journey_contracts.people import Person
from journey_contracts.students import StudentRecords
from journey_runtime.http import ADMIN, Context, Routes

routes = Routes("people")


class StudentExport(Model):
    exported_at: datetime
    student: Person
    records: dict[str, StudentRecords]
    """By service. They include results that have not been released."""


@routes.get("/v1/students/{student}/export", ADMIN)
async def export_student(student: UUID, ctx: Context, reply: Response) -> StudentExport:
    """All that every service holds of them. It fails while one of those services is down."""
    request = ExportRequest(student=student)
    holders = [name for name in RECORD_HOLDERS if name in ctx.runtime.settings.service_urls]
    parts = await asyncio.gather(
        *(ctx.call_as_user(export_part(name), request) for name in holders)
    )
    # Last, because accounts notes the export in the audit log.
    account = await ctx.call_as_user(export_part("accounts"), request)
    records = {"accounts": account.records}
    records |= {name: part.records for name, part in zip(holders, parts, strict=True)}
    reply.headers["Content-Disposition"] = f'attachment; filename="student-{student}.json"'
    return StudentExport(exported_at=datetime.now(UTC), student=account.person, records=records)
