"""What follows from a change of a person: events, audit entries, and the end of old tokens."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from uuid import UUID

from journey_accounts.audit.former_names_store import FormerName, keep_replaced
from journey_accounts.invitations import store as invitations
from journey_accounts.people import store
from journey_accounts.restores import journal
from journey_accounts.restores.withdrawn_right import rights_withdrawn
from journey_accounts.sign_in import store as sign_ins
from journey_contracts.base import next_version
from journey_contracts.common_events import ActionAudited
from journey_contracts.people import ADVISING, TEACHING, Person
from journey_contracts.roles import Role
from journey_contracts.students import StudentChanged
from journey_files.text.characters import fold_heading
from journey_runtime import Problem, Work


async def save_people(
    work: Work, changes: Sequence[tuple[Person | None, Person]], *, audited: bool = True
) -> None:
    """Takes each person before and after. Every change of rights passes here."""
    changes = [(before, after) for before, after in changes if before != after]
    if not changes:
        return
    await store.write(work, [after for _, after in changes])
    edits = [(before, after) for before, after in changes if before]
    renamed = [
        FormerName(before.id, before.name, before.email)
        for before, after in edits
        if (before.name, before.email) != (after.name, after.email)
    ]
    await keep_replaced(work, renamed)
    await store.publish_memberships(work, chain.from_iterable(changes))
    for before, after in changes:
        for entry in _audit_entries(before, after) if audited else ():
            work.publish(entry)
        if Role.STUDENT in (after.role, before and before.role):
            work.publish(student_event(after))
        if before is not None:
            await _follow_edit(work, before, after)
    await journal.record(work, (rights_withdrawn(before, after) for before, after in edits))
    if lost_rights := [after.id for before, after in edits if not after.covers(before)]:
        await sign_ins.revoke_tokens(work, lost_rights)
    if any(before.role is Role.ADMIN for before, _ in edits) and not await store.has_admin(work):
        raise Problem(409, "last-admin", "The school would have no admin. Add another first.")


async def _follow_edit(work: Work, before: Person, after: Person) -> None:
    if before.email != after.email:
        # With a new name too it may be another person, whom the old password must not open.
        if not is_same_name(before.name, after.name):
            await sign_ins.drop_credentials(work, after.id)
        await sign_ins.follow_new_address(work, after)
    if before.email != after.email or not after.active:
        await invitations.forget_invitation(work, after.id)
        await sign_ins.sign_out_everywhere(work, after.id)
    if before.role in ADVISING and after.role not in ADVISING:
        for student in await store.drop_advisees(work, after.id):
            detail = str(after.id)
            work.audit("advisor.removed", student, detail=detail)
            work.publish(student_event(await store.require_person(work, student)))


def is_same_name(first: str, second: str) -> bool:
    """ "Example, Ann" is "Ann Example"."""
    words, others = (sorted(re.findall(r"\w+", fold_heading(name))) for name in (first, second))
    return words == others


def student_event(person: Person) -> StudentChanged:
    studies = person.active and person.role is Role.STUDENT
    return StudentChanged(
        student=person.id,
        version=next_version(),
        courses=person.courses if studies else (),
        enrolments=tuple(
            enrolment for enrolment in person.enrolments if studies or enrolment.ended
        ),
        sections=person.sections,
        advisors=person.advisors,
        outside_ids=person.outside_ids,
    )


def _audit_entries(before: Person | None, after: Person) -> Iterator[ActionAudited]:
    """It holds no names or addresses, because it travels through Kafka."""

    def entry(action: str, detail: str | None = None, course: UUID | None = None) -> ActionAudited:
        return ActionAudited(action=action, target=after.id, course=course, detail=detail)

    if before is None:
        yield entry("person.added", after.role.replace("_", " "))
        before = after.changed(courses=(), directs=(), advisors=(), enrolments=())
    if before.role != after.role:
        yield entry("role.changed", f"{before.role} to {after.role}")
    if before.active != after.active:
        yield entry("person.reactivated" if after.active else "person.deactivated")
    edited = [
        label
        for field, label in (("name", "name"), ("email", "address"), ("outside_ids", "outside ids"))
        if getattr(before, field) != getattr(after, field)
    ]
    if edited:
        yield entry("person.edited", ", ".join(edited))
    earlier = {enrolment.offering: enrolment.section for enrolment in before.enrolments}
    for enrolment in after.enrolments:
        if earlier.get(enrolment.offering, enrolment.section) != enrolment.section:
            moved = f"to the section {enrolment.section}" if enrolment.section else "to no section"
            yield entry("person.edited", moved, enrolment.course)
    for has, lacks, verb in ((before, after, "removed"), (after, before, "added")):
        offerings = {enrolment.offering for enrolment in lacks.enrolments}
        for enrolment in has.enrolments:
            if enrolment.offering not in offerings:
                term = "for a term that has ended" if enrolment.ended else None
                yield entry(f"student.{verb}", term, enrolment.course)
        for course in sorted({*has.courses} - {*lacks.courses}) if has.role in TEACHING else ():
            yield entry(f"teacher.{verb}", course=course)
        for course in sorted({*has.directs} - {*lacks.directs}):
            yield entry(f"director.{verb}", course=course)
        for advisor in sorted({*has.advisors} - {*lacks.advisors}):
            yield entry(f"advisor.{verb}", str(advisor))
