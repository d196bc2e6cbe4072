from uuid import UUID

from journey_curriculum.objectives import rules
from journey_curriculum.objectives.schemas import NewSlo, SloTags
from journey_curriculum.plans import access
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Approval, Signature, Slo, changed
from journey_curriculum.plans.store import edit_plan
from journey_curriculum.teaching.store import concepts_by_id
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


@routes.get(_SLOS, STAFF)
async def list_objectives(
    course: UUID,
    ctx: Context,
    window: Paging,
    status: Approval | None = None,
    session: UUID | None = None,
    offering: access.PastOffering = None,
) -> Page[Slo]:
    """In the order of their sessions, with their tags, mappings and suggested ILOs."""
    slos = (await access.read_plan(ctx, course, offering)).ordered_slos
    wanted = [
        slo for slo in slos if status in (None, slo.status) and session in (None, slo.session)
    ]
    return window.page_of(wanted)


@routes.post(_SLOS, STAFF, status=201)
async def add_objective(course: UUID, body: NewSlo, ctx: IdempotentContext) -> Slo:
    access.require_visible(ctx, course)

    async def create(work: Work) -> Slo:
        async with edit_plan(work, course) as plan:
            blank = rules.new_slo(plan, ctx.new_id(), body.text, Signature.now(work.actor))
            return _save_slo(work, plan, blank, body, "objective.added")

    return await ctx.idempotent(body, create)


@routes.get(SLO, STAFF)
async def get_objective(
    course: UUID, objective: UUID, ctx: Context, offering: access.PastOffering = None
) -> Slo:
    plan = await access.read_plan_holding(ctx, course, offering, objective)
    return found(plan.slos.get(objective), "objective")


@routes.put(SLO, STAFF)
async def change_objective(
    course: UUID, objective: UUID, body: NewSlo, ctx: ConditionalContext
) -> Slo:
    """Editing a proposed one approves it. New words send its mappings back for another look."""
    async with access.edit_visible_plan(ctx, course) as (work, plan):
        existing = found(plan.slos.get(objective), "objective")
        ctx.require_unchanged(existing.etag)
        return _save_slo(work, plan, existing, body, "objective.edited")


@routes.delete(SLO, STAFF, status=204)
async def remove_objective(course: UUID, objective: UUID, ctx: ConditionalContext) -> None:
    """One that a document states is kept as rejected, so that it is not proposed again."""
    async with access.edit_visible_plan(ctx, course) as (work, plan):
        existing = found(plan.slos.get(objective), "objective")
        ctx.require_unchanged(existing.etag)
        rules.remove_slo(plan, existing, Signature.now(work.actor))
        access.audit(work, "objective.removed", objective, plan, name=existing.text)


@routes.patch(f"{SLO}/tags", STAFF)
async def tag_objective(
    course: UUID, objective: UUID, body: SloTags, ctx: ConditionalContext
) -> Slo:
    async with access.edit_visible_plan(ctx, course) as (work, plan):
        slo = found(plan.slos.get(objective), "objective")
        signature = Signature.now(work.actor)
        ctx.require_unchanged(slo.tags_etag)
        if body.bloom is not None:
            slo = rules.with_bloom_level(slo, body.bloom, signature)
        if body.ume is not None:
            if set(body.ume) - plan.frameworks["ume"].targets.keys():
                raise not_found("UME subcompetency")
            tags = rules.with_chosen_tags(slo.ume, body.ume, signature)
            slo = changed(slo, ume=rules.in_edition(tags, plan.frameworks["ume"]))
        if body.concepts is not None:
            known = await concepts_by_id(work, body.concepts)
            if any(key not in known or not known[key].stands for key in body.concepts):
                raise not_found("concept")
            wanted = [str(key) for key in body.concepts]
            slo = changed(slo, concepts=rules.with_chosen_tags(slo.concepts, wanted, signature))
        plan.put(slo)
        entries = plan.frameworks["ume"].targets
        chosen = {
            "Bloom level": body.bloom and plan.bloom_title(slo),
            "UME": body.ume and "; ".join(f"{code} {entries[code].title}" for code in body.ume),
            "Concepts": body.concepts and ", ".join(known[key].name for key in body.concepts),
        }
        parts = (
            f"{label}: {value or 'none'}." for label, value in chosen.items() if value is not None
        )
        access.audit(work, "objective.tagged", objective, plan, " ".join(parts))
        return slo


def _save_slo(work: Work, plan: Plan, existing: Slo, body: NewSlo, action: str) -> Slo:
    if body.session is not None:
        found(plan.sessions.get(body.session), "session")
    signature = Signature.now(work.actor)
    slo = rules.reworded(existing, body.text, signature.at)
    slo = changed(slo, session=body.session, code=body.code)
    plan.put(rules.edited(existing, slo, signature))
    was = None if existing.text == body.text else f"It was: {existing.text}"
    access.audit(work, action, existing.id, plan, was)
    return plan.slos[existing.id]
