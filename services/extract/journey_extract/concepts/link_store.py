"""Links and relations, and what people have decided about them."""

from collections.abc import Collection, Sequence
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.reviews import TaskDecided
from journey_extract.concepts import concept_store
from journey_extract.concepts.concept_ids import concept_id
from journey_extract.concepts.links import BY_TITLE, ActiveRelation, LinkWithText, PassageLink
from journey_extract.reading.proposal import MOST_FOR_A_MENTION, Proposal, ProposedRelation
from journey_extract.reading.store import CopiedDocument
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column, fetch_mapping

WITHOUT_TEXT = ", ".join(PassageLink.model_fields)
# What a person confirmed, else what the reader was surest of, and last what was rejected.
BEST_FIRST = f"""
    verdict IS NOT DISTINCT FROM 'approve' DESC, verdict IS NULL DESC,
    confidence DESC, read_confidence IS NOT DISTINCT FROM {BY_TITLE}, position, chunk
"""


async def lock_register(work: Work) -> None:
    """Documents share concepts, so a school's changes to the register take turns."""
    await work.lock("register")


async def add_proposals(
    work: Work, document: CopiedDocument, proposals: Sequence[Proposal], provider: str
) -> None:
    # Of two names for one concept in one chunk, the more confident is kept.
    links = [
        (concept_id(work.institution, proposal, document.id), proposal)
        for proposal in sorted(proposals, key=lambda proposal: -proposal.confidence)
    ]
    await concept_store.enter(work, dict(reversed(links)))
    uses = [(concept, proposal, proposal.chunk) for concept, proposal in links]
    await concept_store.add_names(work, uses)
    await add_links(work, document, links, provider)


async def add_links(
    work: Work,
    document: CopiedDocument,
    links: Sequence[tuple[UUID, Proposal]],
    provider: str,
    stated_by: UUID | None = None,
) -> None:
    columns = ", ".join(["proposed", "read_confidence", "is_main", *Proposal.model_fields])
    rows = [proposal.model_dump() | {"proposed": concept} for concept, proposal in links]
    if stated_by is None:
        # Each is a mention until its whole document has been read and ranked.
        for row in rows:
            read = row["confidence"]
            row.update(
                read_confidence=read, confidence=min(read, MOST_FOR_A_MENTION), is_main=False
            )
    await work.db.execute(
        f"""
        INSERT INTO links (document, course, provider, stated_by, concept, {columns})
        SELECT $1, $2, $3, $4, meant(proposed, chunk, $1), {columns}
        FROM jsonb_populate_recordset(NULL::links, $5)
        ON CONFLICT DO NOTHING
        """,
        document.id,
        document.course,
        provider,
        stated_by,
        rows,
    )


async def add_relations(
    work: Work, document: CopiedDocument, relations: Sequence[ProposedRelation], provider: str
) -> None:
    rows = []
    uses = []
    for relation in sorted(relations, key=lambda relation: -relation.confidence):
        start = concept_id(work.institution, relation.start, document.id)
        end = concept_id(work.institution, relation.end, document.id)
        uses += [(start, relation.start, relation.chunk), (end, relation.end, relation.chunk)]
        rows.append(relation.model_dump() | {"start_named": start, "end_named": end})
    await concept_store.enter(work, {concept: named for concept, named, _ in uses})
    await concept_store.add_names(work, uses)
    columns = "chunk, start_named, type, end_named, confidence, quote"
    query = f"""
        INSERT INTO relations (document, course, provider, {columns})
        SELECT $1, $2, $3, {columns} FROM jsonb_populate_recordset(NULL::relations, $4)
        ON CONFLICT DO NOTHING
    """
    await work.db.execute(query, document.id, document.course, provider, rows)


async def links_of_document(work: Work, document: UUID) -> list[PassageLink]:
    query = f"SELECT {WITHOUT_TEXT} FROM judged_links WHERE document = $1"
    return await fetch_all(work.db, PassageLink, query, document)


async def links_of_chunks(work: Work, chunks: Collection[UUID]) -> list[PassageLink]:
    query = f"SELECT {WITHOUT_TEXT} FROM judged_links WHERE chunk = ANY($1)"
    return await fetch_all(work.db, PassageLink, query, list(chunks))


async def links_decided(work: Work, decisions: Sequence[TaskDecided]) -> list[PassageLink]:
    query = f"""
        SELECT {WITHOUT_TEXT} FROM judged_links
        WHERE (document, proposed) IN (SELECT * FROM unnest($1::uuid[], $2::uuid[]))
    """
    documents = [decision.document for decision in decisions]
    concepts = [decision.subject for decision in decisions]
    return await fetch_all(work.db, PassageLink, query, documents, concepts)


