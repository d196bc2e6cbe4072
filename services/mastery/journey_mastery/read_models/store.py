from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from journey_contracts.items import ItemChanged
from journey_runtime import Work


class ItemHistory(NamedTuple):
    versions: dict[int, ItemChanged]
    seen: dict[int, float]
    """When each version first reached mastery."""


async def item_histories(work: Work, items: Collection[UUID]) -> dict[UUID, ItemHistory]:
    histories = defaultdict[UUID, ItemHistory](lambda: ItemHistory({}, {}))
    query = "SELECT item, version, change, seen_at FROM item_versions WHERE item = ANY($1)"
    for item, version, change, seen_at in await work.db.fetch(query, list(items)):
        histories[item].versions[version] = ItemChanged.model_validate(change)
        histories[item].seen[version] = seen_at.timestamp()
    return dict(histories)


async def items_to_rebuild(work: Work, most: int) -> list[UUID]:
    query = "SELECT id FROM items WHERE version IS NULL LIMIT $1"
    return [row["id"] for row in await work.db.fetch(query, most)]


async def everything_answered(work: Work) -> tuple[list[UUID], list[UUID]]:
    """The students and the exams."""
    query = "SELECT ARRAY(SELECT student FROM learners), ARRAY(SELECT id FROM exams)"
    ((students, exams),) = await work.db.fetch(query)
    return students, exams


async def present_courses(work: Work, students: Collection[UUID]) -> dict[UUID, set[UUID]]:
    query = "SELECT id, courses FROM students WHERE id = ANY($1)"
    return {row["id"]: set(row["courses"]) for row in await work.db.fetch(query, list(students))}


async def courses_taken(work: Work, student: UUID) -> list[UUID]:
    """In any term, the present ones first."""
    query = "SELECT courses, enrolments FROM students WHERE id = $1"
    ((present, enrolments),) = await work.db.fetch(query, student)
    return list(dict.fromkeys([*present, *(UUID(taken["course"]) for taken in enrolments)]))
