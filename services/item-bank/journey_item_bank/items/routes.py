from uuid import UUID

from journey_contracts.calls.item_bank import (
    COUNT_ITEMS,
    FIND_ITEMS,
    GET_ITEM_COURSE,
    CoverageRequest,
    ItemCourseRequest,
    ItemsRequest,
)
from journey_contracts.items import BankCoverage, BankedItem
from journey_item_bank.items import search_store, store
from journey_item_bank.items.access import read_versions
from journey_item_bank.items.schemas import Filtering, Item, item_view
from journey_item_bank.sources.citations import offered_changes, with_citations
from journey_items.rules import RULES, Rule
from journey_runtime import Problem, found
from journey_runtime.http import STAFF, Context, Page, Paging, Routes
from journey_school.courses import visible_courses

routes = Routes("items")


@routes.get("/v1/items", STAFF)
async def list_items(ctx: Context, window: Paging, wanted: Filtering) -> Page[Item]:
    """The latest version of each, newest item first."""
    courses = await visible_courses(ctx, wanted.course)
    async with ctx.work() as work:
        versions = await search_store.page(work, wanted, courses, window)
    return window.page([item_view(version) for version in versions])


@routes.get("/v1/items/{item}", STAFF)
async def get_item(item: UUID, ctx: Context) -> Item:
    """Its latest version."""
    return item_view((await read_versions(ctx, item))[-1])


@routes.get("/v1/items/{item}/versions", STAFF)
async def list_item_versions(item: UUID, ctx: Context) -> list[Item]:
    return [item_view(version) for version in await read_versions(ctx, item)]


@routes.get("/v1/items/{item}/versions/{version}", STAFF)
async def get_item_version(item: UUID, version: int, ctx: Context) -> Item:
    """Its content never changes, so an exam can keep the version that it used."""
    versions = {stored.version: stored for stored in await read_versions(ctx, item)}
    return item_view(found(versions.get(version), "version"))


@routes.get("/v1/item-rules", STAFF)
async def list_item_rules() -> list[Rule]:
    return list(RULES.values())


@routes.serve(GET_ITEM_COURSE, STAFF)
async def get_item_course(body: ItemCourseRequest, ctx: Context) -> UUID:
    return (await read_versions(ctx, body.item))[0].course


@routes.serve(COUNT_ITEMS)
async def count_items(body: CoverageRequest, ctx: Context) -> BankCoverage:
    async with ctx.work() as work:
        return await store.coverage(work, body.course)


@routes.serve(FIND_ITEMS)
async def find_items(body: ItemsRequest, ctx: Context) -> list[BankedItem]:
    async with ctx.work() as work:
        versions = await store.latest_for_generation(work, body)
    if any(version.needs_key and version.item in body.items for version in versions):
        raise Problem(409, "needs-key", "The question has no key yet. Mark one first.")
    return [
        BankedItem(
            **dict(version)
            | {"content": with_citations(version.current_content, offered_changes(version))},
            id=version.item,
            concept=version.linked_concept,
            objective=next(reversed(version.objectives), version.placement.written_for),
            is_imported=version.is_imported,
            is_own=version.is_own,
        )
        for version in versions
        if not version.needs_key
    ]
