from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import derived_id
from journey_extract.concepts.links import ActiveRelation, PassageLink
from journey_extract.reading.store import CopiedDocument
from journey_runtime import Work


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
    query = "INSERT INTO additions (course, concept) VALUES ($1, $2)"
    await work.db.execute(query, course, concept)


async def remove_from_course(work: Work, course: UUID, concept: UUID) -> bool:
    """False if no person had added it."""
    query = """
        DELETE FROM additions
        WHERE course = $1 AND concept IN (SELECT id FROM concepts WHERE $2 IN (id, canonical))
        RETURNING true
    """
    return bool(await work.db.fetchval(query, course, concept))


async def chunk_text(work: Work, chunk: UUID) -> tuple[CopiedDocument, str] | None:
    query = """
        SELECT documents.*, text FROM chunks JOIN documents ON documents.id = document
        WHERE chunks.id = $1
    """
    row = await work.db.fetchrow(query, chunk)
    return None if row is None else (CopiedDocument.model_validate(dict(row)), row["text"])


async def drop_links(work: Work, links: Sequence[PassageLink]) -> None:
    query = "DELETE FROM links WHERE (chunk, proposed) = ($1, $2)"
    await work.db.executemany(query, [(link.chunk, link.proposed) for link in links])


async def strike(work: Work, relations: Sequence[ActiveRelation]) -> None:
    await work.db.executemany(
        """
        INSERT INTO struck_relations (chunk, start_named, type, end_named)
        VALUES ($1, $2, $3, $4)
        """,
        [
            (relation.chunk, relation.start_named, relation.type, relation.end_named)
            for relation in relations
        ],
    )


async def is_confirmed(work: Work, concept: UUID) -> bool:
    query = "SELECT true FROM judged_links WHERE concept = $1 AND verdict = 'approve' LIMIT 1"
    return bool(await work.db.fetchval(query, concept))


async def confirm_moved_links(work: Work, confirmed: Sequence[PassageLink]) -> None:
    """Whoever moves a confirmed passage to another concept has confirmed it there.

    Sequence 0 marks such a verdict, which gives way to the next decision on the passage's task.
    """
    await work.db.executemany(
        """
        INSERT INTO verdicts
            (task, sequence, kind, document, subject, parts, verdict, decided_by, decided_at)
        VALUES ($1, 0, 'concept_link', $2, $3, $4, 'approve', $5, now())
        ON CONFLICT (institution, task) DO UPDATE SET decided_by = $5, decided_at = now()
        """,
        [
            (
                derived_id(link.chunk, link.proposed),
                link.document,
                link.proposed,
                [link.part],
                work.actor,
            )
            for link in confirmed
        ],
    )
