"""Erases a student here, and publishes the tombstone that makes every other service do so."""

from datetime import datetime

from journey_accounts.audit import former_names_store as former_names
from journey_accounts.audit.former_names_store import FormerName
from journey_accounts.audit.store import redact_student
from journey_accounts.people import store as people
from journey_accounts.privacy import store
from journey_accounts.restores import journal
from journey_accounts.restores.withdrawn_right import Withdrawal, Withdrawn
from journey_contracts.base import next_version
from journey_contracts.people import Person
from journey_contracts.students import Erasure, StudentChanged, outside_mark
from journey_runtime import Work
from journey_school.erasure.store import forget_replies, keep_tombstone


async def erase(work: Work, person: Person, at: datetime) -> None:
    student = person.id
    await journal.record(work, [Withdrawal(what=Withdrawn.STUDENT, target=student, at=at)])
    removed = await former_names.removed_with(work, person.email)
    present = FormerName(student, person.name, person.email)
    await redact_student(work, student, await former_names.forget_student(work, present, removed))
    await store.keep_erased_address(work, person.email)
    for account in (student, *removed):
        await forget_replies(work, account)
    await store.forget_leftovers(work, person)
    await people.delete(work, [person])
    marks = tuple(outside_mark(work.institution, *pair) for pair in person.outside_ids.items())
    erasure = Erasure(at=at, outside_marks=marks)
    tombstone = StudentChanged(student=student, version=next_version(), erased=erasure)
    await keep_tombstone(work, tombstone)
    work.publish(tombstone)
    work.audit("student.erased", student)
