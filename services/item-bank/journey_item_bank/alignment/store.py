from uuid import UUID

from journey_contracts.items import Target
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


async def tested_in_course(work: Work, course: UUID) -> list[Target]:
    """The concepts of its drafts and approved items, once each, with a term if any has one."""
    query = """
        SELECT DISTINCT ON (target ->> 'concept') target
        FROM versions JOIN items ON id = item,
             jsonb_array_elements(coalesce(version_targets -> version::text, targets)) AS target
        WHERE course = $1 AND status IN ('draft', 'approved')
        ORDER BY target ->> 'concept', target ->> 'term'
    """
    return [Target.model_validate(target) for target in await fetch_column(work.db, query, course)]


async def items_of_course(work: Work, course: UUID) -> list[UUID]:
    query = "SELECT id FROM items WHERE course = $1"
    return await fetch_column(work.db, query, course)
