"""Exporting and erasing all that is held of one student."""

import asyncio
from datetime import UTC, datetime
from uuid import UUID

from fastapi import Response

from journey_accounts.ledger import former_names
from journey_accounts.ledger.former_names import FormerName
from journey_accounts.ledger.store import strike_student
from journey_accounts.people import store
from journey_accounts.people.person import Person
from journey_accounts.restores import journal
from journey_accounts.restores.withdrawal import Withdrawal, Withdrawn
from journey_accounts.rosters.store import keep_erased_address
from journey_accounts.rules import ADMIN
from journey_contracts.base import Model, next_version
from journey_contracts.common_events import ActionAudited
from journey_contracts.roles import Role
from journey_contracts.students import Erasure, StudentChanged, StudentRecords, outside_mark
from journey_runtime import Work, found
from journey_runtime.http import Context, Routes
from journey_school.erasure import (
    IMPORTED_RECORDS,
    RECORDS_PATH,
    erased_among,
    forget_replies,
    keep_tombstone,
    records_of,
)

routes = Routes("people")

_HOLDERS = ("exams", "mastery", "notifications")
_RECORDS = {
    "audit_log": """
        SELECT * FROM audit_log WHERE $1 IN (target, mentions) OR actor = $1::text ORDER BY at
    """,
    "former_names": "SELECT name, email, until FROM former_names WHERE id = $1 ORDER BY until",
    "imports": IMPORTED_RECORDS,
    "invitations": "SELECT state, problem, invited_at FROM invitations WHERE person = $1",
    "last_sign_in": "SELECT at FROM last_sign_ins WHERE person = $1",
    "mcp_keys": "SELECT name, expires_at FROM mcp_keys WHERE person = $1",
    "outside_sign_ins": "SELECT issuer, subject FROM provider_subjects WHERE person = $1",
}


class StudentExport(Model):
    exported_at: datetime
    student: Person
    records: dict[str, StudentRecords]
    """By service. They include results that have not been released."""


async def _student(work: Work, student: UUID) -> Person:
    person = await store.person(work, student)
    return found(person if person and person.role is Role.STUDENT else None, "student")


@routes.get("/v1/students/{student}/export", ADMIN)
async def export_student(student: UUID, ctx: Context, reply: Response) -> StudentExport:
    """All that every service holds of them. It fails while one of those services is down."""
    async with ctx.work() as work:
        person = await _student(work, student)
        own = await records_of(work, student, _RECORDS)
    holders = [name for name in _HOLDERS if name in ctx.runtime.settings.service_urls]
    path = RECORDS_PATH.format(student=student)
    theirs = await asyncio.gather(*(ctx.ask(name, path) for name in holders))
    async with ctx.work() as work:
        work.publish(ActionAudited(action="student.exported", target=student))
    reply.headers["Content-Disposition"] = f'attachment; filename="student-{student}.json"'
    records = {"accounts": own, **dict(zip(holders, theirs, strict=True))}
    return StudentExport(exported_at=datetime.now(UTC), student=person, records=records)


@routes.delete("/v1/students/{student}", ADMIN, status=204)
async def erase_student(student: UUID, ctx: Context) -> None:
    """For good. Their account goes at once, and their answers and mastery follow."""
    async with ctx.work() as work:
        await store.lock_people(work)
        if await erased_among(work, [student]):
            return
        person = await _student(work, student)
        await erase(work, person, datetime.now(UTC))


async def erase(work: Work, person: Person, at: datetime) -> None:
    student = person.id
    await journal.record(work, [Withdrawal(what=Withdrawn.STUDENT, target=student, at=at)])
    removed = await former_names.removed_with(work, person.email)
    present = FormerName(student, person.name, person.email)
    await strike_student(work, student, await former_names.forget_student(work, present, removed))
    await keep_erased_address(work, person.email)
    for account in (student, *removed):
        await forget_replies(work, account)
    await store.forget_replies_naming(work, person.email)
    await store.delete(work, [person])
    marks = tuple(outside_mark(work.institution, *it) for it in person.outside_ids.items())
    erasure = Erasure(at=at, outside_marks=marks)
    tombstone = StudentChanged(student=student, version=next_version(), erased=erasure)
    await keep_tombstone(work, tombstone)
    work.publish(tombstone)
    work.publish(ActionAudited(action="student.erased", target=student))
