"""The bank's read models of where chunks are, what they teach, and what concepts are called."""

from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.concepts import ChunkLinked, ConceptChanged
from journey_contracts.documents import DocumentChunked
from journey_contracts.items import FlagCause, ItemText, Source
from journey_item_bank.items.version import Version
from journey_item_bank.sources.flags import ConceptRecord, SourceFacts, changed_quotes
from journey_item_bank.sources.passages import CitedPassage, CitedPassages
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column, fetch_mapping, fetch_one

_PASSAGES = f"""
    SELECT chunks.id AS chunk, chunks.*, title AS document_title,
           CASE WHEN version < missing_from THEN NULL
                WHEN withdrawn THEN '{FlagCause.DOCUMENT_WITHDRAWN}'
                ELSE '{FlagCause.PASSAGE_CHANGED}' END AS departure
    FROM chunks JOIN documents ON documents.id = document
"""
_MOST_CANDIDATES = 30


async def save_chunks(work: Work, batch: DocumentChunked) -> None:
    """A stale batch counts too: it may be the only word of a chunk that has since left."""
    await work.db.execute(
        """
        INSERT INTO chunks AS stored (
            document, since, missing_from, id, heading, page, slide, transcribed_by, text, formerly)
        SELECT $1, $2, $2 + 1, id, heading, page, slide, transcribed_by, text, formerly
        FROM jsonb_populate_recordset(NULL::chunks, $3)
        ON CONFLICT (institution, id) DO UPDATE
        SET (document, missing_from, heading, page, slide, transcribed_by, text, formerly) = (
                $1, $2 + 1, excluded.heading, excluded.page, excluded.slide,
                excluded.transcribed_by, excluded.text, excluded.formerly),
            since = CASE WHEN stored.missing_from < $2 OR stored.since = 0 THEN $2
                         ELSE stored.since END,
            earlier_texts = CASE WHEN stored.text IN ('', excluded.text) THEN stored.earlier_texts
                                 ELSE stored.earlier_texts || stored.text END
        WHERE stored.missing_from <= $2 + 1
        """,
        batch.document,
        batch.version,
        batch.chunks,
    )


async def expect_chunk(work: Work, chunk: UUID, document: UUID, missing_from: int) -> None:
    await work.db.execute(
        """
        INSERT INTO chunks AS stored (id, document, missing_from) VALUES ($1, $2, $3)
        ON CONFLICT (institution, id) DO UPDATE SET missing_from = $3
        WHERE stored.missing_from < $3
        """,
        chunk,
        document,
        missing_from,
    )


async def save_document(work: Work, last_batch: DocumentChunked) -> None:
    await work.db.execute(
        """
        INSERT INTO documents (id, version, withdrawn, course, title) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (institution, id) DO UPDATE
        SET version = $2, withdrawn = $3, course = $4, title = $5
        """,
        last_batch.document,
        last_batch.version,
        not last_batch.chunks,
        last_batch.course,
        last_batch.title,
    )


async def name_document(work: Work, repeated: DocumentChunked) -> None:
    """For a document that arrived before this table kept titles."""
    query = "UPDATE documents SET course = $2, title = $3 WHERE id = $1 AND course IS NULL"
    await work.db.execute(query, repeated.document, repeated.course, repeated.title)


async def document_versions(work: Work, documents: Collection[UUID]) -> dict[UUID, int]:
    query = "SELECT id, version FROM documents WHERE id = ANY($1)"
    return await fetch_mapping(work.db, query, list(documents))


async def save_links(work: Work, linked: Sequence[ChunkLinked]) -> None:
    await work.db.execute(
        """
        INSERT INTO chunk_links AS stored (chunk, version, links)
        SELECT DISTINCT ON (chunk) chunk, version, links
        FROM jsonb_populate_recordset(NULL::chunk_links, $1) ORDER BY chunk, version DESC
        ON CONFLICT (institution, chunk) DO UPDATE
        SET version = excluded.version, links = excluded.links
        WHERE stored.version < excluded.version
        """,
        linked,
    )


async def save_concepts(work: Work, changes: Sequence[ConceptChanged]) -> None:
    await work.db.execute(
        """
        INSERT INTO concepts AS stored (id, version, name, merged_into, usmle, usmle_stated)
        SELECT DISTINCT ON (concept) concept, version, name, merged_into, usmle, usmle_stated
        FROM jsonb_to_recordset($1) AS (
            concept uuid, version bigint, name text, merged_into uuid, usmle jsonb,
            usmle_stated boolean)
        ORDER BY concept, version DESC
        ON CONFLICT (institution, id) DO UPDATE
        SET version = excluded.version, name = excluded.name, merged_into = excluded.merged_into,
            usmle = excluded.usmle, usmle_stated = excluded.usmle_stated
        WHERE stored.version < excluded.version
        """,
        changes,
    )


