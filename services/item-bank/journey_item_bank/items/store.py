from collections import Counter
from collections.abc import Collection, Iterable
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.calls.item_bank import ItemsRequest
from journey_contracts.items import BankCoverage, ItemCounts, ItemStatus
from journey_contracts.reviews import TaskDecided
from journey_item_bank.alignment.placement import Placement
from journey_item_bank.items.version import ItemState, Version, VersionState
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column

VERSIONS = "SELECT * FROM versions JOIN items ON id = item"
# Put this way, the planner expects most rows to pass, and reads a page off the index.
IS_LATEST = """NOT EXISTS (
    SELECT FROM versions AS later WHERE later.item = items.id AND later.version > versions.version
)"""
HAS_KEY = "content->>'key_doubt' IS NULL"
_MOST_ON_A_CONCEPT = 50
# The columns that never change.
_OF_ITEM = "course original_concept run requested_by related outside_id created_at"
_OF_VERSION = "item version content provider edited_by imported_in appraisal provenance remarks"


async def lock_bank(work: Work) -> None:
    """One lock for the school, so that a draft and a change of its source can't miss each other."""
    await work.lock("bank")


def _item_columns(version: Version) -> dict[str, object]:
    targets = (*version.targets, *version.placement.all_concepts)
    followed = {version.linked_concept, *(target.concept for target in targets)} - {None}
    return _columns(version, ItemState.model_fields) | {"followed": list(followed)}


def _version_columns(version: Version) -> dict[str, object]:
    return _columns(version, VersionState.model_fields) | {"status": version.status}


def _columns(version: Version, names: Iterable[str]) -> dict[str, object]:
    return {name: getattr(version, name) for name in names}


async def _insert(work: Work, table: str, row: dict[str, object]) -> None:
    places = ", ".join(f"${place}" for place in range(1, len(row) + 1))
    query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({places})"
    await work.db.execute(query, *row.values())


def _assignments(row: dict[str, object], first: int) -> str:
    return ", ".join(f"{name} = ${place}" for place, name in enumerate(row, first))


async def add_item(work: Work, first: Version) -> None:
    row = {"id": first.item} | _columns(first, _OF_ITEM.split()) | _item_columns(first)
    await _insert(work, "items", row)


async def add_citations(work: Work, version: Version) -> None:
    """They say which items to look at when a chunk changes, so one too many does no harm."""
    documents: dict[UUID, UUID | None] = {link.chunk: None for link in version.related}
    documents |= {source.chunk: source.document for source in version.sources}
    query = """
        INSERT INTO citations (item, chunk, document) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING
    """
    if documents:
        await work.db.executemany(query, [(version.item, *cited) for cited in documents.items()])


async def add_version(work: Work, version: Version) -> None:
    content = version.content
    texts = (version.outside_id or "", content.stem, *(option.text for option in content.options))
    row = _columns(version, _OF_VERSION.split()) | _version_columns(version)
    await _insert(work, "versions", row | {"words": "\n".join(texts).casefold()})
    await add_citations(work, version)


async def save_item_state(work: Work, version: Version) -> None:
    row = _item_columns(version)
    query = f"UPDATE items SET {_assignments(row, 2)} WHERE id = $1"
    await work.db.execute(query, version.item, *row.values())


async def save_version_state(work: Work, version: Version) -> None:
    row = _version_columns(version)
    query = f"UPDATE versions SET {_assignments(row, 3)} WHERE item = $1 AND version = $2"
    await work.db.execute(query, version.item, version.version, *row.values())


async def versions_of(work: Work, item: UUID) -> list[Version]:
    """Oldest first."""
    return await fetch_all(work.db, Version, f"{VERSIONS} WHERE item = $1 ORDER BY version", item)


