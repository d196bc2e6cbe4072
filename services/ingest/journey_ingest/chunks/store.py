from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.documents import Chunk
from journey_runtime import Work
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_column, fetch_one

_CHUNK_COLUMNS = ", ".join(Chunk.model_fields)


class StoredReading(Model):
    """What a parser made of one of a document's files."""

    sha256: str
    parser_version: int
    chunks: tuple[Chunk, ...]


async def replace_chunks(work: Work, document_id: UUID, chunks: Sequence[Chunk]) -> set[UUID]:
    """Returns the ids of those that it had before."""
    query = "DELETE FROM chunks WHERE document = $1 RETURNING id"
    old = await fetch_column(work.db, query, document_id)
    query = f"""
        INSERT INTO chunks (document, {_CHUNK_COLUMNS})
        SELECT $1, {_CHUNK_COLUMNS} FROM jsonb_populate_recordset(NULL::chunks, $2)
    """
    await work.db.execute(query, document_id, chunks)
    return set(old)


async def archive_reading(work: Work, document_id: UUID) -> None:
    """Before other chunks take the place of those in use."""
    query = """
        INSERT INTO former_readings (document, sha256, parser_version, chunks)
        SELECT documents.id, versions.sha256, parser_version, jsonb_agg(chunks.* ORDER BY position)
        FROM documents
        JOIN versions ON (versions.document, versions.version) = (documents.id, chunked_version)
        JOIN chunks ON chunks.document = documents.id
        WHERE documents.id = $1 AND (withdrawn OR versions.sha256 <> documents.sha256)
        GROUP BY documents.id, versions.sha256
        ON CONFLICT (document, sha256) DO UPDATE
        SET parser_version = excluded.parser_version, chunks = excluded.chunks
    """
    await work.db.execute(query, document_id)


async def former_reading(work: Work, document_id: UUID, sha256: str) -> StoredReading | None:
    query = "SELECT * FROM former_readings WHERE document = $1 AND sha256 = $2"
    return await fetch_one(work.db, StoredReading, query, document_id, sha256)


async def chunks_of(
    work: Work, document_id: UUID, window: Window | None = None, only: list[UUID] | None = None
) -> list[Chunk]:
    where = WhereClause(document_id)
    where.add("id = ANY(?)", only)
    order = window.rising("position", "chunks", where) if window else "ORDER BY position"
    query = f"SELECT * FROM chunks WHERE document = $1 AND {where} {order}"
    return await fetch_all(work.db, Chunk, query, *where.values)
