from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.concepts import ConceptType
from journey_contracts.reviews import TaskDecided, TaskStated
from journey_contracts.usmle import UsmleTag
from journey_extract.concepts.identity import concept_id
from journey_extract.concepts.links import Link, LinkWithText
from journey_extract.reading.proposal import Proposal
from journey_runtime.database import fetch_all
from journey_runtime.http.paging import Window
from journey_runtime.work import Work
from journey_terminology.names import fold

_WITHOUT_TEXT = ", ".join(Link.model_fields)
# What a person confirmed, else what the reader was surest of, and last what was rejected.
_BEST_FIRST = """
    verdict IS NOT DISTINCT FROM 'approve' DESC, verdict IS NULL DESC,
    confidence DESC, position, chunk
"""


class CourseConcept(Model):
    id: UUID
    name: str
    aliases: tuple[str, ...]
    type: ConceptType
    term: str | None
    definition: str
    tags: tuple[UsmleTag, ...]
    confidence: float
    provider: str
    passages: int
    verified_passages: int


async def lock_register(work: Work) -> None:
    """Documents share concepts, so a school's changes to the register take turns."""
    await work.lock("register")


async def add_links(
    work: Work, document: UUID, course: UUID, proposals: Sequence[Proposal], provider: str
) -> None:
    rows = [
        each.model_dump()
        | {
            "concept": concept_id(work.institution, each.name, each.term),
            "folded_names": [fold(name) for name in (each.name, *each.aliases)],
        }
        # Of two names for one concept in one chunk, the more confident is kept.
        for each in sorted(proposals, key=lambda each: -each.confidence)
    ]
    columns = ", ".join(["concept", "folded_names", *Proposal.model_fields])
    await work.db.execute(
        f"""
        INSERT INTO links (document, course, provider, {columns})
        SELECT $1, $2, $3, {columns} FROM jsonb_populate_recordset(NULL::links, $4)
        ON CONFLICT DO NOTHING
        """,
        document,
        course,
        provider,
        rows,
    )


async def links_of_document(work: Work, document: UUID) -> list[Link]:
    query = f"SELECT {_WITHOUT_TEXT} FROM judged_links WHERE document = $1"
    return await fetch_all(work.db, Link, query, document)


async def links_beside(work: Work, decisions: Sequence[TaskDecided]) -> list[Link]:
    """Every link of the chunks that these decisions bear on."""
    query = f"""
        SELECT {_WITHOUT_TEXT} FROM judged_links WHERE chunk IN (
            SELECT chunk FROM links
            JOIN unnest($1::uuid[], $2::uuid[]) AS decided (document, concept)
            USING (document, concept))
    """
    documents, concepts = [e.document for e in decisions], [e.subject for e in decisions]
    return await fetch_all(work.db, Link, query, documents, concepts)


async def verified_links(work: Work, course: UUID, chunks: Collection[UUID]) -> list[Link]:
    query = f"""
        SELECT {_WITHOUT_TEXT} FROM judged_links
        WHERE course = $1 AND chunk = ANY($2) AND verdict = 'approve'
    """
    return await fetch_all(work.db, Link, query, course, list(chunks))


async def complete_versions(work: Work, course: UUID) -> dict[UUID, int]:
    query = "SELECT id, version FROM documents WHERE course = $1 AND complete"
    return {row["id"]: row["version"] for row in await work.db.fetch(query, course)}


async def best_links(work: Work, concepts: Collection[UUID]) -> dict[UUID, Link]:
    query = f"""
        SELECT DISTINCT ON (concept) {_WITHOUT_TEXT} FROM judged_links WHERE concept = ANY($1)
        ORDER BY concept, {_BEST_FIRST}
    """
    return {link.concept: link for link in await fetch_all(work.db, Link, query, list(concepts))}