async def links_in_course(work: Work, course: UUID, concept: UUID) -> list[LinkWithText]:
    query = f"""
        SELECT * FROM judged_links
        WHERE course = $1 AND concept = (SELECT canonical FROM concepts WHERE id = $2)
        ORDER BY {BEST_FIRST}
    """
    return await fetch_all(work.db, LinkWithText, query, course, concept)


async def names_in_course(work: Work, course: UUID) -> list[str]:
    query = """
        SELECT name FROM concepts WHERE id IN (
            SELECT concept FROM judged_links
            WHERE course = $1 AND verdict IS DISTINCT FROM 'reject'
            UNION SELECT canonical FROM additions JOIN concepts ON id = concept WHERE course = $1)
        ORDER BY name
    """
    return await fetch_column(work.db, query, course)


async def best_links(work: Work, concepts: Collection[UUID]) -> dict[UUID, PassageLink]:
    """A concept's own links come before those that a merge or a split has brought it."""
    query = f"""
        SELECT DISTINCT ON (concept) {WITHOUT_TEXT} FROM judged_links WHERE concept = ANY($1)
        ORDER BY concept, proposed = concept DESC, {BEST_FIRST}
    """
    links = await fetch_all(work.db, PassageLink, query, list(concepts))
    return {link.concept: link for link in links}


async def top_links(
    work: Work, concepts: Collection[UUID], most: int
) -> dict[UUID, list[PassageLink]]:
    """Each concept's best few that no one has rejected."""
    query = f"""
        SELECT best.* FROM unnest($1::uuid[]) AS wanted (id), LATERAL (
            SELECT {WITHOUT_TEXT} FROM judged_links
            WHERE concept = wanted.id AND verdict IS DISTINCT FROM 'reject'
            ORDER BY {BEST_FIRST}, proposed LIMIT $2
        ) AS best
    """
    links = await fetch_all(work.db, PassageLink, query, list(concepts), most)
    return map_reduce(links, lambda link: link.concept)


async def relations_of_chunks(work: Work, chunks: Collection[UUID]) -> list[ActiveRelation]:
    query = "SELECT * FROM standing_relations WHERE chunk = ANY($1)"
    return await fetch_all(work.db, ActiveRelation, query, list(chunks))


async def named_in(work: Work, document: UUID) -> dict[UUID, set[UUID]]:
    """By chunk, the concepts that its links and relations bear on."""
    query = """
        SELECT chunk, array_agg(concept) AS concepts FROM (
            SELECT chunk, unnest(ARRAY[proposed, concept]) FROM links WHERE document = $1
            UNION SELECT chunk, unnest(ARRAY[start_named, end_named, start_concept, end_concept])
            FROM standing_relations WHERE document = $1
        ) AS named (chunk, concept)
        GROUP BY chunk
    """
    rows = await work.db.fetch(query, document)
    return {row["chunk"]: set(row["concepts"]) for row in rows}


async def chunks_naming(work: Work, family: Collection[UUID]) -> dict[UUID, UUID]:
    """Each with its document."""
    query = """
        SELECT chunk, document FROM links WHERE concept = ANY($1)
        UNION SELECT chunk, document FROM relations WHERE start_named = ANY($1)
        UNION SELECT chunk, document FROM relations WHERE end_named = ANY($1)
    """
    return await fetch_mapping(work.db, query, list(family))


async def move_links(work: Work, concepts: Collection[UUID]) -> None:
    query = """
        UPDATE links SET concept = meant(proposed, chunk, document),
                         formerly = array_remove(formerly, concept) || concept
        WHERE concept = ANY($1) AND concept <> meant(proposed, chunk, document)
    """
    await work.db.execute(query, list(concepts))


async def save_moves(work: Work, moved: Collection[tuple[UUID, UUID]], concept: UUID) -> None:
    """Each is a chunk or a document, and the concept that was named in it."""
    query = """
        INSERT INTO moves (source, named, concept) VALUES ($1, $2, $3)
        ON CONFLICT (institution, source, named) DO UPDATE SET concept = $3
    """
    await work.db.executemany(query, [(source, named, concept) for source, named in moved])


async def drop_move(work: Work, source: UUID, named: UUID) -> None:
    await work.db.execute("DELETE FROM moves WHERE source = $1 AND named = $2", source, named)
