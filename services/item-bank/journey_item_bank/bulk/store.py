from collections import Counter
from collections.abc import Collection
from uuid import UUID

from journey_runtime import Work
from journey_runtime.postgres import fetch_mapping


async def secure_by_case(
    work: Work, courses: Collection[UUID], apart_from: Collection[UUID]
) -> Counter[UUID]:
    """How many exam questions each shared case has, in use or waiting."""
    query = """
        SELECT (content->'case'->>'id')::uuid AS shared, count(DISTINCT item) AS questions
        FROM versions JOIN items ON id = item
        WHERE course = ANY($1) AND use = 'secure' AND status IN ('draft', 'approved')
          AND content ? 'case' AND item <> ALL($2)
        GROUP BY shared
    """
    return Counter(await fetch_mapping(work.db, query, list(courses), list(apart_from)))
