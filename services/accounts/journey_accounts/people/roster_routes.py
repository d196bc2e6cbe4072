from typing import Annotated
from uuid import UUID

from fastapi import Form, Response

from journey_accounts.joining.invitations import invite, require_mail
from journey_accounts.people import store
from journey_accounts.people.person import SchoolRole
from journey_accounts.people.roster import LAYOUT, Roster, exported
from journey_accounts.rules import ADMIN
from journey_accounts.signing_in.store import has_password
from journey_contracts.courses import Course
from journey_files import exchange
from journey_files.exchange import CSV_REPLY, LARGEST_FORM, Counts, ImportReport, TableForm
from journey_files.tables import Table, folded
from journey_runtime.http.calls import Call, CreatingCall, RouteCall
from journey_runtime.http.routes import Routes
from journey_runtime.work import Work

routes = Routes("imports and exports")


@routes.post("/v1/imports/roster", ADMIN, largest_body=LARGEST_FORM)
async def import_roster(
    sent: TableForm,
    call: CreatingCall,
    role: Annotated[SchoolRole | None, Form(description="For rows that name none.")] = None,
    course: Annotated[UUID | None, Form(description="For rows that name none.")] = None,
    send_invitations: Annotated[bool, Form(description="To those with no password.")] = False,
) -> ImportReport:
    """People with their roles, courses, advisors and outside ids. It takes no one off a course."""
    if course is not None:
        await call.require_course(course)
    if send_invitations:
        require_mail(call.runtime)
    codes = {folded(each.code): each.id for each in await _courses(call)}

    async def take(work: Work, table: Table, counts: Counts) -> None:
        await store.lock_people(work)
        known = {person.id: person for person in await store.everyone(work)}
        listed = Roster(work.institution, codes, role, course).read(table, list(known.values()))
        exchange.refuse_faults(table)
        pairs = [(known.get(person.id), person) for person in listed]
        await store.save(work, [pair for pair in pairs if counts.count("people", *pair)])
        for person in listed if send_invitations else ():
            if person.active and not await has_password(work, person.id):
                counts.count("invitations", None, await invite(work, person))

    options = role, course, send_invitations
    return await exchange.run_import(call, sent, "roster", LAYOUT, take, options)


@routes.get("/v1/exports/roster", ADMIN, json=False, openapi=CSV_REPLY)
async def export_roster(call: Call) -> Response:
    courses = await _courses(call)
    async with call.work() as work:
        header, *rows = exported(await store.everyone(work), courses)
    return exchange.csv_reply("roster", list(map(str, header)), rows)


async def _courses(call: RouteCall) -> list[Course]:
    return await call.ask_for_all("curriculum", "/v1/courses", Course)
