"""One question that was written elsewhere, by a person or by their assistant."""

import asyncio
from uuid import UUID

from pydantic import Field, model_validator

from journey_contracts.appraisals import Appraisal
from journey_contracts.base import Name
from journey_contracts.items import (
    LETTERS,
    Edit,
    EditedOption,
    ItemText,
    ItemUse,
    Provenance,
    StemPart,
)
from journey_item_bank import bank, cases, store
from journey_item_bank.alignment import NewAlignment, align, chosen_in
from journey_item_bank.cases import CaseChange
from journey_item_bank.contents import content_of
from journey_item_bank.images import require_images
from journey_item_bank.versions import WRITTEN_BY_A_MODEL, Version
from journey_item_bank.views import Item, described
from journey_items.checks import check_item
from journey_items.edits import changes_of
from journey_runtime import Work
from journey_runtime.http import STAFF, IdempotentContext, Routes
from journey_school.courses import require_course

routes = Routes("items")

_BLANK = ItemText(lead_in="", options=())


class NewItem(Edit, NewAlignment, CaseChange):
    """A single-best-answer question."""

    lead_in: StemPart
    """It may be empty, or left out, beside `rich_lead_in`."""
    options: tuple[EditedOption, ...] = Field(min_length=2, max_length=len(LETTERS))
    use: ItemUse = ItemUse.SECURE
    model: Name | None = None
    """The one that wrote it, if one did. Its reviewer is told."""

    @model_validator(mode="before")
    @classmethod
    def _may_be_only_rich(cls, sent: object) -> object:
        if isinstance(sent, dict) and sent.get("rich_lead_in"):
            return {"lead_in": ""} | sent
        return sent


@routes.post("/v1/courses/{course}/items", STAFF, status=201)
async def submit_item(course: UUID, body: NewItem, ctx: IdempotentContext) -> Item:
    """It is checked and placed like an imported one, and waits for review."""
    await require_course(ctx, course)
    content = content_of(_BLANK.model_copy(update=changes_of(body, _BLANK)))
    chosen = await chosen_in(ctx, course, body)
    vocabulary = ctx.deps.vocabulary
    notes = [f"{WRITTEN_BY_A_MODEL} {body.model}, and cites no passage."] if body.model else []

    async def create(work: Work) -> Item:
        await store.lock_bank(work)
        await require_images(work, course, content)
        first = Version(
            item=ctx.new_id(),
            course=course,
            requested_by=work.actor,
            content=content,
            provider="submitted",
            appraisal=Appraisal(),
            provenance=Provenance(notes=tuple(notes)),
            use=body.use,
        )
        placed = await cases.place(work, first, content, body, UUID(ctx.caller.sub))
        appraisal = await asyncio.to_thread(check_item, placed.content, vocabulary)
        first = first.model_copy(update={"content": placed.content, "appraisal": appraisal})
        bank.audit(work, "submitted", first)
        first = await bank.add(work, first)
        if chosen.differs_from(first):
            first = await align(work, first.item, chosen)
        return described(first)

    return await ctx.idempotent(body, create)
