from uuid import UUID

from journey_contracts.base import Model, Name, Note
from journey_contracts.courses import Course, CourseOutcomes, Ilo, MappedFramework
from journey_contracts.formatting import natural_order
from journey_curriculum.outcomes import rules
from journey_curriculum.plans.access import (
    PastOffering,
    audit,
    editing,
    read_plan,
    read_plan_with,
    require_sight,
)
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import IloRecord, Signature
from journey_curriculum.plans.store import COURSES, ILOS, revising
from journey_files.text.characters import fold_heading
from journey_runtime import Problem, Work, found
from journey_runtime.http import (
    ADMIN,
    MEMBER,
    STAFF,
    ConditionalContext,
    Context,
    IdempotentContext,
    RequestContext,
    Routes,
)
from journey_runtime.http.rules import services

routes = Routes("outcomes")
_ILO = "/v1/courses/{course}/ilos/{ilo}"


class NewIlo(Model):
    code: Name
    text: Note


class EntryRuling(Model):
    framework: MappedFramework
    code: Name
    accepted: bool = True
    """False takes the mapping away, or turns the suggestion down."""
    edition: Name | None = None
    """The one in which you read the entry. If another is in force, nothing is changed."""


@routes.post("/v1/courses/{course}/ilos", ADMIN, status=201)
async def add_ilo(course: UUID, body: NewIlo, ctx: IdempotentContext) -> IloRecord:
    async def create(work: Work) -> IloRecord:
        async with revising(work, course) as plan:
            return _state(work, plan, ctx.new_id(), body, "ilo.added")

    return await ctx.idempotent(body, create)


@routes.get("/v1/courses/{course}/ilos", MEMBER)
async def list_ilos(course: UUID, ctx: Context, offering: PastOffering = None) -> CourseOutcomes:
    return await _outcomes(ctx, course, offering)


@routes.get("/internal/courses/{course}/ilos", services("extract"))
async def ilos_for_a_prompt(course: UUID, ctx: Context) -> CourseOutcomes:
    return await _outcomes(ctx, course, None)


@routes.get("/v1/courses/{course}/ilo-mappings", STAFF)
async def list_ilo_mappings(
    course: UUID, ctx: Context, offering: PastOffering = None
) -> list[IloRecord]:
    """Every ILO of the course, with its mappings and suggestions."""
    ilos = (await read_plan(ctx, course, offering)).ilos.values()
    return sorted(ilos, key=lambda each: natural_order(each.code))


@routes.get(_ILO, STAFF)
async def get_ilo(
    course: UUID, ilo: UUID, ctx: Context, offering: PastOffering = None
) -> IloRecord:
    """With its mappings, and ranked suggestions from each framework."""
    return found((await read_plan_with(ctx, course, offering, ilo)).ilos.get(ilo), "ILO")


@routes.put(_ILO, ADMIN)
async def change_ilo(course: UUID, ilo: UUID, body: NewIlo, ctx: ConditionalContext) -> IloRecord:
    """New words send its mappings back for another look, those from objectives too."""
    async with editing(ctx, course) as (work, plan):
        ctx.require_unchanged(found(plan.ilos.get(ilo), "ILO").etag)
        return _state(work, plan, ilo, body, "ilo.edited")


@routes.delete(_ILO, ADMIN, status=204)
async def remove_ilo(course: UUID, ilo: UUID, ctx: ConditionalContext) -> None:
    async with editing(ctx, course) as (work, plan):
        held = found(plan.ilos.get(ilo), "ILO")
        ctx.require_unchanged(held.etag)
        rules.remove_ilo(plan, ilo, Signature.now(work.actor).at)
        audit(work, "ilo.removed", ilo, plan, name=held.label)


@routes.put(f"{_ILO}/mappings", ADMIN)
async def map_ilo(course: UUID, ilo: UUID, body: EntryRuling, ctx: ConditionalContext) -> IloRecord:
    """Accepts one entry of a framework, suggested or not. The ILO's other mappings stay."""
    async with editing(ctx, course) as (work, plan):
        held, signed = found(plan.ilos.get(ilo), "ILO"), Signature.now(work.actor)
        ctx.require_unchanged(held.mappings_etag)
        edition = plan.frameworks[body.framework]
        if body.edition not in (None, edition.edition):
            detail = f"Nothing was saved, because a new edition of {edition.name} is in force."
            raise Problem(412, "changed-since", detail)
        if body.accepted:
            plan.put(rules.accept(held, edition, body.code, signed))
        else:
            plan.put(rules.turn_down(held, edition, body.code, signed))
        action = "framework_mapping." + ("approve" if body.accepted else "reject")
        audit(work, action, ilo, plan, f"{held.code}: {body.framework.upper()} {body.code}")
        return plan.ilos[ilo]


def _state(work: Work, plan: Plan, key: UUID, body: NewIlo, action: str) -> IloRecord:
    if any(
        ilo.id != key and fold_heading(ilo.code) == fold_heading(body.code)
        for ilo in plan.ilos.values()
    ):
        raise Problem(409, "code-taken", f"An ILO has the code {body.code}. Choose another.")
    ilo = rules.state_ilo(plan, key, body.code, body.text, Signature.now(work.actor))
    audit(work, action, key, plan, ilo.label)
    return ilo


async def _outcomes(ctx: RequestContext, course: UUID, offering: UUID | None) -> CourseOutcomes:
    require_sight(ctx, course)
    if offering:
        plan = await read_plan(ctx, course, offering)
        record = plan.course
        ilos = plan.ilos.values()
    else:
        async with ctx.work() as work:
            record = found(await COURSES.get(work, course), "course")
            ilos = (await ILOS.load(work, offering=record.offering)).values()
    ordered = sorted(ilos, key=lambda ilo: natural_order(ilo.code))
    return CourseOutcomes(
        course=Course(**dict(record)), ilos=tuple(Ilo(**dict(ilo)) for ilo in ordered)
    )
