"""What generation asks of the bank."""

from collections import Counter
from uuid import UUID

from journey_contracts.calls.item_bank import (
    COUNT_ITEMS,
    FIND_ITEMS,
    GET_ITEM_COURSE,
    CoverageRequest,
    ItemCourseRequest,
    ItemsRequest,
)
from journey_contracts.items import BankCoverage, BankedItem, ItemCounts, ItemStatus
from journey_item_bank import store
from journey_item_bank.placement import Placement
from journey_item_bank.sources.citing import citing, offered
from journey_item_bank.versions import Version
from journey_item_bank.views import visible
from journey_runtime import Problem
from journey_runtime.http import STAFF, Context, Routes
from journey_runtime.http.rules import services
from journey_runtime.postgres import fetch_all

routes = Routes("items")

_MOST_ON_A_CONCEPT = 50


@routes.serve(GET_ITEM_COURSE, STAFF)
async def get_item_course(body: ItemCourseRequest, ctx: Context) -> UUID:
    async with ctx.work() as work:
        return (await visible(work, ctx, body.item))[0].course


@routes.serve(COUNT_ITEMS)
async def count_course_items(body: CoverageRequest, ctx: Context) -> BankCoverage:
    return await count_items(body.course, ctx)


@routes.serve(FIND_ITEMS)
async def find_items(asked: ItemsRequest, ctx: Context) -> list[BankedItem]:
    query = f"""
        {store.VERSIONS} WHERE {store.IS_LATEST} AND id IN (
            SELECT unnest($1::uuid[]) UNION (
                SELECT id FROM versions JOIN items ON id = item
                WHERE course = $2 AND $3 = ANY(followed) AND status IN ('draft', 'approved')
                  AND {store.HAS_KEY}
                ORDER BY created_at DESC LIMIT {_MOST_ON_A_CONCEPT}))
        ORDER BY created_at, id
    """
    async with ctx.work() as work:
        versions = await fetch_all(
            work.db, Version, query, asked.items, asked.course, asked.concept
        )
    if any(version.needs_key and version.item in asked.items for version in versions):
        raise Problem(409, "needs-key", "The question has no key yet. Mark one first.")
    return [
        BankedItem(
            **dict(each) | {"content": citing(each.current_content, offered(each))},
            id=each.item,
            concept=each.linked_concept,
            objective=next(reversed(each.objectives), each.placement.written_for),
            is_imported=each.is_imported,
            is_own=each.is_own,
        )
        for each in versions
        if not each.needs_key
    ]


@routes.get("/internal/courses/{course}/coverage", services("generation"))
async def count_items(course: UUID, ctx: Context) -> BankCoverage:
    query = f"""
        SELECT DISTINCT ON (item) status, {store.TESTED}, assesses, placement
        FROM versions JOIN items ON id = item
        WHERE course = $1 AND status IN ('draft', 'approved') ORDER BY item, status = 'draft'
    """
    async with ctx.work() as work:
        rows = await work.db.fetch(query, course)
    objectives: Counter[tuple[UUID, str]] = Counter()
    concepts: Counter[tuple[UUID, str]] = Counter()
    for status, targets, assesses, placement in rows:
        placed = [UUID(each["objective"]) for each in assesses]
        if status == ItemStatus.DRAFT:
            placed = Placement.model_validate(placement).preselected
        objectives.update((each, status) for each in placed)
        concepts.update((UUID(each["concept"]), status) for each in targets)
    return BankCoverage(objectives=_counts(objectives), concepts=_counts(concepts))


def _counts(counted: Counter[tuple[UUID, str]]) -> dict[UUID, ItemCounts]:
    return {
        key: ItemCounts(approved=counted[key, "approved"], drafts=counted[key, "draft"])
        for key, _ in counted
    }
