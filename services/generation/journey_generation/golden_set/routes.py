from uuid import UUID, uuid4

from journey_contracts.calls.item_bank import FIND_ITEMS, ItemsRequest
from journey_contracts.courses import Objective
from journey_contracts.formatting import counted, shortened
from journey_contracts.items import BankedItem
from journey_generation.deps import Deps
from journey_generation.golden_set import jobs, store
from journey_generation.golden_set.schemas import GoldenChoice, GoldenItem, GoldenSet, GoldenStatus
from journey_generation.runs.run import Specification
from journey_runtime import Problem, Work, not_found
from journey_runtime.http import ADMIN, ConditionalContext, Context, IdempotentContext, Routes
from journey_school.outlines import outline_of

routes = Routes("generation")

_SCORINGS_SHOWN = 60


@routes.put("/v1/golden-set", ADMIN)
async def choose_golden_set(body: GoldenChoice, ctx: ConditionalContext[Deps]) -> GoldenStatus:
    """Stores how each was specified. The next scoring is the new baseline."""
    banked = await ctx.call(FIND_ITEMS, ItemsRequest(items=body.items))
    if len(banked) < len(set(body.items)):
        raise not_found("item")
    if imported := next((item for item in banked if item.is_imported), None):
        raise Problem(
            422,
            "imported-item",
            f"“{shortened(imported.content.lead_in)}” was imported. Choose generated questions.",
        )
    objectives: dict[UUID, Objective] = {}
    for course in {item.course for item in banked}:
        outline = await outline_of(ctx, course)
        objectives |= {objective.id: objective for objective in outline.objectives}

    def specified(item: BankedItem) -> GoldenItem:
        spec = Specification(
            concept=item.concept,
            concept_name=item.concept_name,
            objective=objectives.get(item.objective) if item.objective else None,
            shell=item.provenance.shell,
            bloom=min(item.profile.bloom, 5) if item.profile and item.profile.bloom else None,
            difficulty=item.profile.difficulty if item.profile else None,
            golden_item=item.id,
        )
        return GoldenItem(course=item.course, specification=spec)

    chosen = GoldenSet(edition=uuid4(), items=tuple(map(specified, banked)))
    async with ctx.work() as work:
        ctx.require_unchanged((await _status(work)).etag)
        await store.save_set(work, chosen)
        if chosen.items:
            await jobs.schedule(work)
        size = counted(len(chosen.items), "question")
        work.audit("golden_set.chosen", chosen.edition, "The golden set", detail=size)
        return await _status(work)


@routes.get("/v1/golden-set", ADMIN)
async def get_golden_set(ctx: Context[Deps]) -> GoldenStatus:
    async with ctx.work() as work:
        return await _status(work)


@routes.post("/v1/golden-set/scorings", ADMIN, status=202)
async def score_golden_set(ctx: IdempotentContext[Deps]) -> GoldenStatus:
    """Scores it now, as each night does. This costs as much as writing its items."""

    async def create(work: Work[Deps]) -> GoldenStatus:
        if (chosen := await store.lock_set(work)) is None or not chosen.items:
            raise Problem(409, "no-golden-set", "Choose its questions first.")
        if reason := await jobs.obstacle(work):
            raise Problem(409, "not-in-that-state", reason)
        await jobs.start_scoring(work, chosen, ctx.new_id())
        return await _status(work)

    return await ctx.idempotent(None, create)


async def _status(work: Work[Deps]) -> GoldenStatus:
    chosen = await store.lock_set(work)
    scorings = await store.scorings_of(work, chosen.edition) if chosen else []
    return GoldenStatus(
        items=chosen.items if chosen else (),
        scorings=scorings[::-1][:_SCORINGS_SHOWN],
        note=await jobs.obstacle(work),
    )
