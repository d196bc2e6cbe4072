"""Keeps what this service needs of chunks, concepts, their links, and items."""

from collections.abc import Collection
from uuid import UUID

from journey_contracts.concepts import ChunkLinked, ConceptChanged
from journey_contracts.documents import DocumentChunked
from journey_contracts.formatting import shortened
from journey_contracts.items import ItemChanged
from journey_contracts.outlines import AliasedConcept
from journey_curriculum.storage import lock_curriculum
from journey_curriculum.suggesting.wanted import want_refresh
from journey_curriculum.teaching.placements import drop_lost_chunks
from journey_runtime import Work
from journey_runtime.postgres import fetch_all
from journey_runtime.read_models import BatchStatus, register_batch
from journey_terminology.prose.stems import stems

_WORDS_KEPT = 80


class KnownConcept(AliasedConcept):
    merged_into: UUID | None = None
    gone: bool = False

    @property
    def stands(self) -> bool:
        return self.merged_into is None and not self.gone


async def on_document_chunked(batch: DocumentChunked, work: Work) -> None:
    await lock_curriculum(work)
    arrival = await register_batch(work, batch.document, batch.version, batch.batch, batch.batches)
    if arrival is BatchStatus.STALE:
        return
    await work.db.executemany(
        """
        INSERT INTO passages
            (id, document, version, course, kind, title, position, citation, opening, words)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
        ON CONFLICT (institution, id) DO UPDATE
        SET version = $3, kind = $5, title = $6, position = $7, citation = $8, opening = $9,
            words = $10
        """,
        [
            (
                *(chunk.id, batch.document, batch.version, batch.course, batch.kind, batch.title),
                *(chunk.position, chunk.cited_in(batch.title), shortened(chunk.text, 200)),
                stems(f"{chunk.heading.rpartition(' > ')[2]} {chunk.text}", _WORDS_KEPT),
            )
            for chunk in batch.chunks
        ],
    )
    if arrival is BatchStatus.COMPLETE:
        query = "DELETE FROM passages WHERE document = $1 AND version < $2"
        await work.db.execute(query, batch.document, batch.version)
        await drop_lost_chunks(work, batch.document)
        await want_refresh(work, [batch.course])


async def on_concepts_changed(concepts: list[ConceptChanged], work: Work) -> None:
    await lock_curriculum(work)
    await work.db.execute(
        """
        INSERT INTO concepts AS kept (id, version, name, aliases, merged_into, gone)
        SELECT DISTINCT ON (id) id, version, name, aliases, merged_into, gone
        FROM jsonb_populate_recordset(NULL::concepts, $1) ORDER BY id, version DESC
        ON CONFLICT (institution, id) DO UPDATE
        SET version = excluded.version, name = excluded.name, aliases = excluded.aliases,
            merged_into = excluded.merged_into, gone = excluded.gone
        WHERE kept.version < excluded.version
        """,
        [{"id": each.concept, **dict(each)} for each in concepts],
    )
    rows = await work.db.fetch(
        """
        SELECT course FROM teachings JOIN passages ON passages.id = chunk WHERE concept = ANY($1)
        UNION SELECT course FROM slo_concepts JOIN offerings ON offerings.id = offering
        WHERE concept = ANY($1)
        """,
        [each.concept for each in concepts],
    )
    await want_refresh(work, [row["course"] for row in rows])


async def on_chunks_linked(chunks: list[ChunkLinked], work: Work) -> None:
    await lock_curriculum(work)
    latest = {each.chunk: each for each in sorted(chunks, key=lambda each: each.version)}
    rows = await work.db.fetch(
        """
        INSERT INTO linked_chunks AS kept (id, version)
        SELECT * FROM unnest($1::uuid[], $2::bigint[])
        ON CONFLICT (institution, id) DO UPDATE SET version = excluded.version
        WHERE kept.version < excluded.version RETURNING id
        """,
        list(latest),
        [each.version for each in latest.values()],
    )
    fresh = [row["id"] for row in rows]
    query = "DELETE FROM teachings WHERE chunk = ANY($1) RETURNING chunk, concept"
    before = {tuple(row) for row in await work.db.fetch(query, fresh)}
    links = [(chunk, link) for chunk in fresh for link in latest[chunk].links]
    await work.db.execute(
        """
        INSERT INTO teachings (chunk, concept, confidence, verified_by, verified_at)
        SELECT chunk, concept, confidence, verified_by, verified_at
        FROM jsonb_populate_recordset(NULL::teachings, $1)
        """,
        [{"chunk": chunk, **dict(link)} for chunk, link in links],
    )
    # Confirming a link changes no suggestion.
    moved = [chunk for chunk, _ in before ^ {(chunk, link.concept) for chunk, link in links}]
    rows = await work.db.fetch("SELECT DISTINCT course FROM passages WHERE id = ANY($1)", moved)
    await want_refresh(work, [row["course"] for row in rows])


async def on_item_changed(item: ItemChanged, work: Work) -> None:
    await work.db.execute(
        """
        INSERT INTO items AS kept (id, version, event) VALUES ($1, $2, $3)
        ON CONFLICT (institution, id) DO UPDATE SET version = $2, event = $3 WHERE kept.version < $2
        """,
        *(item.item, [item.item_version, item.revision], item),
    )


async def concepts_by_id(work: Work, ids: Collection[UUID]) -> dict[UUID, KnownConcept]:
    query = "SELECT * FROM concepts WHERE id = ANY($1)"
    return {each.id: each for each in await fetch_all(work.db, KnownConcept, query, list(ids))}


async def concepts_taught(work: Work, course: UUID) -> list[KnownConcept]:
    """A syllabus names concepts, and teaches none."""
    query = """
        SELECT * FROM concepts WHERE merged_into IS NULL AND NOT gone AND id IN (
            SELECT concept FROM teachings JOIN passages ON passages.id = chunk
            WHERE course = $1 AND kind <> 'syllabus')
        ORDER BY id
    """
    return await fetch_all(work.db, KnownConcept, query, course)
