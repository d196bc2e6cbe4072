from collections.abc import Collection
from uuid import UUID

from journey_contracts.courses import CourseChanged
from journey_runtime import Unavailable, Work
from journey_runtime.read_models import latest


async def linked_in_course(work: Work, course: UUID) -> list[UUID]:
    """The items for which a person has chosen an objective."""
    query = """
        SELECT DISTINCT item FROM versions JOIN items ON id = item
        WHERE course = $1 AND status IN ('draft', 'approved')
          AND (assesses <> '[]' OR lapsed <> '[]' OR jsonb_typeof(placement -> 'stated') = 'object')
    """
    return [row["item"] for row in await work.db.fetch(query, course)]


async def unlinked_in_course(work: Work, course: UUID) -> list[UUID]:
    """The items whose suggested objectives still matter: drafts, and those that assess none."""
    query = """
        SELECT DISTINCT item FROM versions JOIN items ON id = item
        WHERE course = $1 AND (status = 'draft' OR status = 'approved' AND assesses = '[]')
    """
    return [row["item"] for row in await work.db.fetch(query, course)]


async def items_of_course(work: Work, course: UUID) -> list[UUID]:
    query = "SELECT id FROM items WHERE course = $1"
    return [row["id"] for row in await work.db.fetch(query, course)]


async def await_course(work: Work, course: UUID) -> None:
    """The jobs of an upgrade may start before curriculum has sent its courses again."""
    if await latest(work, CourseChanged, course) is None:
        raise Unavailable("the course has not arrived yet")


async def weakly_matched(work: Work, concepts: Collection[UUID]) -> list[UUID]:
    """Release 0.1.0 also matched a concept that only a case's history names."""
    query = """
        SELECT id FROM items
        WHERE followed && $1 AND placement @> '{"concepts": [{"confidence": 0.4}]}'
    """
    return [row["id"] for row in await work.db.fetch(query, list(concepts))]
