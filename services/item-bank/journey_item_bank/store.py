from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.items import ItemContent, ItemDrafted, ItemStatus
from journey_contracts.reviews import TaskDecided
from journey_item_bank.versions import Footing, Version
from journey_runtime.database import fetch_all
from journey_runtime.http.paging import Window
from journey_runtime.work import Work

_VERSIONS = "SELECT * FROM versions JOIN items ON id = item"


class ItemFilter(Model):
    courses: tuple[UUID, ...] | None
    status: ItemStatus | None
    concept: UUID | None
    flagged: bool | None


async def lock_bank(work: Work) -> None:
    """One lock for the school, so that a draft and a change of its source can't miss each other."""
    await work.lock("bank")


async def add_item(work: Work, draft: ItemDrafted) -> bool:
    """False if the bank has it already."""
    added = await work.db.fetchval(
        """
        INSERT INTO items (id, course, original_concept, linked_concept, concept, concept_name,
                           run, requested_by, related)
        VALUES ($1, $2, $3, $3, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING true
        """,
        draft.item,
        draft.course,
        draft.concept,
        draft.concept_name,
        draft.run,
        draft.requested_by,
        draft.related,
    )
    if added:
        await work.db.executemany(
            """
            INSERT INTO citations (item, chunk, document) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING
            """,
            [(draft.item, source.chunk, source.document) for source in draft.content.sources],
        )
    return bool(added)


async def save_footing(work: Work, item: UUID, footing: Footing) -> None:
    await work.db.execute(
        """
        UPDATE items
        SET linked_concept = $2, concept = $3, concept_name = $4, unverified = $5, flags = $6
        WHERE id = $1
        """,
        item,
        footing.linked_concept,
        footing.concept,
        footing.concept_name,
        footing.unverified,
        footing.flags,
    )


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


async def latest_versions(work: Work, wanted: ItemFilter, window: Window) -> list[Version]:
    query = f"""
        {_VERSIONS}
        WHERE version = (SELECT max(version) FROM versions WHERE item = items.id)
          AND ($1::uuid[] IS NULL OR course = ANY($1)) AND ($2::text IS NULL OR status = $2)
          AND ($3::uuid IS NULL OR concept = $3) AND ($4::boolean IS NULL OR $4 = (flags <> '[]'))
          AND ($5::uuid IS NULL
               OR (created_at, id) < (SELECT created_at, id FROM items WHERE id = $5))
        ORDER BY created_at DESC, id DESC LIMIT $6
    """
    filters = wanted.courses, wanted.status, wanted.concept, wanted.flagged
    return await fetch_all(work.db, Version, query, *filters, window.after, window.limit)


async def save_standing(work: Work, version: Version) -> None:
    await work.db.execute(
        """
        UPDATE versions
        SET revision = $3, standing = $4, task_version = $5, sequence = $6, decided_by = $7,
            decided_at = $8, flag_task_version = $9, flag_decision = $10, status = $11
        WHERE item = $1 AND version = $2
        """,
        version.item,
        version.version,
        version.revision,
        version.standing,
        version.task_version,
        version.sequence,
        version.decided_by,
        version.decided_at,
        version.flag_task_version,
        version.flag_decision,
        version.status,
    )


async def decided_version(work: Work, decision: TaskDecided) -> Version | None:
    versions = await versions_of(work, decision.subject)
    return next((each for each in versions if decision.task in (each.task, each.flag_task)), None)


async def keep_early_decision(work: Work, decision: TaskDecided) -> None:
    query = "INSERT INTO early_decisions (item, decision) VALUES ($1, $2)"
    await work.db.execute(query, decision.subject, decision)


async def take_early_decisions(work: Work, item: UUID) -> list[TaskDecided]:
    query = "DELETE FROM early_decisions WHERE item = $1 RETURNING decision"
    return [TaskDecided.model_validate(row["decision"]) for row in await work.db.fetch(query, item)]
