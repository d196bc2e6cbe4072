from collections.abc import Collection, Mapping, Sequence
from typing import Annotated
from uuid import UUID

from fastapi import Form, Query, Response

from journey_accounts.deps import Deps
from journey_accounts.enrolments import store as courses
from journey_accounts.enrolments.ended_rosters import roster_cautions
from journey_accounts.enrolments.jobs import watch_ends_of_terms
from journey_accounts.enrolments.rollovers import catch_up_with_courses
from journey_accounts.invitations import store as invitations
from journey_accounts.invitations.invite import invite, require_mail
from journey_accounts.invitations.schemas import AccessState
from journey_accounts.people import store as people
from journey_accounts.people.changes import save_people
from journey_accounts.people.schemas import SchoolRole
from journey_accounts.privacy.store import erased_marks
from journey_accounts.rosters import store
from journey_accounts.rosters.columns import EMAIL, LAYOUT
from journey_accounts.rosters.course_columns import CourseColumns
from journey_accounts.rosters.export import RosterWriter
from journey_accounts.rosters.reader import RosterEntry, RosterReader
from journey_accounts.rosters.undo import PEOPLE, students_with_results, undo_roster
from journey_accounts.rules import ADMIN
from journey_accounts.sign_in import store as sign_ins
from journey_contracts.courses import CourseChanged
from journey_files.imports import table_import
from journey_files.imports.changes import Changes
from journey_files.imports.routes import history_routes
from journey_files.imports.schemas import ImportReport
from journey_files.imports.table_import import LARGEST_FORM, TableForm
from journey_files.imports.undo import ImportKind
from journey_files.spreadsheets.downloads import CSV_REPLY, csv_reply
from journey_files.spreadsheets.tables import Table
from journey_runtime import Work
from journey_runtime.http import Context, IdempotentContext, RequestContext, Routes
from journey_school.courses import require_course, stored_courses

routes = Routes("imports and exports")


async def _names(ctx: RequestContext, ids: Collection[UUID]) -> Mapping[UUID, str]:
    async with ctx.work() as work:
        return await people.names(work, ids)


_ROSTER = ImportKind("roster", people.lock_people, undo_roster, ADMIN, students_with_results)
history = history_routes("people", [_ROSTER], ADMIN, _names)


@routes.post("/v1/imports/roster", ADMIN, largest_body=LARGEST_FORM)
async def import_roster(
    sent: TableForm,
    ctx: IdempotentContext[Deps],
    role: Annotated[SchoolRole | None, Form(description="For rows that name none.")] = None,
    course: Annotated[UUID | None, Form(description="For rows that name none.")] = None,
    term: Annotated[UUID | None, Form(description="For rows that name none.")] = None,
    send_invitations: Annotated[bool, Form(description="To those never invited.")] = False,
) -> ImportReport:
    """People with their roles, courses, advisors and outside ids. It takes no one off a course."""
    if send_invitations:
        require_mail(ctx.deps)
    # A rollover changes the term that students join, and needs Kafka itself.
    await ctx.catch_up_unless_kafka_is_down(CourseChanged)
    if course is not None:
        await require_course(ctx, course)

    async def take(work: Work, table: Table, changes: Changes) -> None:
        await people.lock_people(work)
        known = await people.everyone(work)
        states = {state.course: state for state in await stored_courses(work)}
        columns = CourseColumns(states, await courses.today(work), course, term)
        reader = RosterReader(work.institution, columns, role, await erased_marks(work))
        entries = reader.read(table, known)
        await _check_addresses(work, entries)
        table_import.refuse_faults(table)
        writer = RosterWriter([*known, *(entry.after for entry in entries)], states)
        for entry in entries:
            _record(changes, entry, writer)
            if entry.before and entry.before.email != entry.after.email:
                await store.set_password_aside(work, changes.import_id, entry.after.id)
                await sign_ins.drop_credentials(work, entry.after.id)
        changed = [(entry.before, entry.after) for entry in entries]
        changes.cautions += await roster_cautions(work, changed)
        await save_people(work, changed)
        await watch_ends_of_terms(work)
        if send_invitations:
            await _invite_newcomers(work, entries, changes)

    options = role, course, term, send_invitations
    return await table_import.run_import(
        ctx, sent, "roster", LAYOUT, take, options, course=course, names=_names
    )


def _record(changes: Changes, entry: RosterEntry, writer: RosterWriter) -> None:
    before = entry.before
    after = entry.after
    changes.record(
        PEOPLE,
        before,
        after,
        writer.cells,
        key=after.id,
        label=(before or after).name,
        row=entry.row.number if entry.row else 0,
        students=[after.id],
        to_confirm=entry.to_confirm,
    )
    changes.courses.update({*after.courses} - {*(before.courses if before else ())})


async def _check_addresses(work: Work, entries: Sequence[RosterEntry]) -> None:
    barred = await invitations.signs_in_elsewhere(work, [entry.after.email for entry in entries])
    for entry in entries:
        if entry.row and entry.after.email in barred:
            entry.row.remark(
                EMAIL,
                f"{entry.after.email} already signs in to another school, so it can't be invited "
                "or have a password here.",
            )


async def _invite_newcomers(work: Work, entries: Sequence[RosterEntry], changes: Changes) -> None:
    """An earlier invitation stays as it is, and so does its link."""
    named = [entry.after for entry in entries if entry.row]
    access = await invitations.access_of(work, [person.id for person in named])
    for person in named:
        is_new = access[person.id].state is AccessState.NOT_INVITED
        if is_new and (invitation := await invite(work, person, by_mail=True)).mailed:
            changes.count("invitations", None, invitation)


@routes.get("/v1/exports/roster", ADMIN, json=False, openapi=CSV_REPLY)
async def export_roster(
    ctx: Context,
    course: UUID | None = None,
    term: Annotated[UUID | None, Query(description="Only the students of that term.")] = None,
    offering: Annotated[UUID | None, Query(description="Only its students.")] = None,
) -> Response:
    """Everyone, with the courses that they are in now."""
    await catch_up_with_courses(ctx)
    if course is not None:
        await require_course(ctx, course)
    async with ctx.work() as work:
        states = await courses.course_states(work)
        writer = RosterWriter(await people.everyone(work), states)
    chosen = None
    if term or offering:
        chosen = {
            offered.id
            for state in states.values()
            for offered in state.offerings
            if offering in (None, offered.id) and term in (None, offered.term and offered.term.id)
        }
    return csv_reply("roster", *writer.exported(course, chosen))
