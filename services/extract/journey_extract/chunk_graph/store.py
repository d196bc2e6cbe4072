"""The tables of chunk graphs."""

from collections.abc import Collection, Sequence
from operator import attrgetter
from uuid import UUID

from journey_contracts.base import Model
from journey_extract.chunk_graph.schemas import ChunkGraph
from journey_extract.chunk_graph.stored_graph import StoredPassage
from journey_extract.reading.store import CopiedDocument
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column, fetch_one


class GraphOrigin(Model):
    """Of which version a document's graph was made, and how."""

    version: int
    provider: str
    warnings: tuple[str, ...]


async def save(
    work: Work, document: CopiedDocument, graph: ChunkGraph, passages: Sequence[StoredPassage]
) -> None:
    query = """
        INSERT INTO chunk_graphs (document, version, provider, warnings) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, document) DO UPDATE SET version = $2, provider = $3, warnings = $4
    """
    await work.db.execute(query, document.id, document.version, graph.provider, graph.warnings)
    query = """
        INSERT INTO chunk_graph_passages (document, chunk, difficulty, exercises, edges, named)
        VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (institution, chunk) DO UPDATE
        SET difficulty = $3, exercises = $4, edges = $5, named = $6
    """
    columns = attrgetter("chunk", "difficulty", "exercises", "edges", "named")
    await work.db.executemany(query, [(document.id, *columns(passage)) for passage in passages])


async def keep_only(work: Work, document: UUID, chunks: Sequence[UUID]) -> list[UUID]:
    """Returns the passages that went. With the last of them goes the graph."""
    if not chunks:
        await work.db.execute("DELETE FROM chunk_graphs WHERE document = $1", document)
    query = """
        DELETE FROM chunk_graph_passages
        WHERE document = $1 AND chunk NOT IN (SELECT unnest($2::uuid[]))
        RETURNING chunk
    """
    return await fetch_column(work.db, query, document, chunks)


async def origin_of(work: Work, document: UUID) -> GraphOrigin | None:
    query = "SELECT * FROM chunk_graphs WHERE document = $1"
    return await fetch_one(work.db, GraphOrigin, query, document)


async def passages_of(
    work: Work, document: UUID, naming: Collection[UUID] | None = None
) -> list[StoredPassage]:
    query = """
        SELECT * FROM chunk_graph_passages
        WHERE document = $1 AND ($2::uuid[] IS NULL OR named && $2)
    """
    return await fetch_all(work.db, StoredPassage, query, document, naming)
