"""The bank's copy of where chunks are, what they teach, and what concepts are called."""

from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.concepts import ChunkLinked, ConceptChanged
from journey_contracts.documents import DocumentChunked
from journey_contracts.items import FlagCause
from journey_item_bank.sources.footing import Known, KnownConcept
from journey_item_bank.versions import Version
from journey_runtime.database import fetch_all
from journey_runtime.work import Work


async def expect_chunks(work: Work, chunks: Collection[UUID], missing_from: int) -> None:
    await work.db.execute(
        """
        INSERT INTO chunks AS kept (id, missing_from)
        SELECT DISTINCT unnest($1::uuid[]), $2::integer
        ON CONFLICT (institution, id) DO UPDATE SET missing_from = $2 WHERE kept.missing_from < $2
        """,
        list(chunks),
        missing_from,
    )


async def save_document(work: Work, last_batch: DocumentChunked) -> None:
    await work.db.execute(
        """
        INSERT INTO documents (id, version, withdrawn) VALUES ($1, $2, $3)
        ON CONFLICT (institution, id) DO UPDATE SET version = $2, withdrawn = $3
        """,
        last_batch.document,
        last_batch.version,
        not last_batch.chunks,
    )


async def save_links(work: Work, linked: Sequence[ChunkLinked]) -> None:
    await work.db.execute(
        """
        INSERT INTO chunk_links AS kept (chunk, version, links)
        SELECT DISTINCT ON (chunk) chunk, version, links
        FROM jsonb_populate_recordset(NULL::chunk_links, $1) ORDER BY chunk, version DESC
        ON CONFLICT (institution, chunk) DO UPDATE
        SET version = excluded.version, links = excluded.links WHERE kept.version < excluded.version
        """,
        linked,
    )


async def save_concepts(work: Work, changes: Sequence[ConceptChanged]) -> None:
    await work.db.execute(
        """
        INSERT INTO concepts AS kept (id, version, name, merged_into)
        SELECT DISTINCT ON (concept) concept, version, name, merged_into
        FROM jsonb_to_recordset($1) AS (concept uuid, version bigint, name text, merged_into uuid)
        ORDER BY concept, version DESC
        ON CONFLICT (institution, id) DO UPDATE
        SET version = excluded.version, name = excluded.name, merged_into = excluded.merged_into
        WHERE kept.version < excluded.version
        """,
        changes,
    )


async def items_citing(
    work: Work, *, chunks: Collection[UUID] = (), document: UUID | None = None
) -> list[UUID]:
    query = "SELECT DISTINCT item FROM citations WHERE chunk = ANY($1) OR document = $2"
    return [row["item"] for row in await work.db.fetch(query, list(chunks), document)]


async def items_on(work: Work, concepts: Collection[UUID]) -> list[UUID]:
    query = "SELECT id FROM items WHERE followed && $1"
    return [row["id"] for row in await work.db.fetch(query, list(concepts))]


async def unheard_of(work: Work, item: UUID) -> dict[UUID, UUID]:
    """The cited chunks that no batch has held so far, each with its document."""
    query = """
        SELECT chunk, document FROM citations
        WHERE item = $1 AND NOT EXISTS (SELECT FROM chunks WHERE id = chunk)
    """
    return {row["chunk"]: row["document"] for row in await work.db.fetch(query, item)}


async def known_of(work: Work, version: Version) -> Known:
    relied_on = version.relies_on
    query = "SELECT * FROM chunk_links WHERE chunk = ANY($1)"
    linked = await fetch_all(work.db, ChunkLinked, query, [link.chunk for link in relied_on])
    named = {link.concept for link in relied_on} | {
        target.concept for target in version.placement.all_concepts
    }
    named.update(link.concept for chunk in linked for link in chunk.links)
    query = """
        SELECT * FROM concepts
        WHERE id = ANY($1 || ARRAY(SELECT merged_into FROM concepts WHERE id = ANY($1)))
    """
    concepts = await fetch_all(work.db, KnownConcept, query, list(named))
    return Known(
        departed=await _departed(work, version.item),
        links={chunk.chunk: chunk.links for chunk in linked},
        concepts={concept.id: concept for concept in concepts},
    )


async def _departed(work: Work, item: UUID) -> dict[UUID, FlagCause]:
    query = """
        SELECT chunk, withdrawn FROM citations
        JOIN chunks ON chunks.id = chunk JOIN documents ON documents.id = document
        WHERE item = $1 AND version >= missing_from
    """
    return {
        chunk: FlagCause.DOCUMENT_WITHDRAWN if withdrawn else FlagCause.PASSAGE_CHANGED
        for chunk, withdrawn in await work.db.fetch(query, item)
    }
