from collections.abc import Collection, Iterable
from uuid import UUID

from journey_runtime import Work


async def known_tests(work: Work, concepts: Collection[UUID]) -> set[tuple[UUID, UUID]]:
    """Each is a course, and a concept that one of its questions tests."""
    query = "SELECT course, concept FROM tested WHERE concept = ANY($1)"
    return {(row["course"], row["concept"]) for row in await work.db.fetch(query, list(concepts))}


async def add_tests(work: Work, tests: Iterable[tuple[UUID, UUID]]) -> None:
    query = "INSERT INTO tested (course, concept) VALUES ($1, $2) ON CONFLICT DO NOTHING"
    await work.db.executemany(query, tests)
