from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.items import ItemChanged
from journey_curriculum.teaching.schemas import PassageLink
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column

# Of each concept in each course, the confirmed ones first.
MOST_PASSAGES = 20


async def latest_item(work: Work, item: UUID) -> ItemChanged | None:
    event = await work.db.fetchval("SELECT event FROM items WHERE id = $1", item)
    return None if event is None else ItemChanged.model_validate(event)


async def concepts_of_chunk(work: Work, chunk: UUID) -> list[UUID]:
    query = "SELECT concept FROM teachings WHERE chunk = $1"
    return await fetch_column(work.db, query, chunk)


async def courses_with_concept(work: Work, concept: UUID) -> list[UUID]:
    """In their current terms."""
    query = """
        SELECT id FROM courses WHERE offering IN (
            SELECT offering FROM slo_concepts WHERE concept = $1
        ) OR id IN (
            SELECT course FROM teachings JOIN passages ON passages.id = chunk WHERE concept = $1
        ) ORDER BY code
    """
    return await fetch_column(work.db, query, concept)


async def teaching_links(
    work: Work, course: UUID, concepts: Collection[UUID], chunks: Sequence[UUID] | None
) -> list[PassageLink]:
    """From those chunks, or else from all of the course's."""
    query = """
        SELECT * FROM (
            SELECT teachings.*, citation, row_number() OVER (
                PARTITION BY concept ORDER BY verified_at IS NULL, title, position) AS rank
            FROM teachings JOIN passages ON passages.id = chunk
            WHERE concept = ANY($2) AND (chunk = ANY($3)
                OR $3 IS NULL AND course = $1 AND kind <> 'syllabus')
        ) AS ranked WHERE rank <= $4 ORDER BY concept, rank
    """
    arguments = course, list(concepts), chunks, MOST_PASSAGES
    return await fetch_all(work.db, PassageLink, query, *arguments)
