from uuid import UUID

from journey_contracts.base import Model, Name
from journey_contracts.courses import Course
from journey_contracts.graph import Node, Patch, Ref
from journey_curriculum import store
from journey_runtime.http.calls import Call, CreatingCall
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.problems import Problem, found, not_found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ADMIN, MEMBER, services
from journey_runtime.work import Work

routes = Routes("courses")


class NewCourse(Model):
    code: Name
    title: Name


@routes.post("/v1/courses", ADMIN, status=201)
async def create_course(body: NewCourse, call: CreatingCall) -> Course:
    async def create(work: Work) -> Course:
        course = await store.add(work, body.code, body.title)
        if course is None:
            raise Problem(409, "code-taken", f"A course has the code {body.code}. Choose another.")
        node = Node(
            ref=Ref("Course", str(course.id)),
            properties={"code": course.code, "name": course.title},
        )
        work.project(Patch(aggregate=f"course/{course.id}", nodes=(node,)))
        return course

    return await call.once(body, create)


@routes.get("/v1/courses", MEMBER)
async def list_courses(call: Call, window: Paging) -> Page[Course]:
    """An admin sees all of the institution's courses, and others their own."""
    async with call.work() as work:
        return window.page(await store.courses(work, call.caller.visible_courses, window))


@routes.get("/v1/courses/{course}", MEMBER)
async def get_course(course: UUID, call: Call) -> Course:
    if not call.caller.may_see(course):
        raise not_found("course")
    async with call.work() as work:
        return found(await store.find(work, str(course)), "course")


@routes.get("/internal/courses", services("ingest"))
async def find_course(id_or_code: Name, call: Call) -> Course:
    async with call.work() as work:
        return found(await store.find(work, id_or_code), "course")