async def items_citing(
    work: Work, *, chunks: Collection[UUID] = (), document: UUID | None = None
) -> list[UUID]:
    query = """
        SELECT item FROM citations WHERE chunk = ANY($1) OR document = $2
        UNION SELECT item FROM citations JOIN chunks ON id = chunk WHERE chunks.document = $2
    """
    return await fetch_column(work.db, query, list(chunks), document)


async def items_without_document(work: Work, course: UUID) -> list[UUID]:
    query = """
        SELECT DISTINCT item FROM versions JOIN items ON id = item
        WHERE course = $1 AND status IN ('draft', 'approved') AND flags @> $2
    """
    flags = [{"cause": FlagCause.DOCUMENT_WITHDRAWN}]
    return await fetch_column(work.db, query, course, flags)


async def items_on(work: Work, concepts: Collection[UUID]) -> list[UUID]:
    query = "SELECT id FROM items WHERE followed && $1"
    return await fetch_column(work.db, query, list(concepts))


async def unknown_chunks(work: Work, item: UUID) -> dict[UUID, UUID]:
    """The cited chunks that no batch has held so far, each with its document."""
    query = """
        SELECT chunk, document FROM citations
        WHERE item = $1 AND document IS NOT NULL
          AND NOT EXISTS (SELECT FROM chunks WHERE id = chunk)
    """
    return await fetch_mapping(work.db, query, item)


async def passage_in(work: Work, course: UUID, chunk: UUID) -> CitedPassage | None:
    query = f"{_PASSAGES} WHERE course = $1 AND chunks.id = $2 AND version < missing_from"
    return await fetch_one(work.db, CitedPassage, query, course, chunk)


async def facts_of(work: Work, *versions: Version) -> SourceFacts:
    """The versions must be of one item."""
    latest = versions[-1]
    relied_on = [link for version in versions for link in version.relies_on]
    chunks = {link.chunk for link in relied_on}
    chunks |= {source.chunk for version in versions for source in version.content.sources}
    passages = await _passages(work, chunks) if chunks else {}
    query = "SELECT * FROM chunk_links WHERE chunk = ANY($1)"
    linked = await fetch_all(work.db, ChunkLinked, query, [*chunks, *passages]) if chunks else []
    named = {link.concept for link in relied_on}
    named.update(target.concept for target in latest.placement.all_concepts)
    named.update(link.concept for chunk in linked for link in chunk.links)
    query = """
        SELECT * FROM concepts
        WHERE id = ANY($1 || ARRAY(SELECT merged_into FROM concepts WHERE id = ANY($1)))
    """
    concepts = await fetch_all(work.db, ConceptRecord, query, list(named))
    facts = SourceFacts(
        passages=CitedPassages(passages, {}),
        links={chunk.chunk: chunk.links for chunk in linked},
        concepts={concept.id: concept for concept in concepts},
        drafted=await _first_content(work, latest.item) if latest.related else None,
    )
    candidates: dict[UUID, list[CitedPassage]] = {}
    for lost in {fault.source for version in versions for fault in changed_quotes(version, facts)}:
        candidates.setdefault(lost.chunk, []).extend(await _candidates(work, latest.course, lost))
    return facts._replace(passages=CitedPassages(passages, candidates))


async def _passages(work: Work, chunks: Collection[UUID]) -> dict[UUID, CitedPassage]:
    query = f"""
        {_PASSAGES} WHERE document IN (SELECT document FROM chunks WHERE id = ANY($1))
          AND (chunks.id = ANY($1) OR formerly && $1)
        ORDER BY chunks.id
    """
    passages = await fetch_all(work.db, CitedPassage, query, list(chunks))
    return {passage.chunk: passage for passage in passages}


async def _candidates(work: Work, course: UUID, lost: Source) -> list[CitedPassage]:
    """Those that came to its document after it, and any of the course that has its very words."""
    query = f"""
        {_PASSAGES} WHERE course = $1 AND version < missing_from AND (
            document = $2 AND since > (SELECT since FROM chunks WHERE id = $3)
            OR $4 <> '' AND strpos(text, $4) > 0)
        ORDER BY document <> $2, strpos(text, $4) = 0, heading <> $5,
                 abs(coalesce(slide, page) - $6), chunks.id
        LIMIT {_MOST_CANDIDATES}
    """
    place = lost.heading, lost.slide or lost.page
    return await fetch_all(
        work.db, CitedPassage, query, course, lost.document, lost.chunk, lost.quote, *place
    )


async def _first_content(work: Work, item: UUID) -> ItemText | None:
    query = "SELECT content FROM versions WHERE item = $1 AND version = 1"
    content = await work.db.fetchval(query, item)
    return None if content is None else ItemText.model_validate(content)
