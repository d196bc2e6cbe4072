from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from journey_contracts.reviews import LINK_KINDS
from journey_extract.concepts.links import PassageLink
from journey_runtime import Work
from journey_runtime.postgres import fetch_column


async def note_text(work: Work, document: UUID, digest: UUID) -> datetime:
    """Returns when the document first had this text."""
    query = """
        INSERT INTO document_texts (document, digest) VALUES ($1, $2)
        ON CONFLICT (institution, document, digest) DO UPDATE SET digest = $2 RETURNING first_at
    """
    first_at: datetime = await work.db.fetchval(query, document, digest)
    return first_at


async def chosen_by_people(work: Work, document: UUID, before: datetime) -> set[UUID]:
    """The concepts, as proposed, that someone has promoted, or had confirmed by then."""
    query = """
        SELECT proposed FROM promotions WHERE document = $1
        UNION SELECT subject FROM verdicts
        WHERE subject = ANY(ARRAY(SELECT proposed FROM links WHERE document = $1))
          AND document = $1 AND kind = ANY($2) AND verdict = 'approve' AND decided_at < $3
    """
    return set(await fetch_column(work.db, query, document, LINK_KINDS, before))


async def add_promotions(work: Work, document: UUID, proposed: Collection[UUID]) -> None:
    query = """
        INSERT INTO promotions (document, proposed) SELECT $1, unnest($2::uuid[])
        ON CONFLICT DO NOTHING
    """
    await work.db.execute(query, document, list(proposed))


async def save_ranking(work: Work, document: UUID, links: Sequence[PassageLink]) -> None:
    fields = {"chunk", "proposed", "confidence", "read_confidence", "is_main", "rank"}
    query = """
        UPDATE links SET (confidence, read_confidence, is_main, rank)
            = (now.confidence, now.read_confidence, now.is_main, now.rank)
        FROM jsonb_populate_recordset(NULL::links, $2) AS now
        WHERE links.document = $1 AND (links.chunk, links.proposed) = (now.chunk, now.proposed)
    """
    await work.db.execute(query, document, [link.model_dump(include=fields) for link in links])


async def groups_mostly_of(work: Work, course: UUID, concepts: Collection[UUID]) -> list[UUID]:
    """The course's groups that have at least half of their concepts among these."""
    query = """
        SELECT id FROM groups WHERE course = $1 AND size > 0
          AND size <= 2 * (SELECT count(*) FROM ties WHERE start = groups.id AND concept = ANY($2))
        ORDER BY name
    """
    return await fetch_column(work.db, query, course, list(concepts))
