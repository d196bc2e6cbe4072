from collections.abc import Sequence
from uuid import UUID

from pgvector import Vector

from journey_contracts.base import derived_id, storable
from journey_contracts.calls.embed import NearName
from journey_embed import hnsw_store
from journey_embed.embedders.embedder import Embedder
from journey_runtime import Work
from journey_runtime.postgres import fetch_column

_NEIGHBOURS = 5
_CANDIDATES = 40


def _by_id(names: Sequence[str]) -> dict[UUID, str]:
    return {derived_id(storable(name)): name for name in names}


async def unembedded(work: Work, names: Sequence[str], model: str) -> list[str]:
    wanted = _by_id(names)
    query = "SELECT id FROM names WHERE id = ANY($1) AND model = $2"
    embedded = set(await fetch_column(work.db, query, list(wanted), model))
    return [name for key, name in wanted.items() if key not in embedded]


async def outdated(work: Work, model: str, most: int) -> list[str]:
    query = "SELECT name FROM names WHERE model <> $1 LIMIT $2"
    return await fetch_column(work.db, query, model, most)


async def has_any(work: Work) -> bool:
    return bool(await work.db.fetchval("SELECT true FROM names ORDER BY id LIMIT 1"))


async def save(
    work: Work, embedder: Embedder, names: Sequence[str], vectors: Sequence[list[float]]
) -> None:
    await work.db.execute(
        """
        INSERT INTO names AS stored (id, name, model, dimensions, embedding)
        SELECT id, name, $1, $2, embedding::vector
        FROM unnest($3::uuid[], $4::text[], $5::text[]) AS sent (id, name, embedding)
        -- Two callers with the same names lock them in the same order.
        ORDER BY id
        ON CONFLICT (institution, id) DO UPDATE
        SET model = $1, dimensions = $2, embedding = excluded.embedding WHERE stored.model <> $1
        """,
        embedder.model,
        embedder.dimensions,
        list(_by_id(names)),
        [storable(name) for name in names],
        [Vector(vector).to_text() for vector in vectors],
    )


def neighbours_query(dimensions: int) -> str:
    distance = hnsw_store.distance(dimensions, "embedding", "given.embedding")
    return f"""
        SELECT given.id, near.name, 1 - near.distance AS cosine
        FROM names AS given CROSS JOIN LATERAL (
            SELECT name, {distance} AS distance FROM names
            WHERE dimensions = {dimensions:d} AND model = $2 AND id <> given.id
            ORDER BY distance LIMIT {_NEIGHBOURS}
        ) AS near
        WHERE given.id = ANY($1) AND given.model = $2 AND 1 - near.distance >= $3
        ORDER BY array_position($1, given.id), cosine DESC, near.name
    """


async def neighbours(
    work: Work, embedder: Embedder, names: Sequence[str], least_cosine: float
) -> list[NearName]:
    by_id = _by_id(names)
    await hnsw_store.prepare_scan(work, _CANDIDATES)
    query = neighbours_query(embedder.dimensions)
    rows = await work.db.fetch(query, list(by_id), embedder.model, least_cosine)
    return [NearName(name=by_id[key], near=near, cosine=cosine) for key, near, cosine in rows]
