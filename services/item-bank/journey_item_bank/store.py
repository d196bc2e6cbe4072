from uuid import UUID

from journey_contracts.items import ItemContent, ItemDrafted, ItemStatus
from journey_contracts.reviews import TaskDecided
from journey_item_bank.versions import Version
from journey_runtime.database import fetch_all
from journey_runtime.http.paging import Window
from journey_runtime.work import Work

_VERSIONS = "SELECT * FROM versions JOIN items ON id = item"


async def add_item(work: Work, draft: ItemDrafted) -> bool:
    """False if the bank has it already."""
    added = await work.db.fetchval(
        """
        INSERT INTO items (id, course, concept, concept_name, run, requested_by, related)
        VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING true
        """,
        draft.item,
        draft.course,
        draft.concept,
        draft.concept_name,
        draft.run,
        draft.requested_by,
        draft.related,
    )
    return bool(added)


async def add_version(
    work: Work, item: UUID, content: ItemContent, provider: str, edited_by: UUID | None = None
) -> Version:
    await work.db.execute(
        """
        INSERT INTO versions (item, version, content, provider, edited_by)
        SELECT $1, count(*) + 1, $2, $3, $4 FROM versions WHERE item = $1
        """,
        item,
        content,
        provider,
        edited_by,
    )
    return (await versions_of(work, item))[-1]


async def versions_of(work: Work, item: UUID) -> list[Version]:
    """Oldest first."""
    return await fetch_all(work.db, Version, f"{_VERSIONS} WHERE item = $1 ORDER BY version", item)


async def all_versions(work: Work) -> list[Version]:
    return await fetch_all(work.db, Version, _VERSIONS)


async def latest_versions(
    work: Work, courses: tuple[UUID, ...] | None, status: ItemStatus | None, window: Window
) -> list[Version]:
    query = f"""
        {_VERSIONS}
        WHERE version = (SELECT max(version) FROM versions WHERE item = items.id)
          AND ($1::uuid[] IS NULL OR course = ANY($1)) AND ($2::text IS NULL OR status = $2)
          AND ($3::uuid IS NULL
               OR (created_at, id) < (SELECT created_at, id FROM items WHERE id = $3))
        ORDER BY created_at DESC, id DESC LIMIT $4
    """
    return await fetch_all(work.db, Version, query, courses, status, window.after, window.limit)


async def save_standing(work: Work, version: Version) -> None:
    await work.db.execute(
        """
        UPDATE versions
        SET status = $3, revision = $4, sequence = $5, decided_by = $6, decided_at = $7
        WHERE item = $1 AND version = $2
        """,
        version.item,
        version.version,
        version.status,
        version.revision,
        version.sequence,
        version.decided_by,
        version.decided_at,
    )


async def decided_version(work: Work, decision: TaskDecided) -> Version | None:
    versions = await versions_of(work, decision.subject)
    return next((each for each in versions if each.task == decision.task), None)


async def keep_early_decision(work: Work, decision: TaskDecided) -> None:
    query = "INSERT INTO early_decisions (item, decision) VALUES ($1, $2)"
    await work.db.execute(query, decision.subject, decision)


async def take_early_decisions(work: Work, item: UUID) -> list[TaskDecided]:
    query = "DELETE FROM early_decisions WHERE item = $1 RETURNING decision"
    return [TaskDecided.model_validate(row["decision"]) for row in await work.db.fetch(query, item)]
