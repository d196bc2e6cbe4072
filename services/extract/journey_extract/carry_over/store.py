from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.documents import Chunk
from journey_extract.carry_over.link_moves import EarlierChunk, QuoteLocation
from journey_extract.concepts.links import PassageLink
from journey_extract.reading.proposal import Proposal
from journey_runtime import Work
from journey_runtime.postgres import fetch_all

_LINK_COLUMNS = ", ".join(
    [
        *("proposed", "concept", "formerly", "document", "course", "provider", "stated_by"),
        *("first_chunk", "read_confidence", "is_main", "rank", *Proposal.model_fields),
    ]
)
_IS_THE_RELATION = "(chunk, start_named, type, end_named) = ($1, $2, $3, $4)"


class StoredRelation(Model):
    chunk: UUID
    start_named: UUID
    type: str
    end_named: UUID
    quote: str


async def outdated_chunks(work: Work, document: UUID, version: int) -> list[EarlierChunk]:
    """Those that this version lacks or has with another text, as they were."""
    query = """
        SELECT id, coalesce(linked_text, text) AS text, read_by FROM chunks
        WHERE document = $1 AND (version < $2 OR linked_text IS NOT NULL)
    """
    return await fetch_all(work.db, EarlierChunk, query, document, version)


async def successors_of(
    work: Work, document: UUID, version: int, earlier: Collection[UUID]
) -> list[Chunk]:
    query = """
        SELECT * FROM chunks
        WHERE document = $1 AND version = $2 AND (linked_text IS NOT NULL OR formerly && $3)
        ORDER BY position
    """
    return await fetch_all(work.db, Chunk, query, document, version, list(earlier))


async def take_reading(work: Work, chunk: UUID, predecessors: Sequence[UUID]) -> None:
    """It counts as read by whoever read the chunks that held its text."""
    query = """
        UPDATE chunks SET linked_text = NULL,
            read_by = coalesce(read_by, (
                SELECT max(read_by) FROM chunks WHERE id = ANY($2) AND problem IS NULL)),
            plans = coalesce(plans, (
                SELECT plans FROM chunks WHERE id = ANY($2) AND plans IS NOT NULL LIMIT 1))
        WHERE id = $1
    """
    await work.db.execute(query, chunk, predecessors)


async def mark_unread(work: Work, chunk: UUID) -> None:
    query = "UPDATE chunks SET linked_text = NULL, read_by = NULL WHERE id = $1"
    await work.db.execute(query, chunk)


async def replace_links(
    work: Work, chunks: Collection[UUID], links: Sequence[tuple[UUID, PassageLink]]
) -> None:
    """Each comes with the chunk that it was in."""
    await work.db.execute("DELETE FROM links WHERE chunk = ANY($1)", list(chunks))
    query = f"""
        INSERT INTO links ({_LINK_COLUMNS})
        SELECT {_LINK_COLUMNS} FROM jsonb_populate_recordset(NULL::links, $1)
    """
    await work.db.execute(query, [link for _, link in links])
    for origin, link in links:
        if origin != link.chunk:
            await _copy_naming(work, origin, link.chunk, [link.proposed])


async def relations_in(work: Work, chunks: Collection[UUID]) -> list[StoredRelation]:
    query = "SELECT * FROM relations WHERE chunk = ANY($1)"
    return await fetch_all(work.db, StoredRelation, query, list(chunks))


async def move_relation(
    work: Work, relation: StoredRelation, location: QuoteLocation | None
) -> None:
    """One that a person has struck out stays so."""
    key = relation.chunk, relation.start_named, relation.type, relation.end_named
    if location is not None:
        query = f"""
            INSERT INTO relations (
                chunk, quote, start_named, type, end_named, document, course, confidence, provider)
            SELECT $5, $6, start_named, type, end_named, document, course, confidence, provider
            FROM relations WHERE {_IS_THE_RELATION}
            ON CONFLICT (institution, chunk, start_named, type, end_named) DO UPDATE SET quote = $6
        """
        await work.db.execute(query, *key, location.chunk.id, location.quote)
        if location.chunk.id == relation.chunk:
            return
        query = f"""
            INSERT INTO struck_relations (chunk, start_named, type, end_named)
            SELECT $5, start_named, type, end_named FROM struck_relations WHERE {_IS_THE_RELATION}
            ON CONFLICT DO NOTHING
        """
        await work.db.execute(query, *key, location.chunk.id)
        named = [relation.start_named, relation.end_named]
        await _copy_naming(work, relation.chunk, location.chunk.id, named)
    await work.db.execute(f"DELETE FROM relations WHERE {_IS_THE_RELATION}", *key)


async def _copy_naming(work: Work, origin: UUID, chunk: UUID, concepts: Sequence[UUID]) -> None:
    """What a chunk calls these concepts, and what a person has said that it means by that."""
    query = """
        WITH named AS (
            INSERT INTO names (folded, concept, is_alias, chunk)
            SELECT folded, concept, is_alias, $2::uuid FROM names
            WHERE chunk = $1 AND concept = ANY($3)
            EXCEPT SELECT folded, concept, is_alias, chunk FROM names WHERE chunk = $2
        )
        INSERT INTO moves (source, named, concept)
        SELECT $2, named, concept FROM moves WHERE source = $1 AND named = ANY($3)
        ON CONFLICT DO NOTHING
    """
    await work.db.execute(query, origin, chunk, concepts)