async def links_in_course(work: Work, course: UUID, concept: UUID) -> list[LinkWithText]:
    query = f"SELECT * FROM judged_links WHERE course = $1 AND concept = $2 ORDER BY {_BEST_FIRST}"
    return await fetch_all(work.db, LinkWithText, query, course, concept)


async def concept_named(work: Work, course: UUID, name: str, term: str | None) -> UUID | None:
    """By its own name before an alias, and then one that is verified before one that is not."""
    found: UUID | None = await work.db.fetchval(
        f"""
        SELECT concept FROM judged_links WHERE course = $1 AND ($2 = ANY(folded_names) OR term = $3)
        ORDER BY folded_names[1] = $2 DESC, {_BEST_FIRST} LIMIT 1
        """,
        course,
        fold(name),
        term,
    )
    return found


async def verified_neighbours(work: Work, near: Link, most: int) -> list[LinkWithText]:
    """The best verified link of each other concept of the course, nearest in the text first."""
    query = """
        SELECT * FROM (
            SELECT DISTINCT ON (concept) * FROM judged_links
            WHERE course = $1 AND concept <> $2 AND verdict = 'approve'
            ORDER BY concept, confidence DESC, position, chunk
        ) AS best
        ORDER BY document <> $3, abs(position - $4), concept LIMIT $5
    """
    place = near.course, near.concept, near.document, near.position
    return await fetch_all(work.db, LinkWithText, query, *place, most)


async def concepts_of_course(
    work: Work, course: UUID, verified: bool | None, window: Window
) -> list[CourseConcept]:
    query = f"""
        WITH taught AS (
            SELECT DISTINCT ON (concept) concept AS id, name, aliases, type, term, definition, tags,
                   confidence, provider, count(*) OVER same AS passages,
                   count(*) FILTER (WHERE verdict = 'approve') OVER same AS verified_passages
            FROM judged_links WHERE course = $1 AND verdict IS DISTINCT FROM 'reject'
            WINDOW same AS (PARTITION BY concept)
            ORDER BY concept, {_BEST_FIRST}
        )
        SELECT * FROM taught
        WHERE ($2::boolean IS NULL OR (verified_passages > 0) = $2) AND (
            $3::uuid IS NULL
            OR (lower(name), id) > (SELECT lower(name), id FROM taught WHERE id = $3))
        ORDER BY lower(name), id LIMIT $4
    """
    return await fetch_all(
        work.db, CourseConcept, query, course, verified, window.after, window.limit
    )


async def standing_sequences(work: Work, tasks: Collection[UUID]) -> dict[UUID, int]:
    query = "SELECT task, sequence FROM verdicts WHERE task = ANY($1)"
    return {row["task"]: row["sequence"] for row in await work.db.fetch(query, list(tasks))}


async def save_verdicts(work: Work, decisions: Sequence[TaskDecided]) -> None:
    await work.db.executemany(
        """
        INSERT INTO verdicts
            (task, sequence, document, concept, chunks, verdict, decided_by, decided_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        ON CONFLICT (institution, task) DO UPDATE
        SET sequence = $2, chunks = $5, verdict = $6, decided_by = $7, decided_at = $8
        """,
        [
            (
                *(each.task, each.sequence, each.document, each.subject, each.parts),
                *(each.verdict, each.decided_by, each.decided_at),
            )
            for each in decisions
        ],
    )


async def stated_tasks(work: Work, document: UUID | None = None) -> dict[UUID, TaskStated]:
    query = "SELECT id, stated FROM tasks WHERE $1::uuid IS NULL OR document = $1"
    rows = await work.db.fetch(query, document)
    return {row["id"]: TaskStated.model_validate(row["stated"]) for row in rows}


async def save_tasks(work: Work, tasks: Sequence[TaskStated]) -> None:
    await work.db.executemany(
        """
        INSERT INTO tasks (id, document, stated) VALUES ($1, $2, $3)
        ON CONFLICT (institution, id) DO UPDATE SET stated = $3
        """,
        [(task.task, task.document, task) for task in tasks],
    )
