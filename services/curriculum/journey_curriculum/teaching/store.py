"""The copies of other services' chunks, concepts, links and items."""

from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.concepts import ChunkLinked, ConceptChanged
from journey_contracts.documents import DocumentChunked
from journey_contracts.formatting import shortened
from journey_contracts.items import ItemChanged
from journey_curriculum.teaching.schemas import KnownConcept, PassageWords
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column, fetch_mapping
from journey_terminology.prose.stems import stems

_WORDS_KEPT = 80


async def save_passages(work: Work, batch: DocumentChunked) -> None:
    query = """
        INSERT INTO passages
            (id, document, version, course, kind, title, position, citation, opening, words)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
        ON CONFLICT (institution, id) DO UPDATE
        SET version = $3, kind = $5, title = $6, position = $7, citation = $8, opening = $9,
            words = $10
    """
    rows = [
        (
            *(chunk.id, batch.document, batch.version, batch.course, batch.kind, batch.title),
            *(chunk.position, chunk.cited_in(batch.title), shortened(chunk.text, 200)),
            stems(f"{chunk.heading.rpartition(' > ')[2]} {chunk.text}", _WORDS_KEPT),
        )
        for chunk in batch.chunks
    ]
    await work.db.executemany(query, rows)


async def drop_older_passages(work: Work, document: UUID, version: int) -> None:
    query = "DELETE FROM passages WHERE document = $1 AND version < $2"
    await work.db.execute(query, document, version)


async def passages_of_course(work: Work, course: UUID) -> list[PassageWords]:
    query = "SELECT * FROM passages WHERE course = $1 AND kind <> 'syllabus' ORDER BY position"
    return await fetch_all(work.db, PassageWords, query, course)


async def chunk_documents(work: Work, course: UUID) -> dict[UUID, UUID]:
    """The document of each of the course's chunks."""
    query = "SELECT id, document FROM passages WHERE course = $1"
    return await fetch_mapping(work.db, query, course)


async def chunks_of_document(work: Work, document: UUID) -> list[UUID]:
    query = "SELECT id FROM passages WHERE document = $1 ORDER BY id"
    return await fetch_column(work.db, query, document)


async def kind_of_document(work: Work, course: UUID, document: UUID) -> str | None:
    """None unless the course has passages of it."""
    query = "SELECT kind FROM passages WHERE course = $1 AND document = $2 LIMIT 1"
    kind: str | None = await work.db.fetchval(query, course, document)
    return kind


async def courses_of_chunks(work: Work, chunks: Collection[UUID]) -> list[UUID]:
    query = "SELECT DISTINCT course FROM passages WHERE id = ANY($1)"
    return await fetch_column(work.db, query, list(chunks))


async def save_concepts(work: Work, concepts: Sequence[ConceptChanged]) -> None:
    query = """
        INSERT INTO concepts AS kept (id, version, name, aliases, merged_into, gone)
        SELECT DISTINCT ON (id) id, version, name, aliases, merged_into, gone
        FROM jsonb_populate_recordset(NULL::concepts, $1) ORDER BY id, version DESC
        ON CONFLICT (institution, id) DO UPDATE
        SET version = excluded.version, name = excluded.name, aliases = excluded.aliases,
            merged_into = excluded.merged_into, gone = excluded.gone
        WHERE kept.version < excluded.version
    """
    await work.db.execute(query, [{"id": change.concept, **dict(change)} for change in concepts])


async def courses_using(work: Work, concepts: Collection[UUID]) -> list[UUID]:
    """Those that teach any of them, or that have tagged an objective with one in any term."""
    query = """
        SELECT course FROM teachings JOIN passages ON passages.id = chunk WHERE concept = ANY($1)
        UNION SELECT course FROM slo_concepts JOIN offerings ON offerings.id = offering
        WHERE concept = ANY($1)
    """
    return await fetch_column(work.db, query, list(concepts))


async def save_links(work: Work, chunks: Sequence[ChunkLinked]) -> set[UUID]:
    """Returns the chunks that have gained or lost a concept."""
    newest = {event.chunk: event for event in sorted(chunks, key=lambda event: event.version)}
    query = """
        INSERT INTO linked_chunks AS kept (id, version)
        SELECT * FROM unnest($1::uuid[], $2::bigint[])
        ON CONFLICT (institution, id) DO UPDATE SET version = excluded.version
        WHERE kept.version < excluded.version RETURNING id
    """
    versions = [event.version for event in newest.values()]
    fresh = await fetch_column(work.db, query, list(newest), versions)
    query = "DELETE FROM teachings WHERE chunk = ANY($1) RETURNING chunk, concept"
    before = {(row["chunk"], row["concept"]) for row in await work.db.fetch(query, fresh)}
    links = [(chunk, link) for chunk in fresh for link in newest[chunk].links]
    query = """
        INSERT INTO teachings (chunk, concept, confidence, verified_by, verified_at)
        SELECT chunk, concept, confidence, verified_by, verified_at
        FROM jsonb_populate_recordset(NULL::teachings, $1)
    """
    await work.db.execute(query, [{"chunk": chunk, **dict(link)} for chunk, link in links])
    return {chunk for chunk, _ in before ^ {(chunk, link.concept) for chunk, link in links}}


async def save_items(work: Work, items: Sequence[ItemChanged]) -> None:
    """Only the latest version of each."""
    query = """
        INSERT INTO items AS kept (id, version, event) VALUES ($1, $2, $3)
        ON CONFLICT (institution, id) DO UPDATE SET version = $2, event = $3 WHERE kept.version < $2
    """
    rows = [(item.item, [item.item_version, item.revision], item) for item in items]
    await work.db.executemany(query, rows)


async def concepts_by_id(work: Work, ids: Collection[UUID]) -> dict[UUID, KnownConcept]:
    query = "SELECT * FROM concepts WHERE id = ANY($1)"
    concepts = await fetch_all(work.db, KnownConcept, query, list(ids))
    return {concept.id: concept for concept in concepts}


async def concepts_taught(work: Work, course: UUID) -> list[KnownConcept]:
    """A syllabus names concepts, and teaches none."""
    query = """
        SELECT * FROM concepts WHERE merged_into IS NULL AND NOT gone AND id IN (
            SELECT concept FROM teachings JOIN passages ON passages.id = chunk
            WHERE course = $1 AND kind <> 'syllabus')
        ORDER BY id
    """
    return await fetch_all(work.db, KnownConcept, query, course)
