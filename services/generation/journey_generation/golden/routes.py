from uuid import UUID, uuid4

from pydantic import Field, computed_field

from journey_contracts.base import Model
from journey_contracts.common_events import ActionAudited
from journey_contracts.formatting import counted, shortened
from journey_contracts.items import BankedItem, ItemsRequest
from journey_generation.golden import scoring
from journey_generation.golden.scoring import GoldenItem, GoldenSet, Scoring
from journey_generation.peers import Others
from journey_generation.runs.run import Specification
from journey_runtime import Problem, Work, not_found
from journey_runtime.http import (
    ADMIN,
    ConditionalContext,
    Context,
    IdempotentContext,
    Routes,
    etag_of,
)

routes = Routes("generation")

_SIZE = 50
_SCORINGS_SHOWN = 60


class GoldenChoice(Model):
    items: tuple[UUID, ...] = Field(max_length=_SIZE)
    """Generated items of the bank. With none, the nightly scoring stops."""


class GoldenStatus(Model):
    items: tuple[GoldenItem, ...]
    scorings: list[Scoring]
    """Of this choice of items, newest first."""
    note: str | None
    """Why no scoring can start now."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of([item.specification.golden_item for item in self.items])


@routes.put("/v1/golden-set", ADMIN)
async def choose_golden_set(body: GoldenChoice, ctx: ConditionalContext) -> GoldenStatus:
    """Stores how each was specified. The next scoring is the new baseline."""
    others = Others(ctx.runtime, ctx.caller.institution)
    held = await others.items(ItemsRequest(items=body.items))
    if len(held) < len(set(body.items)):
        raise not_found("item")
    if imported := next((each for each in held if each.is_imported), None):
        raise Problem(
            422,
            "imported-item",
            f"“{shortened(imported.content.lead_in)}” was imported. Choose generated questions.",
        )
    outlines = {course: await others.outline(course) for course in {each.course for each in held}}
    objectives = {each.id: each for outline in outlines.values() for each in outline.objectives}

    def specified(item: BankedItem) -> GoldenItem:
        wanted = Specification(
            concept=item.concept,
            concept_name=item.concept_name,
            objective=objectives.get(item.objective) if item.objective else None,
            shell=item.provenance.shell,
            bloom=min(item.profile.bloom, 5) if item.profile and item.profile.bloom else None,
            difficulty=item.profile.difficulty if item.profile else None,
            golden_item=item.id,
        )
        return GoldenItem(course=item.course, specification=wanted)

    chosen = GoldenSet(edition=uuid4(), items=tuple(map(specified, held)))
    async with ctx.work() as work:
        await work.lock("golden set")
        ctx.require_unchanged((await _status(work)).etag)
        query = """
            INSERT INTO golden_sets (edition, items) VALUES ($1, $2)
            ON CONFLICT (institution) DO UPDATE SET edition = $1, items = $2
        """
        await work.db.execute(query, chosen.edition, chosen.items)
        if chosen.items:
            await scoring.schedule(work)
        work.publish(
            ActionAudited(
                action="golden_set.chosen",
                target=chosen.edition,
                target_name="The golden set",
                detail=counted(len(chosen.items), "question"),
            )
        )
        return await _status(work)


@routes.get("/v1/golden-set", ADMIN)
async def get_golden_set(ctx: Context) -> GoldenStatus:
    async with ctx.work() as work:
        return await _status(work)


@routes.post("/v1/golden-set/scorings", ADMIN, status=202)
async def score_golden_set(ctx: IdempotentContext) -> GoldenStatus:
    """Scores it now, as each night does. This costs as much as writing its items."""

    async def create(work: Work) -> GoldenStatus:
        if (chosen := await scoring.held_set(work)) is None or not chosen.items:
            raise Problem(409, "no-golden-set", "Choose its questions first.")
        if reason := await scoring.obstacle(work):
            raise Problem(409, "not-in-that-state", reason)
        await scoring.start_scoring(work, chosen, ctx.new_id())
        return await _status(work)

    return await ctx.idempotent(None, create)


async def _status(work: Work) -> GoldenStatus:
    chosen = await scoring.held_set(work)
    scorings = await scoring.scorings_of(work, chosen.edition) if chosen else []
    return GoldenStatus(
        items=chosen.items if chosen else (),
        scorings=scorings[::-1][:_SCORINGS_SHOWN],
        note=await scoring.obstacle(work),
    )
