from collections import Counter
from collections.abc import Collection
from uuid import UUID

from journey_item_bank.bulk.schemas import SelectedItem
from journey_runtime import Work
from journey_runtime.postgres import WhereClause, fetch_all


async def selected(work: Work, listed: str, where: WhereClause, limit: int) -> list[SelectedItem]:
    query = f"""
        SELECT item, version FROM versions JOIN items ON id = item
        WHERE {listed} AND {where} ORDER BY created_at, id LIMIT {limit:d}
    """
    return await fetch_all(work.db, SelectedItem, query, *where.values)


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
    rows = await work.db.fetch(query, list(courses), list(apart_from))
    return Counter({row["shared"]: row["questions"] for row in rows})
