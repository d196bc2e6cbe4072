from uuid import UUID

from journey_runtime import Work
from journey_runtime.postgres import fetch_column


async def linked_in_course(work: Work, course: UUID) -> list[UUID]:
    """The items for which a person has chosen an objective."""
    query = """
        SELECT DISTINCT item FROM versions JOIN items ON id = item
        WHERE course = $1 AND status IN ('draft', 'approved')
          AND (assesses <> '[]' OR lapsed <> '[]' OR jsonb_typeof(placement -> 'stated') = 'object')
    """
    return await fetch_column(work.db, query, course)


async def unlinked_in_course(work: Work, course: UUID) -> list[UUID]:
    """The items whose suggested objectives still matter: drafts, and those that assess none."""
    query = """
        SELECT DISTINCT item FROM versions JOIN items ON id = item
        WHERE course = $1 AND (status = 'draft' OR status = 'approved' AND assesses = '[]')
    """
    return await fetch_column(work.db, query, course)


async def items_of_course(work: Work, course: UUID) -> list[UUID]:
    query = "SELECT id FROM items WHERE course = $1"
    return await fetch_column(work.db, query, course)
