"""Taking a roster import back."""

from collections.abc import Sequence
from uuid import UUID

from journey_accounts.audit.former_names_store import FormerName, keep_removed
from journey_accounts.enrolments import store as courses
from journey_accounts.enrolments.ended_rosters import roster_cautions
from journey_accounts.enrolments.jobs import watch_ends_of_terms
from journey_accounts.people import store as people
from journey_accounts.people.changes import save_people, student_event
from journey_accounts.restores import journal
from journey_accounts.restores.withdrawn_right import rights_withdrawn
from journey_accounts.rosters import store
from journey_accounts.rosters.revert import CannotUndo, require_as_imported, reverted
from journey_accounts.sign_in import store as sign_ins
from journey_contracts.attempts import StudentRecordsChanged
from journey_contracts.courses import CourseChanged
from journey_contracts.people import ADVISING, Person
from journey_contracts.roles import Role
from journey_files.imports.schemas import ImportRecord
from journey_files.imports.store import StoredChange, changes_in_force
from journey_files.imports.undo import Undo
from journey_runtime import Work
from journey_runtime.http import RequestContext
from journey_runtime.read_models import latest_of_all
from journey_school.courses import stored_courses

PEOPLE = "people"
_SIGNED_IN = "They have signed in since, so their account stays, deactivated and with no courses."


async def students_with_results(ctx: RequestContext, record: ImportRecord) -> list[str]:
    """Those whom the import added. It fails while Kafka is down, so that no answers are lost."""
    await ctx.catch_up(CourseChanged, StudentRecordsChanged)
    async with ctx.work() as work:
        changes = await changes_in_force(work, record.id)
        added = [change.key for change in changes if change.before is None]
        states = await latest_of_all(work, StudentRecordsChanged, added)
    return [state.key for state in states if state.has_records]


async def undo_roster(work: Work, undo: Undo) -> None:
    stored = {person.id: person for person in await people.everyone(work)}
    states = {state.course: state for state in await stored_courses(work)}
    today = await courses.today(work)
    wanted: dict[UUID, Person] = {}
    added: dict[UUID, StoredChange] = {}
    changes = {UUID(change.key): change for change in undo.of(PEOPLE) if UUID(change.key) in stored}
    holders = {
        identifier: person.id for person in stored.values() for identifier in _identifiers(person)
    }
    for key, change in changes.items():
        after = Person.model_validate(change.after)
        try:
            if change.before is None:
                require_as_imported(after, stored[key])
                if str(key) == work.actor:
                    raise CannotUndo("This is your own account.")
                if change.key in undo.in_use:
                    raise CannotUndo("They have results. Undo the import of those, or erase them.")
                added[key] = change
                continue
            before = Person.model_validate(change.before)
            person = reverted(before, after, stored[key], states, today)
            if any(holders.get(identifier, key) != key for identifier in _identifiers(person)):
                raise CannotUndo("Someone else has their old address or id now.")
            wanted[key] = person
        except CannotUndo as reason:
            undo.keep(change, str(reason))

    advising = {key for key, person in (stored | wanted).items() if person.role in ADVISING}
    for key, person in wanted.items():
        advisors = tuple(advisor for advisor in person.advisors if advisor in advising)
        wanted[key] = person.changed(advisors=advisors)
    for student in (stored | wanted).values():
        for advisor in added.keys() & student.advisors if student.id not in added else ():
            undo.keep(added.pop(advisor), "They advise a student who stays.")

    signed_in = await store.ever_signed_in(work)
    for key in added.keys() & signed_in:
        wanted[key] = _stripped(stored[key])
        undo.remark(added[key], _SIGNED_IN)
    changed = [(stored[key], wanted.get(key)) for key in wanted.keys() | added.keys()]
    undo.cautions += await roster_cautions(work, changed)
    moved = [person for key, person in wanted.items() if person.email != stored[key].email]
    for person in moved:
        await sign_ins.drop_credentials(work, person.id)
    await save_people(work, [(stored[key], person) for key, person in wanted.items()])
    for person in moved:
        await store.restore_password(work, undo.record.id, person)
    await _remove(work, [stored[key] for key in added if key not in signed_in])
    await watch_ends_of_terms(work)


def _identifiers(person: Person) -> list[object]:
    return [person.email, *person.outside_ids.items()]


def _stripped(person: Person) -> Person:
    return person.changed(
        active=False,
        courses=(),
        directs=(),
        past_courses=(),
        enrolments=(),
        sections={},
        advisors=(),
    )


async def _remove(work: Work, gone: Sequence[Person]) -> None:
    """It is no erasure, so the same roster can be imported again."""
    await people.delete(work, gone)
    await keep_removed(work, [FormerName(person.id, person.name, person.email) for person in gone])
    await journal.record(work, (rights_withdrawn(person, _stripped(person)) for person in gone))
    for person in gone:
        if person.role is Role.STUDENT:
            work.publish(student_event(_stripped(person).changed(outside_ids={})))
        work.audit("person.removed", person.id)
