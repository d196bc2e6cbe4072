from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_accounts.deps import Deps
from journey_accounts.enrolments.ended_rosters import roster_cautions
from journey_accounts.enrolments.rollovers import catch_up_with_courses
from journey_accounts.invitations.schemas import AccessState
from journey_accounts.people import schemas, store
from journey_accounts.people.changes import save_people
from journey_accounts.people.onboarding import Onboarding
from journey_accounts.people.views import account_etag, person_views
from journey_accounts.rules import ADMIN, MEMBER
from journey_contracts.base import Name
from journey_contracts.calls.accounts import (
    CONTACTS,
    COURSE_STUDENTS,
    NAMES,
    RIGHTS,
    Contact,
    ContactsRequest,
    CourseStudent,
    CourseStudentsRequest,
    NamesRequest,
    RightsRequest,
)
from journey_contracts.people import Person
from journey_contracts.roles import Rights, Role
from journey_runtime import Work, forbidden, found
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    Confirmed,
    Context,
    IdempotentContext,
    Page,
    Paging,
    Routes,
    Window,
    require_confirmed,
)
from journey_school.courses import require_course

routes = Routes("people")


@routes.post("/v1/people", ADMIN, status=201)
async def create_person(
    body: schemas.NewPerson, ctx: IdempotentContext[Deps]
) -> schemas.AddedPerson:
    onboarding = await Onboarding.of(ctx, body)

    async def create(work: Work) -> Person:
        return await onboarding.add(work, body, body.role)

    person = await ctx.idempotent(body, create)
    return schemas.AddedPerson(**dict(person), invitation=await onboarding.invitation())


@routes.get("/v1/people", MEMBER)
async def list_people(
    ctx: Context,
    window: Paging,
    role: schemas.SchoolRole | None = None,
    course: Annotated[UUID | None, Query(description="Those who are in it now.")] = None,
    offering: Annotated[UUID | None, Query(description="The students of one term.")] = None,
    any_term: Annotated[bool, Query(description="Also the course's former students.")] = False,
    access: Annotated[AccessState | None, Query(description="For admins.")] = None,
    q: Annotated[Name | None, Query(description="Part of a name, or an outside id.")] = None,
    ids: Annotated[tuple[UUID, ...] | None, Query(alias="id", max_length=100)] = None,
) -> Page[schemas.PersonView]:
    """An admin sees all. Others see themselves, their advisees, and those whom they teach with."""
    if course is not None:
        await require_course(ctx, course)
        await catch_up_with_courses(ctx)
    if access and ctx.caller.role is not Role.ADMIN:
        raise forbidden("Only an admin sees who has signed in.")
    wanted = schemas.PeopleFilter(ids, role, course, offering, any_term, access, text=q)
    async with ctx.work() as work:
        people = await store.visible(work, ctx.caller, wanted, window)
        return window.page(await person_views(work, ctx.caller, people))


@routes.get("/v1/staff-names", STAFF)
async def get_staff_names(ctx: Context) -> dict[UUID, str]:
    """By id, all who may have approved or written something, those who have left too."""
    async with ctx.work() as work:
        return await store.staff_names(work)


@routes.get("/v1/headcounts", MEMBER)
async def list_headcounts(ctx: Context) -> list[schemas.Headcount]:
    """Of the active people whom you may see, by course and role."""
    async with ctx.work() as work:
        return await store.headcounts(work, ctx.caller)


@routes.get("/v1/me", MEMBER)
async def get_myself(ctx: Context) -> schemas.PersonView:
    return await get_person(UUID(ctx.caller.sub), ctx)


@routes.get("/v1/people/{person}", MEMBER)
async def get_person(person: UUID, ctx: Context) -> schemas.PersonView:
    wanted = schemas.PeopleFilter(people=(person,))
    async with ctx.work() as work:
        seen = await store.visible(work, ctx.caller, wanted, Window(None, 1))
        return found(next(iter(await person_views(work, ctx.caller, seen)), None), "person")


@routes.patch("/v1/people/{person}", ADMIN)
async def change_person(
    person: UUID, body: schemas.PersonChange, ctx: ConditionalContext, confirm: Confirmed = False
) -> schemas.PersonView:
    # Only a new role takes someone off a roster, and a deactivation must never wait for Kafka.
    if body.role and body.active is not False:
        await catch_up_with_courses(ctx)
    async with ctx.work() as work:
        await store.lock_people(work)
        before = await store.require_person(work, person)
        ctx.require_unchanged(account_etag(before))
        after = before.in_role(body.role or before.role)
        after = after.changed(**body.model_dump(exclude_none=True))
        require_confirmed(await roster_cautions(work, [(before, after)]), confirm)
        await save_people(work, [(before, after)])
        (view,) = await person_views(work, ctx.caller, [after])
    return view


@routes.serve(RIGHTS)
async def get_rights(body: RightsRequest, ctx: Context) -> Rights:
    async with ctx.work() as work:
        person = await store.person(work, body.person)
    return Rights(**dict(found(person if person and person.active else None, "person")))


@routes.serve(NAMES)
async def get_names(body: NamesRequest, ctx: Context) -> dict[UUID, str]:
    async with ctx.work() as work:
        return await store.names(work, body.people)


@routes.serve(CONTACTS)
async def get_contacts(body: ContactsRequest, ctx: Context) -> list[Contact]:
    async with ctx.work() as work:
        return await store.contacts(work, body)


@routes.serve(COURSE_STUDENTS, STAFF)
async def list_course_students(body: CourseStudentsRequest, ctx: Context) -> list[CourseStudent]:
    await require_course(ctx, body.course)
    async with ctx.work() as work:
        return await store.course_students(work, body.course)
