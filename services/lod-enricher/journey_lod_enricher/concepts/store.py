"""Concepts with their groundings. Whatever changes them holds `lock_concepts`."""

from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.concepts import ConceptChanged
from journey_lod_enricher.concepts.concept import StoredConcept, TermChoice
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column, fetch_mapping, fetch_one


async def lock_concepts(work: Work) -> None:
    await work.lock("concepts")


async def get(work: Work, concept: UUID) -> StoredConcept | None:
    return await fetch_one(work.db, StoredConcept, "SELECT * FROM concepts WHERE id = $1", concept)


async def concepts(work: Work, ids: Collection[UUID]) -> list[StoredConcept]:
    query = "SELECT * FROM concepts WHERE id = ANY($1)"
    return await fetch_all(work.db, StoredConcept, query, list(ids))


async def grounded(work: Work) -> list[StoredConcept]:
    query = "SELECT * FROM concepts WHERE grounding IS NOT NULL OR stated IS NOT NULL"
    return await fetch_all(work.db, StoredConcept, query)


async def due(work: Work, most: int) -> list[StoredConcept]:
    query = "SELECT * FROM concepts WHERE changes <> looked_up ORDER BY id LIMIT $1"
    return await fetch_all(work.db, StoredConcept, query, most)


async def count_by_status(work: Work) -> dict[str, int]:
    query = """
        SELECT CASE WHEN changes <> looked_up THEN 'waiting'
                    WHEN stated ->> 'term' IS NOT NULL THEN 'verified'
                    WHEN stated IS NOT NULL THEN 'unmappable'
                    ELSE grounding ->> 'status' END AS status, count(*)
        FROM concepts WHERE stands GROUP BY status
    """
    return await fetch_mapping(work.db, query)


async def save_changes(work: Work, changes: Sequence[ConceptChanged]) -> None:
    query = """
        INSERT INTO concepts AS old (id, version, name, aliases, type, stands)
        SELECT DISTINCT ON (id) id, version, name, aliases, type, stands
        FROM jsonb_populate_recordset(NULL::concepts, $1) ORDER BY id, version DESC
        ON CONFLICT (institution, id) DO UPDATE
        SET version = excluded.version, name = excluded.name, aliases = excluded.aliases,
            type = excluded.type, stands = excluded.stands, changes = old.changes + 1
        WHERE old.version < excluded.version
    """
    rows = [
        dict(change, id=change.concept, stands=not (change.gone or change.merged_into))
        for change in changes
    ]
    await work.db.execute(query, rows)


async def save_lookups(work: Work, concepts: Sequence[StoredConcept], sources: str) -> None:
    """One that has changed since it was read is passed over, and is still due."""
    await work.db.executemany(
        """
        UPDATE concepts SET looked_up = changes, grounding = $3, stated = $4, sources = $5
        WHERE id = $1 AND changes = $2
        """,
        [
            (concept.id, concept.changes, concept.grounding, concept.stated, sources)
            for concept in concepts
        ],
    )


async def save_choice(work: Work, concept: UUID, choice: TermChoice | None) -> None:
    """It becomes due, because the chosen term was described without UMLS."""
    query = "UPDATE concepts SET stated = $2, changes = changes + 1 WHERE id = $1"
    await work.db.execute(query, concept, choice)


async def mark_due_for_teaching(work: Work, sure: Sequence[UUID], unsure: Sequence[UUID]) -> bool:
    """Those whose grounding could be gained, improved or lost. Says whether there were any."""
    query = """
        UPDATE concepts SET changes = changes + 1
        WHERE id = ANY($1) AND grounding ->> 'status' IS DISTINCT FROM 'verified'
           OR id = ANY($2) AND grounding IS NOT NULL
        RETURNING true
    """
    return bool(await work.db.fetchval(query, sure, unsure))


async def mark_due_for_sources(work: Work, sources: str) -> bool:
    """Those that were looked up in other sources. Says whether there were any."""
    query = """
        UPDATE concepts SET changes = changes + 1 WHERE sources IS DISTINCT FROM $1 AND stands
        RETURNING true
    """
    return bool(await work.db.fetchval(query, sources))


async def last_decision(work: Work, task: UUID) -> int:
    """Its sequence number, or 0."""
    return await work.db.fetchval("SELECT sequence FROM verdicts WHERE task = $1", task) or 0


async def save_decision(work: Work, task: UUID, sequence: int) -> None:
    query = """
        INSERT INTO verdicts (task, sequence) VALUES ($1, $2)
        ON CONFLICT (institution, task) DO UPDATE SET sequence = $2
    """
    await work.db.execute(query, task, sequence)


async def add_terms(work: Work, ids: Sequence[str]) -> None:
    query = "INSERT INTO terms (id) SELECT unnest($1::text[]) ON CONFLICT DO NOTHING"
    await work.db.execute(query, ids)


async def terms_among(work: Work, codes: Sequence[str]) -> set[str]:
    """Those that some concept has had as its own term."""
    return set(await fetch_column(work.db, "SELECT id FROM terms WHERE id = ANY($1)", codes))
