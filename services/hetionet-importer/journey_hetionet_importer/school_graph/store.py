"""A school's concepts, the blocks that it has been sent, and how its import stands."""

from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.standard_terms import ConceptGrounded, GroundingStatus
from journey_hetionet_importer.network.matching import GroundedConcept
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_mapping, fetch_one


class LastImport(Model):
    made_from: UUID | None
    """A fingerprint of the network and the settings of the last import that ended."""
    entities: int
    edges: int
    unsent: int


class Overtaken(Exception):
    """A later import has begun, and it sends what this one has not."""


async def save_groundings(work: Work, groundings: Sequence[ConceptGrounded]) -> None:
    await work.db.executemany(
        """
        INSERT INTO concepts AS old (id, version, name, type, term, codes, by_name, wanted)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        ON CONFLICT (institution, id) DO UPDATE
        SET version = $2, name = $3, type = $4, term = $5, codes = $6, by_name = $7, wanted = $8
        WHERE old.version < $2
        """,
        [
            (
                grounding.concept,
                grounding.version,
                grounding.name,
                grounding.type,
                grounding.term.id if grounding.term else None,
                grounding.term.codes if grounding.term else [],
                grounding.status is not GroundingStatus.AMBIGUOUS,
                grounding.wanted,
            )
            for grounding in groundings
        ],
    )


async def has_concepts(work: Work) -> bool:
    return bool(await work.db.fetchval("SELECT EXISTS (SELECT FROM concepts)"))


async def wanted_concepts(work: Work) -> list[GroundedConcept]:
    return await fetch_all(work.db, GroundedConcept, "SELECT * FROM concepts WHERE wanted")


async def entities_of(work: Work, concept: UUID) -> list[str]:
    return await work.db.fetchval("SELECT entities FROM concepts WHERE id = $1", concept) or []


async def entities_by_concept(work: Work) -> dict[UUID, list[str]]:
    query = "SELECT id, entities FROM concepts WHERE entities <> '{}'"
    return await fetch_mapping(work.db, query)


async def concepts_by_entity(work: Work, entities: Sequence[str]) -> dict[str, UUID]:
    query = """
        SELECT unnest(entities), id FROM concepts
        WHERE entities <> '{}' AND entities && $1
    """
    return await fetch_mapping(work.db, query, entities)


async def save_entities(work: Work, entities: Mapping[UUID, list[str]]) -> None:
    await work.db.executemany("UPDATE concepts SET entities = $2 WHERE id = $1", entities.items())


async def last_import(work: Work) -> LastImport | None:
    return await fetch_one(work.db, LastImport, "SELECT * FROM imports")


async def begin_import(work: Work) -> int:
    """Gives its number."""
    query = """
        INSERT INTO imports DEFAULT VALUES
        ON CONFLICT (institution) DO UPDATE SET run = imports.run + 1 RETURNING run
    """
    return int(await work.db.fetchval(query))


async def require_latest(work: Work, number: int, unsent: int | None = None) -> None:
    """Until this work commits, no later import begins."""
    query = "UPDATE imports SET unsent = coalesce($2, unsent) WHERE run = $1 RETURNING true"
    if not await work.db.fetchval(query, number, unsent):
        raise Overtaken


async def end_import(work: Work, number: int, made_from: UUID, entities: int, edges: int) -> None:
    query = "UPDATE imports SET made_from = $2, entities = $3, edges = $4 WHERE run = $1"
    await work.db.execute(query, number, made_from, entities, edges)


async def sent_digests(work: Work) -> dict[str, int]:
    return await fetch_mapping(work.db, "SELECT aggregate, digest FROM blocks")


async def save_digests(work: Work, blocks: Collection[str], digests: Mapping[str, int]) -> None:
    """A block with no digest is empty now."""
    await work.db.execute("DELETE FROM blocks WHERE aggregate = ANY($1)", blocks)
    await work.db.executemany(
        "INSERT INTO blocks (aggregate, digest) VALUES ($1, $2)",
        [(block, digests[block]) for block in blocks if block in digests],
    )


async def pending_blocks(work: Work) -> int:
    query = "SELECT count(*) FROM graph_sync WHERE state = 'pending' AND institution = $1"
    return int(await work.db.fetchval(query, work.institution))
