"""Who teaches, directs, is enrolled and advises. It shows in each person's next token."""

from uuid import UUID

from journey_accounts.people import store
from journey_accounts.people.person import ADVISING, TEACHING, Person, with_or_without
from journey_accounts.rules import ADMIN
from journey_contracts.base import Model, Name
from journey_contracts.roles import Role
from journey_runtime.http.calls import Call, RouteCall
from journey_runtime.http.problems import Problem, found
from journey_runtime.http.routes import Routes
from journey_runtime.work import Work

routes = Routes("people")

_STUDYING = (Role.STUDENT,)


class Teaching(Model):
    director: bool = False
    """A course director also manages the course's queue and verifies its mappings."""


class Enrolment(Model):
    section: Name | None = None
    """Its name. With none, the student is in the course's first section."""


@routes.put("/v1/courses/{course}/teachers/{person}", ADMIN, status=204)
async def add_teacher(course: UUID, person: UUID, call: Call, body: Teaching | None = None) -> None:
    """It shows in the person's next token."""
    await _set_course(call, course, person, TEACHING, True, bool(body and body.director))


@routes.delete("/v1/courses/{course}/teachers/{person}", ADMIN, status=204)
async def remove_teacher(course: UUID, person: UUID, call: Call) -> None:
    await _set_course(call, course, person, TEACHING, False)


@routes.put("/v1/courses/{course}/students/{student}", ADMIN, status=204)
async def enrol_student(
    course: UUID, student: UUID, call: Call, body: Enrolment | None = None
) -> None:
    """With no body, one who is enrolled already stays in their section."""
    await _set_course(call, course, student, _STUDYING, True, enrolment=body)


@routes.delete("/v1/courses/{course}/students/{student}", ADMIN, status=204)
async def unenrol_student(course: UUID, student: UUID, call: Call) -> None:
    await _set_course(call, course, student, _STUDYING, False)


@routes.put("/v1/people/{student}/advisors/{advisor}", ADMIN, status=204)
async def add_advisor(student: UUID, advisor: UUID, call: Call) -> None:
    """An advisor, or one of the faculty."""
    await _set_advisor(call, student, advisor, True)


@routes.delete("/v1/people/{student}/advisors/{advisor}", ADMIN, status=204)
async def remove_advisor(student: UUID, advisor: UUID, call: Call) -> None:
    await _set_advisor(call, student, advisor, False)


async def _set_course(
    call: RouteCall,
    course: UUID,
    person: UUID,
    roles: tuple[Role, ...],
    member: bool,
    directs: bool = False,
    enrolment: Enrolment | None = None,
) -> None:
    await call.require_course(course)
    async with call.work() as work:
        await store.lock_people(work)
        before = await _in_role(work, person, roles)
        section = enrolment.section if enrolment else before.sections.get(course)
        await store.save(work, [(before, before.in_course(course, member, directs, section))])


async def _set_advisor(call: RouteCall, student: UUID, advisor: UUID, advises: bool) -> None:
    async with call.work() as work:
        await store.lock_people(work)
        before = await _in_role(work, student, _STUDYING)
        await _in_role(work, advisor, ADVISING)
        advisors = with_or_without(before.advisors, advisor, advises)
        await store.save(work, [(before, before.changed(advisors=advisors))])


async def _in_role(work: Work, person: UUID, roles: tuple[Role, ...]) -> Person:
    known = found(await store.person(work, person), "person")
    if known.role not in roles:
        detail = f"This takes the role {roles[0]}, and {known.name} has the role {known.role}."
        raise Problem(409, f"not-{roles[0]}", detail)
    return known
