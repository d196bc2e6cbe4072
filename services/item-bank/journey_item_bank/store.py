from collections.abc import Collection, Iterable
from uuid import UUID

from journey_contracts.reviews import TaskDecided
from journey_contracts.term_records import ApprovedVersion
from journey_item_bank.versions import Shared, Standing, Version
from journey_runtime import Work
from journey_runtime.postgres import fetch_all

VERSIONS = "SELECT * FROM versions JOIN items ON id = item"
TESTED = "coalesce(version_targets -> version::text, targets)"
# Put this way, the planner expects most rows to pass, and reads a page off the index.
IS_LATEST = """NOT EXISTS (
    SELECT FROM versions AS later WHERE later.item = items.id AND later.version > versions.version
)"""
HAS_KEY = "content->>'key_doubt' IS NULL"

_FIXED_OF_ITEM = (
    *("course", "original_concept", "run", "requested_by", "related", "outside_id"),
    "created_at",
)
_FIXED_OF_VERSION = (
    *("item", "version", "content", "provider", "edited_by", "imported_in"),
    *("appraisal", "provenance", "remarks"),
)


async def lock_bank(work: Work) -> None:
    """One lock for the school, so that a draft and a change of its source can't miss each other."""
    await work.lock("bank")


def _shared(version: Version) -> dict[str, object]:
    named = (*version.targets, *version.placement.all_concepts)
    followed = {version.linked_concept, *(each.concept for each in named)} - {None}
    return _columns(version, Shared.model_fields) | {"followed": list(followed)}


def _standing(version: Version) -> dict[str, object]:
    return _columns(version, Standing.model_fields) | {"status": version.status}


def _columns(version: Version, names: Iterable[str]) -> dict[str, object]:
    return {name: getattr(version, name) for name in names}


async def _insert(work: Work, table: str, row: dict[str, object]) -> None:
    places = ", ".join(f"${place}" for place in range(1, len(row) + 1))
    await work.db.execute(
        f"INSERT INTO {table} ({', '.join(row)}) VALUES ({places})", *row.values()
    )


def _settings(row: dict[str, object], first: int) -> str:
    return ", ".join(f"{name} = ${place}" for place, name in enumerate(row, first))


async def add_item(work: Work, first: Version) -> None:
    await _insert(
        work, "items", {"id": first.item} | _columns(first, _FIXED_OF_ITEM) | _shared(first)
    )


async def add_citations(work: Work, version: Version) -> None:
    """They say which items to look at when a chunk changes, so one too many does no harm."""
    documents: dict[UUID, UUID | None] = {link.chunk: None for link in version.related}
    documents |= {source.chunk: source.document for source in version.sources}
    if documents:
        await work.db.executemany(
            """
            INSERT INTO citations (item, chunk, document) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING
            """,
            [(version.item, chunk, document) for chunk, document in documents.items()],
        )


async def add_version(work: Work, version: Version) -> None:
    content = version.content
    said = (version.outside_id or "", content.stem, *(option.text for option in content.options))
    row = _columns(version, _FIXED_OF_VERSION) | _standing(version)
    await _insert(work, "versions", row | {"words": "\n".join(said).casefold()})
    await add_citations(work, version)


async def save_shared(work: Work, version: Version) -> None:
    row = _shared(version)
    query = f"UPDATE items SET {_settings(row, 2)} WHERE id = $1"
    await work.db.execute(query, version.item, *row.values())


async def save_standing(work: Work, version: Version) -> None:
    row = _standing(version)
    query = f"UPDATE versions SET {_settings(row, 3)} WHERE item = $1 AND version = $2"
    await work.db.execute(query, version.item, version.version, *row.values())


async def versions_of(work: Work, item: UUID) -> list[Version]:
    """Oldest first."""
    return await fetch_all(work.db, Version, f"{VERSIONS} WHERE item = $1 ORDER BY version", item)


async def histories(work: Work, items: Collection[UUID]) -> list[list[Version]]:
    """The versions of each, the oldest item first."""
    query = f"{VERSIONS} WHERE item = ANY($1) ORDER BY created_at, id, version"
    grouped: dict[UUID, list[Version]] = {}
    for version in await fetch_all(work.db, Version, query, list(items)):
        grouped.setdefault(version.item, []).append(version)
    return list(grouped.values())


async def linked_in_course(work: Work, course: UUID) -> list[UUID]:
    """The items for which a person has chosen an objective."""
    query = """
        SELECT DISTINCT item FROM versions JOIN items ON id = item
        WHERE course = $1 AND status IN ('draft', 'approved')
          AND (assesses <> '[]' OR lapsed <> '[]' OR jsonb_typeof(placement -> 'stated') = 'object')
    """
    return [row["item"] for row in await work.db.fetch(query, course)]


async def items_ever_in_case(work: Work, course: UUID, case: UUID) -> list[UUID]:
    query = """
        SELECT DISTINCT item FROM versions JOIN items ON id = item
        WHERE course = $1 AND content @> $2
    """
    return [row["item"] for row in await work.db.fetch(query, course, {"case": {"id": case}})]


async def all_versions(work: Work) -> list[Version]:
    return await fetch_all(work.db, Version, VERSIONS)


async def retired_versions(work: Work) -> list[Version]:
    return await fetch_all(work.db, Version, f"{VERSIONS} WHERE status = 'retired'")


async def own_drafts(work: Work) -> list[Version]:
    query = f"{VERSIONS} WHERE status = 'draft' AND original_concept IS NULL"
    return await fetch_all(work.db, Version, query)


async def approved_versions(work: Work, course: UUID) -> list[ApprovedVersion]:
    query = f"""
        SELECT item, version, assesses, status = 'retired' AS is_retired,
               CASE WHEN original_concept IS NOT NULL THEN created_at END AS drafted_at,
               jsonb_path_query_array({TESTED}, '$[*].concept') AS targets
        FROM versions JOIN items ON id = item
        WHERE course = $1 AND status IN ('approved', 'retired') AND decided_by IS NOT NULL
        ORDER BY item, version
    """
    return await fetch_all(work.db, ApprovedVersion, query, course)


async def latest_in_course(work: Work, course: UUID) -> list[Version]:
    query = f"{VERSIONS} WHERE course = $1 AND {IS_LATEST} ORDER BY created_at, id"
    return await fetch_all(work.db, Version, query, course)


async def decided_version(work: Work, decision: TaskDecided) -> Version | None:
    versions = await versions_of(work, decision.subject)
    return next((each for each in versions if decision.task in each.tasks), None)


async def keep_early_decision(work: Work, decision: TaskDecided) -> None:
    query = "INSERT INTO early_decisions (item, decision) VALUES ($1, $2)"
    await work.db.execute(query, decision.subject, decision)


async def take_early_decisions(work: Work, item: UUID) -> list[TaskDecided]:
    query = "DELETE FROM early_decisions WHERE item = $1 RETURNING decision"
    return [TaskDecided.model_validate(row["decision"]) for row in await work.db.fetch(query, item)]


async def is_new_revision(work: Work, run: UUID) -> bool:
    query = "INSERT INTO revisions (run) VALUES ($1) ON CONFLICT DO NOTHING RETURNING true"
    return bool(await work.db.fetchval(query, run))
