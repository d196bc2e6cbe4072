"""Mapping objectives to ILOs outside the queue, the school's rule for it, and what is unmapped."""

from dataclasses import replace
from uuid import UUID

from journey_contracts.base import Model, Note
from journey_curriculum.objectives import fulfilling
from journey_curriculum.objectives.routes import SLO
from journey_curriculum.plans.access import PastOffering, audit, editing, read_plan
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import LinkState, Signature, Slo
from journey_curriculum.plans.store import COURSES, load_plan, needs_second_person, save_plan
from journey_curriculum.storage import changed, lock_curriculum
from journey_runtime import forbidden, found
from journey_runtime.http import ADMIN, STAFF, ConditionalContext, Context, Routes, etag_of

routes = Routes("sessions and objectives")
_LINK = f"{SLO}/fulfills/{{ilo}}"


class Judgement(Model):
    ilo: UUID | None
    """The same ILO verifies the mapping, another reassigns it, and null rejects it."""
    reason: Note | None = None


class MappingPolicy(Model):
    second_person: bool
    """Whether a mapping must be verified by someone other than the one who mapped it."""


class PolicyInForce(MappingPolicy):
    etag: str


class Unmapped(Model):
    id: UUID
    code: str | None
    text: str
    drafts: int
    """Its mappings that wait to be verified."""


class MapGaps(Model):
    orphan_objectives: list[Unmapped]
    """Approved objectives with no verified mapping to an ILO."""
    unfulfilled_ilos: list[Unmapped]
    """ILOs with no verified mapping from an objective."""


@routes.put(_LINK, STAFF)
async def map_objective(course: UUID, objective: UUID, ilo: UUID, ctx: ConditionalContext) -> Slo:
    """It is a draft until a course director or an admin has verified it."""
    async with editing(ctx, course) as (work, plan):
        held = _as_shown(plan, objective, ilo, ctx)
        plan.put(fulfilling.map_to(plan, held, ilo, Signature.now(work.actor)))
        if plan.slos[objective] != held:
            detail = f"{plan.ilos[ilo].code}: {held.text}"
            audit(work, "objective_mapping.approve", objective, plan, detail)
        return plan.slos[objective]


@routes.delete(_LINK, STAFF, status=204)
async def unmap_objective(
    course: UUID, objective: UUID, ilo: UUID, ctx: ConditionalContext
) -> None:
    """Once it has been verified or rejected, only a course director or an admin may."""
    async with editing(ctx, course) as (work, plan):
        held = _as_shown(plan, objective, ilo, ctx)
        link = found(held.link_to(ilo), "mapping")
        if link.state is not LinkState.MAPPED and not ctx.caller.manages(course):
            raise forbidden(f"Only a course director or an admin removes a {link.state} mapping.")
        asking = held.asking.again(Signature.now(work.actor).at)
        plan.put(changed(fulfilling.unmap(held, ilo), asking=asking))
        detail = f"{plan.ilos[ilo].code}: {held.text}"
        audit(work, "objective_mapping.removed", objective, plan, detail)


@routes.put(f"{_LINK}/judgement", STAFF)
async def judge_mapping(
    course: UUID, objective: UUID, ilo: UUID, body: Judgement, ctx: ConditionalContext
) -> Slo:
    """For a course director or an admin, other than the one who mapped it."""
    async with editing(ctx, course) as (work, plan):
        if not ctx.caller.manages(course):
            raise forbidden("Only a course director or an admin verifies a mapping.")
        held = _as_shown(plan, objective, ilo, ctx)
        link = found(next((it for it in held.live_links if it.ilo == ilo), None), "mapping")
        link, signed = changed(link, queued=False), Signature.now(work.actor)
        plan.put(fulfilling.judge(plan, held, link, body.ilo, signed, body.reason))
        verdict = {ilo: "approve", None: "reject"}.get(body.ilo, "reassign")
        detail = ": ".join(filter(None, [plan.ilos[ilo].code, held.text, body.reason]))
        audit(work, f"mapping_verification.{verdict}", objective, plan, detail)
        return plan.slos[objective]


@routes.get("/v1/courses/{course}/unmapped", STAFF)
async def list_unmapped(course: UUID, ctx: Context, offering: PastOffering = None) -> MapGaps:
    plan = await read_plan(ctx, course, offering)
    of_slo = {it.id: [link.state for link in it.live_links] for it in plan.slos.values()}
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
        await work.db.execute(
            """
            INSERT INTO policies (second_person) VALUES ($1)
            ON CONFLICT (institution) DO UPDATE SET second_person = $1
            """,
            body.second_person,
        )
        rule = "must" if body.second_person else "need not"
        detail = f"A second person {rule} verify a mapping."
        audit(work, "mapping_policy.changed", work.institution, detail=detail)
    return _policy(body.second_person)


def _policy(second_person: bool) -> PolicyInForce:
    return PolicyInForce(second_person=second_person, etag=etag_of(second_person))


def _as_shown(plan: Plan, objective: UUID, ilo: UUID, ctx: ConditionalContext) -> Slo:
    """A mapping rests on the words at both of its ends."""
    held = found(plan.slos.get(objective), "objective")
    ctx.require_unchanged(f"{held.mappings_etag}.{found(plan.ilos.get(ilo), 'ILO').etag}")
    return held
