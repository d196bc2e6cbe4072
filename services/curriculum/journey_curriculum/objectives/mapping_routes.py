"""Mapping objectives to ILOs outside the queue, the school's rule for it, and what is unmapped."""

from dataclasses import replace
from uuid import UUID

from journey_curriculum.objectives import ilo_mapping
from journey_curriculum.objectives.routes import SLO
from journey_curriculum.objectives.schemas import (
    Judgement,
    MapGaps,
    MappingPolicy,
    PolicyInForce,
    Unmapped,
)
from journey_curriculum.plans.access import PastOffering, audit, edit_visible_plan, read_plan
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import LinkState, Signature, Slo, changed
from journey_curriculum.plans.store import (
    COURSES,
    load_plan,
    needs_second_person,
    save_plan,
    save_policy,
)
from journey_curriculum.store import lock_curriculum
from journey_runtime import forbidden, found
from journey_runtime.http import ADMIN, STAFF, ConditionalContext, Context, Routes, etag_of

routes = Routes("sessions and objectives")
_LINK = f"{SLO}/fulfills/{{ilo}}"


@routes.put(_LINK, STAFF)
async def map_objective(course: UUID, objective: UUID, ilo: UUID, ctx: ConditionalContext) -> Slo:
    """It is a draft until a course director or an admin has verified it."""
    async with edit_visible_plan(ctx, course) as (work, plan):
        slo = _as_shown(plan, objective, ilo, ctx)
        plan.put(ilo_mapping.map_to(plan, slo, ilo, Signature.now(work.actor)))
        if plan.slos[objective] != slo:
            detail = f"{plan.ilos[ilo].code}: {slo.text}"
            audit(work, "objective_mapping.approve", objective, plan, detail)
        return plan.slos[objective]


@routes.delete(_LINK, STAFF, status=204)
async def unmap_objective(
    course: UUID, objective: UUID, ilo: UUID, ctx: ConditionalContext
) -> None:
    """Once it has been verified or rejected, only a course director or an admin may."""
    async with edit_visible_plan(ctx, course) as (work, plan):
        slo = _as_shown(plan, objective, ilo, ctx)
        link = found(slo.link_to(ilo), "mapping")
        if link.state is not LinkState.MAPPED and not ctx.caller.manages(course):
            raise forbidden(f"Only a course director or an admin removes a {link.state} mapping.")
        asking = slo.asking.again(Signature.now(work.actor).at)
        plan.put(changed(ilo_mapping.unmap(slo, ilo), asking=asking))
        detail = f"{plan.ilos[ilo].code}: {slo.text}"
        audit(work, "objective_mapping.removed", objective, plan, detail)


@routes.put(f"{_LINK}/judgement", STAFF)
async def judge_mapping(
    course: UUID, objective: UUID, ilo: UUID, body: Judgement, ctx: ConditionalContext
) -> Slo:
    """For a course director or an admin, other than the one who mapped it."""
    async with edit_visible_plan(ctx, course) as (work, plan):
        if not ctx.caller.manages(course):
            raise forbidden("Only a course director or an admin verifies a mapping.")
        slo = _as_shown(plan, objective, ilo, ctx)
        link = found(next((link for link in slo.live_links if link.ilo == ilo), None), "mapping")
        link = changed(link, queued=False)
        signature = Signature.now(work.actor)
        plan.put(ilo_mapping.judge(plan, slo, link, body.ilo, signature, body.reason))
        verdict = {ilo: "approve", None: "reject"}.get(body.ilo, "reassign")
        detail = ": ".join(filter(None, [plan.ilos[ilo].code, slo.text, body.reason]))
        audit(work, f"mapping_verification.{verdict}", objective, plan, detail)
        return plan.slos[objective]


@routes.get("/v1/courses/{course}/unmapped", STAFF)
async def list_unmapped(course: UUID, ctx: Context, offering: PastOffering = None) -> MapGaps:
    plan = await read_plan(ctx, course, offering)
    of_slo = {slo.id: [link.state for link in slo.live_links] for slo in plan.slos.values()}
    of_ilo: dict[UUID, list[LinkState]] = {key: [] for key in plan.ilos}
    for slo in plan.slos.values():
        for link in slo.live_links:
            of_ilo[link.ilo].append(link.state)
    return MapGaps(
        orphan_objectives=[
            Unmapped(drafts=len(of_slo[slo.id]), **dict(slo))
            for slo in plan.ordered_slos
            if slo.is_approved and LinkState.VERIFIED not in of_slo[slo.id]
        ],
        unfulfilled_ilos=[
            Unmapped(drafts=len(of_ilo[ilo.id]), **dict(ilo))
            for ilo in plan.ordered_ilos
            if LinkState.VERIFIED not in of_ilo[ilo.id]
        ],
    )


@routes.get("/v1/mapping-policy", STAFF)
async def get_mapping_policy(ctx: Context) -> PolicyInForce:
    async with ctx.work() as work:
        return _policy(await needs_second_person(work))


@routes.put("/v1/mapping-policy", ADMIN)
async def set_mapping_policy(body: MappingPolicy, ctx: ConditionalContext) -> PolicyInForce:
    """What has been verified stays verified."""
    async with ctx.work() as work:
        await lock_curriculum(work)
        current = _policy(await needs_second_person(work))
        ctx.require_unchanged(current.etag)
        if body.second_person == current.second_person:
            return current
        for course in await COURSES.load(work):
            before = await load_plan(work, course)
            await save_plan(work, before, replace(before, second_person=body.second_person))
        await save_policy(work, body.second_person)
        rule = "must" if body.second_person else "need not"
        detail = f"A second person {rule} verify a mapping."
        audit(work, "mapping_policy.changed", work.institution, detail=detail)
    return _policy(body.second_person)


def _policy(second_person: bool) -> PolicyInForce:
    return PolicyInForce(second_person=second_person, etag=etag_of(second_person))


def _as_shown(plan: Plan, objective: UUID, ilo: UUID, ctx: ConditionalContext) -> Slo:
    """A mapping rests on the words at both of its ends."""
    slo = found(plan.slos.get(objective), "objective")
    ctx.require_unchanged(f"{slo.mappings_etag}.{found(plan.ilos.get(ilo), 'ILO').etag}")
    return slo
