from uuid import UUID

from journey_contracts.courses import Course, CourseOutcomes, Ilo
from journey_curriculum.ilos import rules
from journey_curriculum.ilos.schemas import EntryRuling, NewIlo
from journey_curriculum.plans.access import (
    PastOffering,
    audit,
    edit_visible_plan,
    read_plan,
    read_plan_holding,
)
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import IloRecord, Signature
from journey_curriculum.plans.store import edit_plan
from journey_files.text.characters import fold_heading
from journey_runtime import Problem, Work, found
from journey_runtime.http import (
    ADMIN,
    MEMBER,
    STAFF,
    ConditionalContext,
    Context,
    IdempotentContext,
    Routes,
)

routes = Routes("outcomes")
_ILO = "/v1/courses/{course}/ilos/{ilo}"


@routes.post("/v1/courses/{course}/ilos", ADMIN, status=201)
async def add_ilo(course: UUID, body: NewIlo, ctx: IdempotentContext) -> IloRecord:
    async def create(work: Work) -> IloRecord:
        async with edit_plan(work, course) as plan:
            return _save_ilo(work, plan, ctx.new_id(), body, "ilo.added")

    return await ctx.idempotent(body, create)


@routes.get("/v1/courses/{course}/ilos", MEMBER)
async def list_ilos(course: UUID, ctx: Context, offering: PastOffering = None) -> CourseOutcomes:
    plan = await read_plan(ctx, course, offering)
    ilos = tuple(Ilo(**dict(ilo)) for ilo in plan.ordered_ilos)
    return CourseOutcomes(course=Course(**dict(plan.course)), ilos=ilos)


@routes.get("/v1/courses/{course}/ilo-mappings", STAFF)
async def list_ilo_mappings(
    course: UUID, ctx: Context, offering: PastOffering = None
) -> list[IloRecord]:
    """Every ILO of the course, with its mappings and suggestions."""
    return (await read_plan(ctx, course, offering)).ordered_ilos


@routes.get(_ILO, STAFF)
async def get_ilo(
    course: UUID, ilo: UUID, ctx: Context, offering: PastOffering = None
) -> IloRecord:
    """With its mappings, and ranked suggestions from each framework."""
    return found((await read_plan_holding(ctx, course, offering, ilo)).ilos.get(ilo), "ILO")


@routes.put(_ILO, ADMIN)
async def change_ilo(course: UUID, ilo: UUID, body: NewIlo, ctx: ConditionalContext) -> IloRecord:
    """New words send its mappings back for another look, those from objectives too."""
    async with edit_visible_plan(ctx, course) as (work, plan):
        ctx.require_unchanged(found(plan.ilos.get(ilo), "ILO").etag)
        return _save_ilo(work, plan, ilo, body, "ilo.edited")


@routes.delete(_ILO, ADMIN, status=204)
async def remove_ilo(course: UUID, ilo: UUID, ctx: ConditionalContext) -> None:
    async with edit_visible_plan(ctx, course) as (work, plan):
        existing = found(plan.ilos.get(ilo), "ILO")
        ctx.require_unchanged(existing.etag)
        rules.remove_ilo(plan, ilo, Signature.now(work.actor).at)
        audit(work, "ilo.removed", ilo, plan, name=existing.label)


@routes.put(f"{_ILO}/mappings", ADMIN)
async def map_ilo(course: UUID, ilo: UUID, body: EntryRuling, ctx: ConditionalContext) -> IloRecord:
    """Accepts one entry of a framework, suggested or not. The ILO's other mappings stay."""
    async with edit_visible_plan(ctx, course) as (work, plan):
        existing = found(plan.ilos.get(ilo), "ILO")
        signature = Signature.now(work.actor)
        ctx.require_unchanged(existing.mappings_etag)
        edition = plan.frameworks[body.framework]
        if body.edition not in (None, edition.edition):
            detail = f"Nothing was saved, because a new edition of {edition.name} is in force."
            raise Problem(412, "changed-since", detail)
        if body.accepted:
            plan.put(rules.accept(existing, edition, body.code, signature))
        else:
            plan.put(rules.reject(existing, edition, body.code, signature))
        action = "framework_mapping." + ("approve" if body.accepted else "reject")
        mapping = found(rules.mapping_of(plan.ilos[ilo], body.framework, body.code), "mapping")
        entry = f"{body.framework.upper()} {mapping.code} {mapping.title}".strip()
        audit(work, action, ilo, plan, f"{existing.code}: {entry}")
        return plan.ilos[ilo]


def _save_ilo(work: Work, plan: Plan, key: UUID, body: NewIlo, action: str) -> IloRecord:
    taken = {fold_heading(other.code) for other in plan.ilos.values() if other.id != key}
    if fold_heading(body.code) in taken:
        raise Problem(409, "code-taken", f"An ILO has the code {body.code}. Choose another.")
    ilo = rules.put_ilo(plan, key, body.code, body.text, Signature.now(work.actor))
    audit(work, action, key, plan, ilo.label)
    return ilo
