"""Finding items."""

from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from fastapi import Depends, Query

from journey_contracts.base import Name
from journey_contracts.items import Difficulty, ItemStatus, ItemUse
from journey_item_bank import store
from journey_item_bank.versions import Version
from journey_item_bank.views import Item, described, visible
from journey_items.rules import RULES, Rule
from journey_runtime import found
from journey_runtime.http import STAFF, Context, Page, Paging, RequestContext, Routes
from journey_runtime.postgres import WhereClause, fetch_all
from journey_school.courses import visible_courses

routes = Routes("items")


@dataclass(frozen=True)
class ItemFilter:
    course: UUID | None = None
    status: Annotated[
        ItemStatus | None, Query(description="`approved` gives the version that is in use.")
    ] = None
    use: ItemUse | None = None
    q: Annotated[Name | None, Query(description="Words of the stem, options or outside id.")] = None
    concept: UUID | None = None
    objective: Annotated[UUID | None, Query(description="One that it is confirmed to assess.")] = (
        None
    )
    tag: Name | None = None
    category: Annotated[Name | None, Query(description="It, or one below it.")] = None
    bloom: Annotated[int | None, Query(ge=1, le=6)] = None
    difficulty: Difficulty | None = None
    imported: bool | None = None
    imported_in: Annotated[UUID | None, Query(description="Those that it added or changed.")] = None
    case: Annotated[UUID | None, Query(description="The questions that share it.")] = None
    needs_key: bool | None = None
    remarked: Annotated[bool | None, Query(description="Whether it has `remarks`.")] = None
    flagged: Annotated[bool | None, Query(description="Whether a source has changed.")] = None

    @property
    def listed(self) -> str:
        """Which of an item's versions is meant, in SQL."""
        return "true" if self.status is ItemStatus.APPROVED else store.IS_LATEST


Filtering = Annotated[ItemFilter, Depends()]


async def conditions_of(ctx: RequestContext, wanted: ItemFilter) -> WhereClause:
    where = WhereClause()
    where.among("course", await visible_courses(ctx, wanted.course))
    for column in ("status", "use"):
        where.add(f"{column} = ?", getattr(wanted, column))
    for word in (wanted.q or "").casefold().split():
        where.add("strpos(words, ?) > 0", word)
    where.add("targets @> ?", wanted.concept and [{"concept": wanted.concept}])
    where.add("assesses @> ?", wanted.objective and [{"objective": wanted.objective}])
    where.add("lower(?) IN (SELECT lower(unnest(tags)))", wanted.tag)
    where.add("starts_with(lower(category) || '/', lower(?) || '/')", wanted.category)
    where.add("profile @> ?", wanted.bloom and {"bloom": wanted.bloom})
    where.add("profile->>'difficulty' = ?", wanted.difficulty)
    where.add("(original_concept IS NULL) = ?", wanted.imported)
    where.add("id IN (SELECT item FROM versions WHERE imported_in = ?)", wanted.imported_in)
    where.add("content @> ?", wanted.case and {"case": {"id": wanted.case}})
    where.add(f"({store.HAS_KEY}) <> ?", wanted.needs_key)
    where.add("(remarks <> '{}') = ?", wanted.remarked)
    where.add("(flags <> '[]') = ?", wanted.flagged)
    return where


@routes.get("/v1/items", STAFF)
async def list_items(ctx: Context, window: Paging, wanted: Filtering) -> Page[Item]:
    """The latest version of each, newest item first."""
    where = await conditions_of(ctx, wanted)
    order = window.falling("created_at", "items", where)
    query = f"{store.VERSIONS} WHERE {wanted.listed} AND {where} {order}"
    async with ctx.work() as work:
        versions = await fetch_all(work.db, Version, query, *where.values)
    return window.page([described(each) for each in versions])


@routes.get("/v1/items/{item}", STAFF)
async def get_item(item: UUID, ctx: Context) -> Item:
    """Its latest version."""
    async with ctx.work() as work:
        return described((await visible(work, ctx, item))[-1])


@routes.get("/v1/items/{item}/versions", STAFF)
async def list_item_versions(item: UUID, ctx: Context) -> list[Item]:
    async with ctx.work() as work:
        return [described(each) for each in await visible(work, ctx, item)]


@routes.get("/v1/items/{item}/versions/{version}", STAFF)
async def get_item_version(item: UUID, version: int, ctx: Context) -> Item:
    """Its content never changes, so an exam can keep the version that it used."""
    async with ctx.work() as work:
        versions = {each.version: each for each in await visible(work, ctx, item)}
    return described(found(versions.get(version), "version"))


@routes.get("/v1/item-rules", STAFF)
async def list_item_rules() -> list[Rule]:
    return list(RULES.values())
