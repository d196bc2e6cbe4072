from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from journey_lod_enricher.concepts.concept import Concept
from journey_runtime import Job, Work
from journey_runtime.postgres import fetch_all

_GATHERING = timedelta(seconds=0.5)


class GroundConcepts(Job):
    pass


async def lock_concepts(work: Work) -> None:
    await work.lock("concepts")


async def concepts(work: Work, ids: Collection[UUID]) -> list[Concept]:
    query = "SELECT * FROM concepts WHERE id = ANY($1)"
    return await fetch_all(work.db, Concept, query, list(ids))


async def due(work: Work, most: int) -> list[Concept]:
    query = "SELECT * FROM concepts WHERE changes <> looked_up ORDER BY id LIMIT $1"
    return await fetch_all(work.db, Concept, query, most)


async def make_due(work: Work, where: str, *arguments: object) -> None:
    query = f"UPDATE concepts SET changes = changes + 1 WHERE {where} RETURNING true"
    if await work.db.fetchval(query, *arguments):
        await want_grounding(work)


async def want_grounding(work: Work) -> None:
    await work.queue_unless_waiting(GroundConcepts(), delay=_GATHERING)
