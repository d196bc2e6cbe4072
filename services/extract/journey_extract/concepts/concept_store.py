"""The register's concepts, their names and their merges."""

from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.reviews import LINK_KINDS, USMLE_TAGS
from journey_extract.concepts.concept import Concept, CourseUse, Stated
from journey_extract.concepts.usmle_tags import TagVerdict
from journey_extract.reading.proposal import ConceptName
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column, fetch_mapping
from journey_terminology.names import fold, is_abbreviation


async def enter(work: Work, named: Mapping[UUID, ConceptName]) -> None:
    """Those that the register has keep what it says of them."""
    await work.db.execute(
        """
        INSERT INTO concepts (id, canonical, name, type, term)
        SELECT id, id, name, type, term FROM jsonb_populate_recordset(NULL::concepts, $1)
        ON CONFLICT DO NOTHING
        """,
        [
            {"id": concept, "name": entry.name, "type": entry.type, "term": entry.term}
            for concept, entry in named.items()
        ],
    )


async def add_names(work: Work, uses: Sequence[tuple[UUID, ConceptName, UUID | None]]) -> None:
    """Each use is a concept, what it is called, and the chunk that calls it so, if one does."""
    rows = [
        {"folded": fold(name), "concept": concept, "is_alias": name != named.name, "chunk": chunk}
        for concept, named, chunk in uses
        for name in (named.name, *named.aliases)
        if not is_abbreviation(name)
    ]
    query = """
        INSERT INTO names (folded, concept, is_alias, chunk)
        SELECT DISTINCT folded, concept, is_alias, chunk
        FROM jsonb_populate_recordset(NULL::names, $1)
    """
    await work.db.execute(query, rows)


async def concepts(work: Work, ids: Collection[UUID]) -> dict[UUID, Concept]:
    query = "SELECT * FROM concepts WHERE id = ANY($1) ORDER BY id"
    return {concept.id: concept for concept in await fetch_all(work.db, Concept, query, list(ids))}


async def names_of(work: Work, ids: Sequence[UUID]) -> dict[UUID, str]:
    return await fetch_mapping(work.db, "SELECT id, name FROM concepts WHERE id = ANY($1)", ids)


async def families(work: Work, ids: Collection[UUID]) -> set[UUID]:
    """These, and all that are merged with them."""
    query = """
        SELECT id FROM concepts
        WHERE canonical = ANY(ARRAY(SELECT canonical FROM concepts WHERE id = ANY($1)))
    """
    return set(await fetch_column(work.db, query, list(ids)))


async def names_in_use(work: Work, family: Collection[UUID]) -> dict[UUID, list[str]]:
    """What links that were not rejected or split off, and merged concepts, call each concept."""
    query = """
        SELECT concept, array_agg(DISTINCT name) AS names FROM (
            SELECT concept, unnest(link.aliases || link.name) AS name
            FROM judged_links AS link JOIN concepts ON concepts.id = proposed
            WHERE concept = ANY($1) AND canonical = concept AND verdict IS DISTINCT FROM 'reject'
            UNION ALL
            SELECT canonical, name FROM concepts WHERE id = ANY($1) AND canonical <> id
        ) AS used
        GROUP BY concept
    """
    return await fetch_mapping(work.db, query, list(family))


async def supported(work: Work, family: Collection[UUID]) -> set[UUID]:
    """The concepts that a link, a relation, a question or a person keeps in the register."""
    query = """
        SELECT concept FROM links WHERE concept = ANY($1)
        UNION SELECT start_concept FROM standing_relations WHERE start_named = ANY($1)
        UNION SELECT end_concept FROM standing_relations WHERE end_named = ANY($1)
        UNION SELECT canonical FROM additions JOIN concepts ON id = concept WHERE id = ANY($1)
        UNION SELECT canonical FROM tested JOIN concepts ON id = concept WHERE id = ANY($1)
    """
    return set(await fetch_column(work.db, query, list(family)))


