from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import NamedTuple
from uuid import UUID

from journey_contracts.calls.mastery import PicksRequest
from journey_mastery.attempts.store import COUNTED
from journey_mastery.practice.item_selection import PracticeCandidate
from journey_runtime import Work
from journey_runtime.postgres import WhereClause, fetch_column, fetch_mapping

# IRT's discrimination and difficulty. Until an item is calibrated, its wording gives a guess.
_IRT = "coalesce(a, 1) AS a, coalesce(b, likely_b) AS b"


class MeasuredItem(NamedTuple):
    a: float
    b: float
    concepts: Sequence[UUID]


async def measured_items(
    work: Work, course: UUID, items: Collection[UUID] | None = None
) -> dict[UUID, MeasuredItem]:
    where = WhereClause(course)
    where.add("id = ANY(?)", items)
    query = f"SELECT id, {_IRT}, concepts FROM items WHERE course = $1 AND {where}"
    return {item: MeasuredItem(*rest) for item, *rest in await work.db.fetch(query, *where.values)}


async def systems_of_items(work: Work, course: UUID) -> dict[UUID, str]:
    """The USMLE system that each is filed under, where it has one."""
    query = """
        SELECT id, change -> 'usmle' ->> 'system' AS system FROM items
        JOIN item_versions AS versions ON item = id AND versions.version = items.version
        WHERE course = $1 AND change -> 'usmle' ? 'system'
    """
    return await fetch_mapping(work.db, query, course)


async def candidates(
    work: Work, request: PicksRequest, classmates: Sequence[UUID], answered: Collection[UUID]
) -> list[PracticeCandidate]:
    query = f"""
        SELECT id, {_IRT}, concepts, coalesce(reached, 0), coalesce(is_seen, false)
        FROM items LEFT JOIN (
            SELECT item AS id, count(*) AS reached, bool_or(student = $2) AS is_seen FROM exposures
            WHERE course = $1 AND student = ANY($3) GROUP BY item) AS exposed USING (id)
        WHERE course = $1 AND is_practice AND id <> ALL($4) ORDER BY id
    """
    excluded = (*request.given, *request.barred)
    rows = await work.db.fetch(query, request.course, request.student, classmates, excluded)
    return [
        PracticeCandidate(item, a, b, tuple(concepts), reached, is_seen or item in answered)
        for item, a, b, concepts, reached, is_seen in rows
    ]


async def add_exposures(work: Work, course: UUID, student: UUID, items: Iterable[Hashable]) -> None:
    query = """
        INSERT INTO exposures (course, student, item) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING
    """
    await work.db.executemany(query, [(course, student, item) for item in items])


async def items_seen_by(work: Work, course: UUID, students: Collection[UUID]) -> set[UUID]:
    query = f"""
        SELECT what.target AS item FROM {COUNTED} AND whose.target = ANY($2)
           AND what.target = ANY(ARRAY(SELECT id FROM items WHERE course = $1))
        UNION SELECT item FROM exposures WHERE course = $1 AND student = ANY($2)
    """
    return set(await fetch_column(work.db, query, course, students))


async def concept_names(work: Work, item: UUID, concepts: Sequence[UUID]) -> dict[UUID, str]:
    query = "SELECT concept, name FROM targets WHERE item = $1 AND concept = ANY($2) ORDER BY name"
    return await fetch_mapping(work.db, query, item, concepts)
