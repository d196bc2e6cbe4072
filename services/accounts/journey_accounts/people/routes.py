from typing import Annotated, Literal
from uuid import UUID, uuid4

from pydantic import AfterValidator, Field, SecretStr

from journey_accounts import credentials
from journey_accounts.people import store
from journey_accounts.people.store import Institution, Person
from journey_contracts.base import Model, Name
from journey_contracts.reports import ActionAudited
from journey_contracts.roles import Role
from journey_runtime.http.calls import Call, CreatingCall, RouteCall
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.problems import Problem, found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ADMIN, MEMBER, SUPER_ADMIN
from journey_runtime.work import Work

routes = Routes("people")


def _check_email(address: str) -> str:
    user, _, domain = address.rpartition("@")
    if not user or "." not in domain or len(address.split()) > 1:
        raise ValueError("must be an e-mail address")
    return address


class NewAdmin(Model):
    name: Name
    email: Annotated[Name, AfterValidator(_check_email)]
    password: SecretStr = Field(min_length=12, max_length=1024)


class NewPerson(NewAdmin):
    role: Literal[Role.ADMIN, Role.FACULTY, Role.ADVISOR, Role.STUDENT]


class NewInstitution(Model):
    name: Name
    admin: NewAdmin


@routes.post("/v1/institutions", SUPER_ADMIN, status=201)
async def create_institution(body: NewInstitution, call: CreatingCall) -> Institution:
    """With its first admin, who then adds everyone else."""
    hashed = await credentials.hash_password(body.admin.password.get_secret_value())

    async def create(work: Work) -> Institution:
        async with work.within(uuid4()) as school:
            institution = await store.add_institution(school, body.name)
            await _add(school, body.admin, Role.ADMIN, hashed)
        return institution

    return await call.once(body, create)


@routes.get("/v1/institutions", SUPER_ADMIN)
async def list_institutions(call: Call, window: Paging) -> Page[Institution]:
    async with call.work() as work:
        return window.page(await store.institutions(work, window))


@routes.post("/v1/people", ADMIN, status=201)
async def create_person(body: NewPerson, call: CreatingCall) -> Person:
    hashed = await credentials.hash_password(body.password.get_secret_value())

    async def create(work: Work) -> Person:
        return await _add(work, body, body.role, hashed)

    return await call.once(body, create)


@routes.get("/v1/people", ADMIN)
async def list_people(call: Call, window: Paging) -> Page[Person]:
    async with call.work() as work:
        return window.page(await store.people(work, window))


@routes.get("/v1/me", MEMBER)
async def get_myself(call: Call) -> Person:
    async with call.work() as work:
        return found(await store.person(work, UUID(call.caller.sub)), "person")


@routes.put("/v1/courses/{course}/teachers/{person}", ADMIN, status=204)
async def add_teacher(course: UUID, person: UUID, call: Call) -> None:
    """It shows in the person's next token."""
    await _set_teaching(call, course, person, teaches=True)


@routes.delete("/v1/courses/{course}/teachers/{person}", ADMIN, status=204)
async def remove_teacher(course: UUID, person: UUID, call: Call) -> None:
    await _set_teaching(call, course, person, teaches=False)


async def _add(work: Work, new: NewAdmin, role: Role, hashed: str) -> Person:
    person = await store.add_person(work, new.name, new.email, role)
    if not await store.add_password(work, person, hashed):
        raise Problem(409, "email-taken", "Someone signs in with that address. Give another.")
    work.publish(ActionAudited(action="person.added", target=person.id, detail=role))
    return person


async def _set_teaching(call: RouteCall, course: UUID, person: UUID, teaches: bool) -> None:
    await call.require_course(course)
    async with call.work() as work:
        teacher = found(await store.person(work, person), "person")
        if teacher.role not in (Role.FACULTY, Role.ADMIN):
            raise Problem(409, "not-faculty", f"Only faculty teach, and this is a {teacher.role}.")
        if await store.set_teaching(work, person, course, teaches):
            action = "teacher.added" if teaches else "teacher.removed"
            work.publish(ActionAudited(action=action, target=person, course=course))
