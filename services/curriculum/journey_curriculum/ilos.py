"""A course's institutional learning outcomes."""

from uuid import UUID

from journey_contracts.base import Model, Name, Note
from journey_contracts.courses import CourseOutcomes, Ilo
from journey_contracts.graph import Edge, Node, Patch, Ref
from journey_contracts.reports import ActionAudited
from journey_curriculum import store
from journey_runtime.http.calls import Call, CreatingCall
from journey_runtime.http.problems import Problem, found, not_found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ADMIN, MEMBER, services
from journey_runtime.work import Work

routes = Routes("courses")
MOST_ILOS = 500


class NewIlo(Model):
    code: Name
    text: Note


@routes.post("/v1/courses/{course}/ilos", ADMIN, status=201)
async def add_ilo(course: UUID, body: NewIlo, call: CreatingCall) -> Ilo:
    async def create(work: Work) -> Ilo:
        await work.lock(course)
        if len((await _outcomes(work, course)).ilos) >= MOST_ILOS:
            raise Problem(409, "too-many-ilos", f"A course has at most {MOST_ILOS} ILOs.")
        ilo = await store.add_ilo(work, course, body.code, body.text)
        if ilo is None:
            raise Problem(409, "code-taken", f"An ILO has the code {body.code}. Choose another.")
        ref = Ref("ILO", str(ilo.id))
        node = Node(ref=ref, properties={"name": ilo.code, "course": str(course)})
        edge = Edge(
            start=Ref("Course", str(course)),
            type="HAS_ILO",
            end=ref,
            properties={"stated_by": work.actor},
        )
        work.project(Patch(aggregate=f"ilo/{ilo.id}", nodes=(node,), edges=(edge,)))
        work.publish(ActionAudited(action="ilo.added", target=ilo.id, course=course))
        return ilo

    return await call.once(body, create)


@routes.get("/v1/courses/{course}/ilos", MEMBER)
async def list_ilos(course: UUID, call: Call) -> CourseOutcomes:
    if not call.caller.may_see(course):
        raise not_found("course")
    async with call.work() as work:
        return await _outcomes(work, course)


@routes.delete("/v1/courses/{course}/ilos/{ilo}", ADMIN, status=204)
async def remove_ilo(course: UUID, ilo: UUID, call: Call) -> None:
    async with call.work() as work:
        if not await store.remove_ilo(work, course, ilo):
            raise not_found("ILO")
        work.project(Patch(aggregate=f"ilo/{ilo}"))
        work.publish(ActionAudited(action="ilo.removed", target=ilo, course=course))


@routes.get("/internal/courses/{course}/ilos", services("extract"))
async def ilos_for_a_prompt(course: UUID, call: Call) -> CourseOutcomes:
    async with call.work() as work:
        return await _outcomes(work, course)


async def _outcomes(work: Work, course: UUID) -> CourseOutcomes:
    known = found(await store.find(work, str(course)), "course")
    return CourseOutcomes(course=known, ilos=tuple(await store.ilos(work, course)))
