from collections.abc import Collection, Mapping
from uuid import UUID

from journey_runtime import Work
from journey_runtime.postgres import fetch_column, fetch_mapping


async def due_items(work: Work, limit: int) -> dict[UUID, int]:
    """The oldest of one course, each with how often it has been marked as due."""
    query = """
        SELECT id, due FROM items WHERE due > 0
          AND course = (SELECT course FROM items WHERE due > 0 ORDER BY created_at LIMIT 1)
        ORDER BY created_at, id LIMIT $1
    """
    return await fetch_mapping(work.db, query, limit)


async def clear_due(work: Work, due: Mapping[UUID, int]) -> None:
    """An item that has been marked again meanwhile stays due."""
    await work.db.executemany("UPDATE items SET due = 0 WHERE id = $1 AND due = $2", due.items())


async def duplicates_of(work: Work, course: UUID, items: Collection[UUID]) -> set[UUID]:
    query = """
        SELECT item FROM versions JOIN items ON id = item, jsonb_array_elements(repeats) AS repeat
        WHERE course = $1 AND status IN ('draft', 'approved') AND repeat->>'item' = ANY($2)
    """
    return set(await fetch_column(work.db, query, course, list(map(str, items))))


async def untagged_items(work: Work, after: UUID | None, limit: int) -> list[UUID]:
    query = """
        SELECT id FROM items WHERE id > coalesce($1::uuid, '00000000-0000-0000-0000-000000000000')
          AND NOT (own_usmle || concept_usmle || stated_usmle) ?& ARRAY['system', 'discipline']
        ORDER BY id LIMIT $2
    """
    return await fetch_column(work.db, query, after, limit)
