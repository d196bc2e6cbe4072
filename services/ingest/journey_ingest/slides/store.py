from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.documents import Chunk
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_one


class ReadVersion(Model):
    """A version whose file has been cut into chunks."""

    version: int
    sha256: str
    in_use: bool
    """Whether the document's chunks are from its file."""


_READ_VERSIONS = """
    SELECT versions.version, versions.sha256,
           versions.sha256 = used.sha256 AND used.change <> 'withdrawn' AS in_use
    FROM versions
    JOIN documents ON documents.id = versions.document
    JOIN versions AS used ON (used.document, used.version) = (documents.id, chunked_version)
    WHERE versions.document = $1 AND versions.chunks IS NOT NULL AND versions.change <> 'withdrawn'
"""
_LATEST = "ORDER BY versions.version DESC LIMIT 1"


async def read_version(work: Work, document: UUID, version: int | None) -> ReadVersion | None:
    """By default the last that was read."""
    query = f"{_READ_VERSIONS} AND versions.version = coalesce($2, versions.version) {_LATEST}"
    return await fetch_one(work.db, ReadVersion, query, document, version)


async def last_version_with(work: Work, document: UUID, chunk: UUID) -> ReadVersion | None:
    """For a chunk that is no longer in use."""
    query = f"""
        {_READ_VERSIONS} AND versions.sha256 IN (
            SELECT sha256 FROM former_readings
            WHERE document = $1 AND chunks @> jsonb_build_array(jsonb_build_object('id', $2::uuid))
        ) {_LATEST}
    """
    return await fetch_one(work.db, ReadVersion, query, document, chunk)


async def chunks_beside(work: Work, document: UUID, chunk: UUID) -> list[Chunk]:
    """The chunks in use on its slide or page, in order. None if it is not in use itself."""
    query = """
        SELECT beside.* FROM chunks JOIN chunks AS beside USING (document)
        WHERE document = $1 AND chunks.id = $2
          AND (beside.id = chunks.id OR beside.slide = chunks.slide OR beside.page = chunks.page)
        ORDER BY beside.position
    """
    return await fetch_all(work.db, Chunk, query, document, chunk)