async def histories(work: Work, items: Collection[UUID]) -> list[list[Version]]:
    """Each item's versions, oldest first, and the oldest item first."""
    query = f"{VERSIONS} WHERE item = ANY($1) ORDER BY created_at, id, version"
    versions = await fetch_all(work.db, Version, query, list(items))
    return list(map_reduce(versions, lambda version: version.item).values())


async def all_versions(work: Work) -> list[Version]:
    return await fetch_all(work.db, Version, VERSIONS)


async def retired_versions(work: Work) -> list[Version]:
    return await fetch_all(work.db, Version, f"{VERSIONS} WHERE status = 'retired'")


async def own_drafts(work: Work) -> list[Version]:
    query = f"{VERSIONS} WHERE status = 'draft' AND original_concept IS NULL"
    return await fetch_all(work.db, Version, query)


async def latest_in_course(work: Work, course: UUID) -> list[Version]:
    query = f"{VERSIONS} WHERE course = $1 AND {IS_LATEST} ORDER BY created_at, id"
    return await fetch_all(work.db, Version, query, course)


async def decided_version(work: Work, decision: TaskDecided) -> Version | None:
    versions = await versions_of(work, decision.subject)
    return next((version for version in versions if decision.task in version.tasks), None)


async def is_new_revision(work: Work, run: UUID) -> bool:
    query = "INSERT INTO revisions (run) VALUES ($1) ON CONFLICT DO NOTHING RETURNING true"
    return bool(await work.db.fetchval(query, run))


async def forget_revision(work: Work, run: UUID) -> None:
    await work.db.execute("DELETE FROM revisions WHERE run = $1", run)


async def latest_for_generation(work: Work, request: ItemsRequest) -> list[Version]:
    query = f"""
        {VERSIONS} WHERE {IS_LATEST} AND id IN (
            SELECT unnest($1::uuid[]) UNION (
                SELECT id FROM versions JOIN items ON id = item
                WHERE course = $2 AND $3 = ANY(followed) AND status IN ('draft', 'approved')
                  AND {HAS_KEY}
                ORDER BY created_at DESC LIMIT {_MOST_ON_A_CONCEPT}))
        ORDER BY created_at, id
    """
    return await fetch_all(work.db, Version, query, request.items, request.course, request.concept)


async def coverage(work: Work, course: UUID) -> BankCoverage:
    query = """
        SELECT DISTINCT ON (item) status, assesses, placement,
               coalesce(version_targets -> version::text, targets) AS targets
        FROM versions JOIN items ON id = item
        WHERE course = $1 AND status IN ('draft', 'approved') ORDER BY item, status = 'draft'
    """
    objectives: Counter[tuple[UUID, str]] = Counter()
    concepts: Counter[tuple[UUID, str]] = Counter()
    for status, assesses, placement, targets in await work.db.fetch(query, course):
        placed = [UUID(link["objective"]) for link in assesses]
        if status == ItemStatus.DRAFT:
            placed = Placement.model_validate(placement).preselected
        objectives.update((objective, status) for objective in placed)
        concepts.update((UUID(target["concept"]), status) for target in targets)
    return BankCoverage(objectives=_counts(objectives), concepts=_counts(concepts))


def _counts(counted: Counter[tuple[UUID, str]]) -> dict[UUID, ItemCounts]:
    return {
        key: ItemCounts(approved=counted[key, "approved"], drafts=counted[key, "draft"])
        for key, _ in counted
    }


async def items_ever_in_case(work: Work, course: UUID, case: UUID) -> list[UUID]:
    query = """
        SELECT DISTINCT item FROM versions JOIN items ON id = item
        WHERE course = $1 AND content @> $2
    """
    return await fetch_column(work.db, query, course, {"case": {"id": case}})


async def mark_due(work: Work, items: Collection[UUID]) -> None:
    await work.db.execute("UPDATE items SET due = due + 1 WHERE id = ANY($1)", items)


async def latest_stems(work: Work, items: Collection[UUID]) -> dict[UUID, str]:
    return {latest.item: latest.content.stem for *_, latest in await histories(work, items)}
