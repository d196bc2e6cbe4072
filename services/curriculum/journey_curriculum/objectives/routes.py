from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name, Note
from journey_contracts.reviews import Verdict
from journey_curriculum.objectives import rules
from journey_curriculum.plans.access import (
    PastOffering,
    audit,
    editing,
    read_plan,
    read_plan_with,
    require_sight,
)
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Approval, Asking, Signature, Slo
from journey_curriculum.plans.store import revising
from journey_curriculum.storage import changed
from journey_curriculum.teaching.copies import concepts_by_id
from journey_runtime import Work, found, not_found
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    Context,
    IdempotentContext,
    Page,
    Paging,
    Routes,
)

routes = Routes("sessions and objectives")
_SLOS = "/v1/courses/{course}/objectives"
SLO = f"{_SLOS}/{{objective}}"


class NewSlo(Model):
    text: Note
    session: UUID | None = None
    code: Name | None = None


class SloTags(Model):
    """What is left out stays as it is. What a person says here outlives every new suggestion."""

    bloom: int | None = Field(default=None, ge=1, le=6)
    ume: list[Name] | None = Field(default=None, max_length=50)
    """Codes of UME subcompetencies."""
    concepts: list[UUID] | None = Field(default=None, max_length=200)


@routes.get(_SLOS, STAFF)
async def list_objectives(
    course: UUID,
    ctx: Context,
    window: Paging,
    status: Approval | None = None,
    session: UUID | None = None,
    offering: PastOffering = None,
) -> Page[Slo]:
    """In the order of their sessions, with their tags, mappings and suggested ILOs."""
    slos = (await read_plan(ctx, course, offering)).ordered_slos
    wanted = [it for it in slos if status in (None, it.status) and session in (None, it.session)]
    return window.page_of(wanted)


@routes.post(_SLOS, STAFF, status=201)
async def add_objective(course: UUID, body: NewSlo, ctx: IdempotentContext) -> Slo:
    require_sight(ctx, course)

    async def create(work: Work) -> Slo:
        async with revising(work, course) as plan:
            blank = rules.written(plan, ctx.new_id(), body.text, Signature.now(work.actor))
            return _state(work, plan, blank, body, "objective.added")

    return await ctx.idempotent(body, create)


@routes.get(SLO, STAFF)
async def get_objective(
    course: UUID, objective: UUID, ctx: Context, offering: PastOffering = None
) -> Slo:
    plan = await read_plan_with(ctx, course, offering, objective)
    return found(plan.slos.get(objective), "objective")


@routes.put(SLO, STAFF)
async def change_objective(
    course: UUID, objective: UUID, body: NewSlo, ctx: ConditionalContext
) -> Slo:
    """Editing a proposed one approves it. New words send its mappings back for another look."""
    async with editing(ctx, course) as (work, plan):
        held = found(plan.slos.get(objective), "objective")
        ctx.require_unchanged(held.etag)
        return _state(work, plan, held, body, "objective.edited")


@routes.delete(SLO, STAFF, status=204)
async def remove_objective(course: UUID, objective: UUID, ctx: ConditionalContext) -> None:
    """One that a document states is kept as rejected, so that it is not proposed again."""
    async with editing(ctx, course) as (work, plan):
        held = found(plan.slos.pop(objective, None), "objective")
        ctx.require_unchanged(held.etag)
        if held.origin:
            signed = Signature.now(work.actor)
            rejected, asking = rules.ruled(held, Verdict.REJECT, signed), Asking(since=signed.at)
            plan.put(changed(rejected, queued=False, fulfills=(), asking=asking))
        audit(work, "objective.removed", objective, plan, name=held.text)


@routes.patch(f"{SLO}/tags", STAFF)
async def tag_objective(
    course: UUID, objective: UUID, body: SloTags, ctx: ConditionalContext
) -> Slo:
    async with editing(ctx, course) as (work, plan):
        slo, signed = found(plan.slos.get(objective), "objective"), Signature.now(work.actor)
        ctx.require_unchanged(slo.tags_etag)
        if body.bloom is not None:
            slo = rules.at_level(slo, body.bloom, signed)
        if body.ume is not None:
            if set(body.ume) - plan.frameworks["ume"].targets.keys():
                raise not_found("UME subcompetency")
            tags = rules.overruled(slo.ume, body.ume, signed)
            slo = changed(slo, ume=rules.in_edition(tags, plan.frameworks["ume"]))
        if body.concepts is not None:
            known = await concepts_by_id(work, body.concepts)
            if any(key not in known or not known[key].stands for key in body.concepts):
                raise not_found("concept")
            wanted = [str(key) for key in body.concepts]
            slo = changed(slo, concepts=rules.overruled(slo.concepts, wanted, signed))
        plan.put(slo)
        said = {
            "Bloom level": body.bloom,
            "UME": body.ume and ", ".join(body.ume),
            "Concepts": body.concepts and ", ".join(known[key].name for key in body.concepts),
        }
        parts = (
            f"{label}: {value or 'none'}." for label, value in said.items() if value is not None
        )
        audit(work, "objective.tagged", objective, plan, " ".join(parts))
        return slo


def _state(work: Work, plan: Plan, held: Slo, body: NewSlo, action: str) -> Slo:
    if body.session is not None:
        found(plan.sessions.get(body.session), "session")
    signed = Signature.now(work.actor)
    slo = changed(rules.reworded(held, body.text, signed.at), session=body.session, code=body.code)
    plan.put(rules.edited(held, slo, signed))
    was = None if held.text == body.text else f"It was: {held.text}"
    audit(work, action, held.id, plan, was)
    return plan.slos[held.id]
