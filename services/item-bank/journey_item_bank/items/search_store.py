"""Finding items by the filters of the list. `courses` are the caller's, or None for all."""

from collections.abc import Collection
from uuid import UUID

from journey_contracts.items import ItemStatus
from journey_item_bank.items.schemas import ItemFilter
from journey_item_bank.items.store import HAS_KEY, IS_LATEST, VERSIONS
from journey_item_bank.items.version import Version
from journey_runtime import Work
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_mapping


async def page(
    work: Work, wanted: ItemFilter, courses: Collection[UUID] | None, window: Window
) -> list[Version]:
    where = _matching(wanted, courses)
    order = window.falling("created_at", "items", where)
    query = f"{VERSIONS} WHERE {_shown_version(wanted)} AND {where} {order}"
    return await fetch_all(work.db, Version, query, *where.values)


async def version_numbers(
    work: Work, wanted: ItemFilter, courses: Collection[UUID] | None, limit: int
) -> dict[UUID, int]:
    """By item, oldest first."""
    where = _matching(wanted, courses)
    query = f"""
        SELECT item, version FROM versions JOIN items ON id = item
        WHERE {_shown_version(wanted)} AND {where} ORDER BY created_at, id LIMIT {limit:d}
    """
    return await fetch_mapping(work.db, query, *where.values)


async def exportable(
    work: Work, wanted: ItemFilter, courses: Collection[UUID] | None, limit: int
) -> list[Version]:
    """Those with a key. They are the approved ones, unless another status is wanted."""
    where = _matching(wanted, courses)
    chosen = "status = 'approved'" if wanted.status in (None, ItemStatus.APPROVED) else IS_LATEST
    query = f"""
        {VERSIONS} WHERE {chosen} AND {HAS_KEY} AND {where} ORDER BY created_at, id LIMIT {limit:d}
    """
    return await fetch_all(work.db, Version, query, *where.values)


def _shown_version(wanted: ItemFilter) -> str:
    return "true" if wanted.status is ItemStatus.APPROVED else IS_LATEST


def _matching(wanted: ItemFilter, courses: Collection[UUID] | None) -> WhereClause:
    where = WhereClause()
    where.among("course", courses)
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
    where.add(f"({HAS_KEY}) <> ?", wanted.needs_key)
    where.add("(targets = '[]') = ?", wanted.needs_concept)
    where.add("(remarks <> '{}') = ?", wanted.remarked)
    where.add("(flags <> '[]') = ?", wanted.flagged)
    return where
