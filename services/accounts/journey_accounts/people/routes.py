import asyncio
from contextlib import suppress
from typing import Annotated
from uuid import UUID

from fastapi import Query
from pydantic import Field

from journey_accounts.courses.ended_rosters import roster_cautions
from journey_accounts.courses.following import ask_ended_terms, catch_up
from journey_accounts.joining.access import AccessState
from journey_accounts.people import store
from journey_accounts.people.adding import AddedPerson, Adding, Newcomer
from journey_accounts.people.person import Person, SchoolRole, System
from journey_accounts.people.store import Headcount, PeopleFilter
from journey_accounts.people.views import PersonView, account_etag, viewed
from journey_accounts.rules import ADMIN, MEMBER
from journey_contracts.addresses import Email
from journey_contracts.base import Model, Name
from journey_contracts.roles import Contact, ContactsAsked, PeopleAsked, Rights, Role
from journey_runtime.failures import Unavailable
from journey_runtime.http.calls import Call, CreatingCall
from journey_runtime.http.confirming import Confirmed, require_confirmed
from journey_runtime.http.paging import Page, Paging, Window
from journey_runtime.http.problems import forbidden, found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF, services
from journey_runtime.http.versions import UpdatingCall
from journey_runtime.work import Work

routes = Routes("people")

_CATCH_UP_SECONDS = 3

OutsideIds = Annotated[dict[System, Name], Field(max_length=20)]


class NewPerson(Newcomer):
    role: SchoolRole
    outside_ids: OutsideIds = Field(default_factory=dict)


class PersonChange(Model):
    """What is left out stays as it is."""

    name: Name | None = None
    email: Email | None = None
    """Changed together with the name, it ends their password."""
    role: SchoolRole | None = None
    """A new role ends their courses, unless it is between faculty and admin."""
    active: bool | None = None
    """False ends their sign-ins. What they decided keeps their name."""
    outside_ids: OutsideIds | None = None


@routes.post("/v1/people", ADMIN, status=201)
async def create_person(body: NewPerson, call: CreatingCall) -> AddedPerson:
    adding = await Adding.of(call.runtime, body)

    async def create(work: Work) -> Person:
        return await adding.add(work, body.role, body.outside_ids)

    person = await call.once(body, create)
    return AddedPerson(**dict(person), invitation=await adding.outcome(call))


@routes.get("/v1/people", MEMBER)
async def list_people(
    call: Call,
    window: Paging,
    role: SchoolRole | None = None,
    course: Annotated[UUID | None, Query(description="Those who are in it now.")] = None,
    offering: Annotated[UUID | None, Query(description="The students of one term.")] = None,
    any_term: Annotated[bool, Query(description="Also the course's former students.")] = False,
    access: Annotated[AccessState | None, Query(description="For admins.")] = None,
    q: Annotated[Name | None, Query(description="Part of a name, or an outside id.")] = None,
    ids: Annotated[tuple[UUID, ...] | None, Query(alias="id", max_length=100)] = None,
) -> Page[PersonView]:
    """An admin sees all. Others see themselves, their advisees, and those whom they teach with."""
    if course is not None:
        await call.require_course(course)
        # So that a rollover shows at once. A list can do without, while curriculum is down.
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(_CATCH_UP_SECONDS):
                await catch_up(call, course)
    if access and call.caller.role is not Role.ADMIN:
        raise forbidden("Only an admin sees who has signed in.")
    wanted = PeopleFilter(
        people=ids,
        role=role,
        course=course,
        offering=offering,
        any_term=any_term,
        access=access,
        text=q,
    )
    async with call.work() as work:
        people = await store.visible(work, call.caller, wanted, window)
        return window.page(await viewed(work, call.caller, people))


@routes.get("/v1/staff-names", STAFF)
async def get_staff_names(call: Call) -> dict[UUID, str]:
    """By id, all who may have approved or written something, those who have left too."""
    async with call.work() as work:
        return await store.staff_names(work)


@routes.get("/v1/headcounts", MEMBER)
async def list_headcounts(call: Call) -> list[Headcount]:
    """Of the active people whom you may see, by course and role."""
    async with call.work() as work:
        return await store.headcounts(work, call.caller)


@routes.get("/v1/me", MEMBER)
async def get_myself(call: Call) -> PersonView:
    return await get_person(UUID(call.caller.sub), call)


@routes.get("/v1/people/{person}", MEMBER)
async def get_person(person: UUID, call: Call) -> PersonView:
    async with call.work() as work:
        seen = await store.visible(
            work, call.caller, PeopleFilter(people=[person]), Window(None, 1)
        )
        return found(next(iter(await viewed(work, call.caller, seen)), None), "person")


@routes.patch("/v1/people/{person}", ADMIN)
async def change_person(
    person: UUID, body: PersonChange, call: UpdatingCall, confirm: Confirmed = False
) -> PersonView:
    # Only this asks curriculum, so that a deactivation never waits for it.
    async with call.work() as work:
        stored = found(await store.person(work, person), "person")
    leaves_courses = stored.in_role(body.role or stored.role).enrolments != stored.enrolments
    ended = await ask_ended_terms(call) if leaves_courses and not confirm else []
    async with call.work() as work:
        await store.lock_people(work)
        before = found(await store.person(work, person), "person")
        call.require_unchanged(account_etag(before))
        after = before.in_role(body.role or before.role)
        after = after.changed(**body.model_dump(exclude_none=True))
        require_confirmed(roster_cautions(ended, [(before, after)]), confirm)
        await store.save(work, [(before, after)])
        (view,) = await viewed(work, call.caller, [after])
    return view


@routes.get("/internal/people/{person}/rights", services("review"))
async def get_rights(person: UUID, call: Call) -> Rights:
    async with call.work() as work:
        known = await store.person(work, person)
    return Rights(**dict(found(known if known and known.active else None, "person")))


@routes.post(
    "/internal/people/names",
    services("curriculum", "exams", "insights", "item-bank", "mastery", "review"),
)
async def get_names(body: PeopleAsked, call: Call) -> dict[UUID, str]:
    async with call.work() as work:
        return await store.names(work, body.people)


@routes.post("/internal/people/contacts", services("notifications"))
async def get_contacts(body: ContactsAsked, call: Call) -> list[Contact]:
    async with call.work() as work:
        return await store.contacts(work, body)