async def uses_of(
    work: Work, ids: Collection[UUID], threshold: float
) -> dict[UUID, list[CourseUse]]:
    """In each course where a link, a relation or a question names it, or a person has added it."""
    query = """
        WITH link AS (
            SELECT concept, link.course, chunk, position, document_title, kind,
                   verdict = 'approve' AS verified,
                   coalesce(verdict = 'approve', confidence >= $2) AS stands
            FROM judged_links AS link JOIN documents ON documents.id = document
            WHERE concept = ANY($1)
        ), named AS (
            SELECT canonical AS concept, course, true AS is_added
            FROM additions JOIN concepts ON id = concept WHERE canonical = ANY($1)
            UNION SELECT canonical, course, false
            FROM tested JOIN concepts ON id = concept WHERE canonical = ANY($1)
            UNION SELECT start_named, course, false FROM relations WHERE start_named = ANY($1)
            UNION SELECT end_named, course, false FROM relations WHERE end_named = ANY($1)
        )
        SELECT concept, course, coalesce(bool_or(is_added), false) AS is_added,
               coalesce(bool_or(stands AND kind <> 'syllabus'), false) AS is_taught,
               coalesce(array_agg(DISTINCT chunk) FILTER (WHERE verified), '{}') AS verified_chunks,
               coalesce(bool_and(kind = 'syllabus') FILTER (WHERE verified), false)
                   AS is_only_in_syllabus,
               coalesce(min(document_title) FILTER (WHERE verified), '') AS first_title,
               coalesce(min(position) FILTER (WHERE verified), 0) AS first_position
        FROM link FULL JOIN named USING (concept, course) GROUP BY concept, course ORDER BY course
    """
    uses = await fetch_all(work.db, CourseUse, query, list(ids), threshold)
    return map_reduce(uses, lambda use: use.concept)


async def all_ids(work: Work) -> list[UUID]:
    return await fetch_column(work.db, "SELECT id FROM concepts ORDER BY id")


async def tag_verdicts(work: Work, ids: Collection[UUID]) -> dict[UUID, TagVerdict]:
    query = "SELECT * FROM verdicts WHERE subject = ANY($1) AND kind = $2 AND verdict <> 'undo'"
    found = await fetch_all(work.db, TagVerdict, query, list(ids), USMLE_TAGS)
    return {verdict.subject: verdict for verdict in found}


async def confirmed(work: Work, family: Collection[UUID]) -> set[UUID]:
    """Those with a confirmed passage, even one that its document lacks now, or approved tags."""
    query = """
        SELECT unnest(ARRAY[id, canonical]) FROM concepts WHERE id = ANY($1) AND EXISTS (
            SELECT FROM verdicts WHERE subject = id AND kind = ANY($2) AND verdict = 'approve')
    """
    return set(await fetch_column(work.db, query, list(family), [*LINK_KINDS, USMLE_TAGS]))


async def save_descriptions(work: Work, described: Sequence[Concept]) -> None:
    query = """
        UPDATE concepts SET (name, aliases, type, definition, tags, live)
            = (now.name, now.aliases, now.type, now.definition, now.tags, now.live)
        FROM jsonb_populate_recordset(NULL::concepts, $1) AS now
        WHERE concepts.id = now.id AND concepts.id = ANY($2)
    """
    await work.db.execute(query, described, [concept.id for concept in described])


async def state(work: Work, concept: UUID, stated: Stated, person: UUID) -> None:
    await work.db.execute(
        "UPDATE concepts SET stated = stated || $2, stated_by = $3 WHERE id = $1",
        concept,
        stated.given,
        person,
    )
    if stated.name is not None:
        await work.db.execute("DELETE FROM names WHERE concept = $1 AND chunk IS NULL", concept)
        query = "INSERT INTO names (folded, concept, is_alias) VALUES ($1, $2, false)"
        if not is_abbreviation(stated.name):
            await work.db.execute(query, fold(stated.name), concept)


async def named(work: Work, names: Collection[str]) -> dict[str, set[UUID]]:
    """By folded name, the concepts that have it as a name of their own."""
    query = """
        SELECT folded, array_agg(DISTINCT concept) AS concepts FROM names
        WHERE folded = ANY($1) AND NOT is_alias GROUP BY folded
    """
    rows = await work.db.fetch(query, [fold(name) for name in names])
    return {row["folded"]: set(row["concepts"]) for row in rows}


async def set_merge(work: Work, concept: UUID, into: UUID | None, by: str | None) -> None:
    """What was merged into the concept goes with it."""
    query = "UPDATE concepts SET merged_into = $2, merged_by = $3 WHERE id = $1"
    await work.db.execute(query, concept, into, by)
    query = """
        WITH RECURSIVE member (id) AS (
            SELECT $1::uuid
            UNION SELECT concepts.id FROM concepts JOIN member ON merged_into = member.id
        )
        UPDATE concepts
        SET canonical = coalesce((SELECT canonical FROM concepts WHERE id = $2), $1)
        WHERE id = ANY(ARRAY(SELECT id FROM member))
    """
    await work.db.execute(query, concept, into)


async def keep_apart(work: Work, first: UUID, second: UUID) -> None:
    query = "INSERT INTO kept_apart (one, other) VALUES ($1, $2), ($2, $1) ON CONFLICT DO NOTHING"
    await work.db.execute(query, first, second)


async def are_kept_apart(work: Work, firsts: Collection[UUID], seconds: Collection[UUID]) -> bool:
    query = "SELECT EXISTS (SELECT FROM kept_apart WHERE one = ANY($1) AND other = ANY($2))"
    return bool(await work.db.fetchval(query, list(firsts), list(seconds)))
