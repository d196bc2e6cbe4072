"""What an undo must know of the things that rest on an import's."""

import datetime
from uuid import UUID

from journey_runtime import Work
from journey_runtime.postgres import fetch_column, fetch_mapping


async def last_assessed(work: Work, course: UUID) -> dict[UUID, datetime.datetime]:
    """For each objective that a question in use assesses, when that was last confirmed."""
    query = """
        SELECT (link->>'objective')::uuid AS objective,
               max((link->>'verified_at')::timestamptz) AS verified_at
        FROM items, jsonb_array_elements(event->'assesses') AS link
        WHERE event->>'course' = $1 AND event->>'status' = 'approved' GROUP BY 1
    """
    return await fetch_mapping(work.db, query, str(course))


async def courses_with_material(work: Work) -> set[UUID]:
    """Those that have a document, or a question that is not retired."""
    query = """
        SELECT course FROM passages UNION
        SELECT (event->>'course')::uuid FROM items WHERE event->>'status' <> 'retired'
    """
    return set(await fetch_column(work.db, query))


async def drop_refreshes(work: Work, course: UUID) -> None:
    await work.db.execute("DELETE FROM refreshes WHERE course = $1", course)
