from collections.abc import Sequence
from uuid import UUID

from journey_extract.concepts.links import StandingRelation
from journey_extract.reading.store import Document
from journey_runtime.work import Work


async def is_in_course(work: Work, course: UUID, concept: UUID) -> bool:
    query = """
        SELECT EXISTS (
            SELECT FROM judged_links
            WHERE course = $1 AND concept = $2 AND verdict IS DISTINCT FROM 'reject'
            UNION ALL
            SELECT FROM additions JOIN concepts ON id = concept
            WHERE course = $1 AND canonical = $2)
    """
    return bool(await work.db.fetchval(query, course, concept))


async def add_to_course(work: Work, course: UUID, concept: UUID) -> None:
    await work.db.execute(
        "INSERT INTO additions (course, concept) VALUES ($1, $2)", course, concept
    )


async def remove_from_course(work: Work, course: UUID, concept: UUID) -> bool:
    """False if no person had added it."""
    query = """
        DELETE FROM additions
        WHERE course = $1 AND concept IN (SELECT id FROM concepts WHERE $2 IN (id, canonical))
        RETURNING true
    """
    return bool(await work.db.fetchval(query, course, concept))


async def chunk_text(work: Work, chunk: UUID) -> tuple[Document, str] | None:
    query = """
        SELECT documents.*, text FROM chunks JOIN documents ON documents.id = document
        WHERE chunks.id = $1
    """
    row = await work.db.fetchrow(query, chunk)
    return None if row is None else (Document.model_validate(dict(row)), row["text"])


async def strike(work: Work, relations: Sequence[StandingRelation]) -> None:
    await work.db.executemany(
        """
        INSERT INTO struck_relations (chunk, start_named, type, end_named)
        VALUES ($1, $2, $3, $4)
        """,
        [(each.chunk, each.start_named, each.type, each.end_named) for each in relations],
    )


async def is_confirmed(work: Work, concept: UUID) -> bool:
    query = "SELECT true FROM judged_links WHERE concept = $1 AND verdict = 'approve' LIMIT 1"
    return bool(await work.db.fetchval(query, concept))
