from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from journey_contracts.base import Model
from journey_extract.concept_structure import schemas
from journey_extract.concept_structure.groups import Group, GroupChoice
from journey_extract.concept_structure.related_concepts import Kinship
from journey_extract.concept_structure.teaching_order import ConceptEdge, EdgeKind, FirstLesson
from journey_runtime import Work
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_column

_EDGE = ", ".join(ConceptEdge._fields)
_AS_EDGE = "'PREREQUISITE_OF' AS type, start, concept, '' AS reason, confidence, stated_by"
# The latest word on each pair of concepts, as they are after merges.
_RULINGS = """
    SELECT DISTINCT ON (one.canonical, other.canonical)
           one.canonical AS start, other.canonical AS concept, holds, ruling.stated_by, stated_at,
           NULL::double precision AS confidence
    FROM prerequisite_rulings AS ruling
    JOIN concepts AS one ON one.id = start
    JOIN concepts AS other ON other.id = concept
    WHERE one.live AND other.live
    ORDER BY one.canonical, other.canonical, stated_at DESC
"""


class JudgedGroup(Model):
    id: UUID
    course: UUID
    name: str
    size: int
    proposed_domain: str | None
    agreement: float | None
    domain: str | None
    verified_by: UUID | None
    verified_at: datetime | None
    is_stated: bool


async def courses_of(
    work: Work, documents: Collection[UUID], concepts: Collection[UUID]
) -> list[UUID]:
    query = """
        SELECT course FROM documents WHERE id = ANY($1)
        UNION SELECT course FROM ties WHERE concept = ANY($2)
        UNION SELECT course FROM placements WHERE concept = ANY($2)
    """
    return await fetch_column(work.db, query, list(documents), list(concepts))


async def lessons(work: Work, course: UUID, threshold: float) -> list[FirstLesson]:
    query = """
        SELECT DISTINCT ON (concept, document)
               concept, concepts.name, concepts.aliases, concepts.type, concepts.tags, document,
               document_title, kind, documents.created_at AS uploaded_at, position, heading, slide,
               quote, confidence, array_agg(quote) OVER taught AS statements,
               coalesce(array_agg(quote) FILTER (WHERE coverage = 'definition') OVER taught, '{}')
                   AS definitions
        FROM judged_links AS link
        JOIN concepts ON concepts.id = concept
        JOIN documents ON documents.id = document
        WHERE link.course = $1 AND (verdict = 'approve' OR (verdict IS NULL AND confidence >= $2))
          AND concepts.live AND complete
        WINDOW taught AS (PARTITION BY concept, document)
        ORDER BY concept, document, position, proposed
    """
    return await fetch_all(work.db, FirstLesson, query, course, threshold)


async def placements(work: Work, course: UUID) -> dict[UUID, GroupChoice]:
    query = """
        SELECT canonical, placed.name, placed.stated_by
        FROM placements AS placed JOIN concepts ON id = concept
        WHERE course = $1 AND live ORDER BY id = canonical, stated_at
    """
    return {concept: GroupChoice(*rest) for concept, *rest in await work.db.fetch(query, course)}


async def place(work: Work, course: UUID, concept: UUID, group: str) -> None:
    query = """
        INSERT INTO placements (course, concept, name, stated_by) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, course, concept) DO UPDATE
        SET name = $3, stated_by = $4, stated_at = clock_timestamp()
    """
    await work.db.execute(query, course, concept, group, UUID(work.actor))


async def save_groups(work: Work, course: UUID, groups: Sequence[Group]) -> None:
    query = f"SELECT {', '.join(Group._fields)} FROM groups WHERE course = $1 AND size > 0"
    held = {Group(*row) for row in await work.db.fetch(query, course)}
    if emptied := {group.id for group in held} - {group.id for group in groups}:
        await work.db.execute("UPDATE groups SET size = 0 WHERE id = ANY($1)", list(emptied))
    query = """
        INSERT INTO groups (course, id, name, proposed_domain, agreement, size)
        VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (institution, id) DO UPDATE
        SET name = $3, proposed_domain = $4, agreement = $5, size = $6
    """
    await work.db.executemany(query, [(course, *group) for group in groups if group not in held])


async def groups(work: Work, course: UUID) -> list[JudgedGroup]:
    """With those that are now empty."""
    query = "SELECT * FROM judged_groups WHERE course = $1 ORDER BY lower(name), id"
    return await fetch_all(work.db, JudgedGroup, query, course)


async def state_domain(work: Work, course: UUID, group: UUID, domain: str) -> bool:
    query = """
        UPDATE groups SET stated_domain = $3, stated_by = $4, stated_at = now()
        WHERE course = $1 AND id = $2 AND size > 0 RETURNING true
    """
    return bool(await work.db.fetchval(query, course, group, domain, UUID(work.actor)))


async def domains(work: Work) -> list[tuple[str, bool]]:
    """Every name that one has had or may have, and whether a group is in it now."""
    query = """
        SELECT domain, size > 0 FROM judged_groups WHERE domain IS NOT NULL
        UNION SELECT proposed_domain, false FROM groups WHERE proposed_domain IS NOT NULL
        ORDER BY 2, 1
    """
    return [(name, used) for name, used in await work.db.fetch(query)]


async def replace_edges(
    work: Work, course: UUID, wanted: Collection[ConceptEdge]
) -> set[ConceptEdge]:
    """Returns those that came or went."""
    held = set(await _edges(work, f"SELECT {_EDGE} FROM ties WHERE course = $1", course))
    gone = held - set(wanted)
    new = set(wanted) - held
    await work.db.executemany(
        "DELETE FROM ties WHERE (course, type, start, concept) = ($1, $2, $3, $4)",
        [(course, edge.type, edge.start, edge.concept) for edge in gone],
    )
    await work.db.executemany(
        f"INSERT INTO ties (course, {_EDGE}) VALUES ($1, $2, $3, $4, $5, $6, $7)",
        [(course, *edge) for edge in new],
    )
    return gone | new


async def save_ruling(work: Work, start: UUID, concept: UUID, holds: bool) -> None:
    query = """
        INSERT INTO prerequisite_rulings (start, concept, holds, stated_by) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, start, concept) DO UPDATE
        SET holds = $3, stated_by = $4, stated_at = clock_timestamp()
    """
    await work.db.execute(query, start, concept, holds, UUID(work.actor))


async def stated_prerequisites(work: Work) -> list[ConceptEdge]:
    query = f"SELECT {_AS_EDGE} FROM ({_RULINGS}) AS ruling WHERE holds ORDER BY stated_at"
    return await _edges(work, query)


async def downstream(work: Work, concepts: Collection[UUID]) -> list[UUID]:
    """These, those that a stated prerequisite leads to, and all that any of them leads on to."""
    query = """
        WITH RECURSIVE reached (concept) AS (
            SELECT unnest($1::uuid[])
            UNION SELECT concept FROM prerequisites WHERE stated_by IS NOT NULL
            UNION SELECT unnest(ARRAY(
                SELECT concept FROM ties WHERE start = reached.concept AND type = $2)) FROM reached
        )
        SELECT concept FROM reached
    """
    return await fetch_column(work.db, query, list(concepts), EdgeKind.PREREQUISITE_OF)


async def implied_prerequisites(work: Work, concepts: Sequence[UUID]) -> list[ConceptEdge]:
    """The surest first, without those that a person has ruled on."""
    query = f"""
        SELECT {_AS_EDGE} FROM (
            SELECT start, concept, max(confidence) AS confidence, NULL::uuid AS stated_by
            FROM ties WHERE type = $1 AND concept = ANY($2) GROUP BY start, concept
        ) AS tie
        WHERE (start, concept) NOT IN (SELECT start, concept FROM ({_RULINGS}) AS ruling)
        ORDER BY confidence DESC, start, concept
    """
    return await _edges(work, query, EdgeKind.PREREQUISITE_OF, concepts)


async def replace_prerequisites(
    work: Work, concepts: Sequence[UUID], wanted: Collection[ConceptEdge]
) -> set[ConceptEdge]:
    """Returns those that came or went."""
    query = f"SELECT {_AS_EDGE} FROM prerequisites WHERE concept = ANY($1)"
    held = set(await _edges(work, query, concepts))
    gone = held - set(wanted)
    new = set(wanted) - held
    await work.db.executemany(
        "DELETE FROM prerequisites WHERE (start, concept) = ($1, $2)",
        [(edge.start, edge.concept) for edge in gone],
    )
    await work.db.executemany(
        "INSERT INTO prerequisites (start, concept, confidence, stated_by) VALUES ($1, $2, $3, $4)",
        [(edge.start, edge.concept, edge.confidence, edge.stated_by) for edge in new],
    )
    return gone | new


async def prerequisites_of(work: Work, concepts: Collection[UUID]) -> dict[UUID, tuple[UUID, ...]]:
    query = """
        SELECT concept, array_agg(start ORDER BY start) AS starts FROM prerequisites
        WHERE concept = ANY($1) GROUP BY concept
    """
    rows = await work.db.fetch(query, list(concepts))
    return {row["concept"]: tuple(row["starts"]) for row in rows}


async def edges_at(
    work: Work, concepts: Collection[UUID], outgoing: bool = False
) -> list[ConceptEdge]:
    """Those that stand and lead to these concepts, or else from them."""
    end = "start" if outgoing else "concept"
    query = f"""
        SELECT DISTINCT ON (type, start, concept) * FROM (
            SELECT {_EDGE} FROM ties WHERE {end} = ANY($1) AND type <> $2
            UNION ALL SELECT {_AS_EDGE} FROM prerequisites WHERE {end} = ANY($1)
        ) AS tie
        ORDER BY type, start, concept, reason
    """
    return await _edges(work, query, list(concepts), EdgeKind.PREREQUISITE_OF)


async def _edges(work: Work, query: str, *arguments: object) -> list[ConceptEdge]:
    return [ConceptEdge(*row) for row in await work.db.fetch(query, *arguments)]


async def groups_of_course(work: Work, course: UUID, window: Window) -> list[schemas.ConceptGroup]:
    where = WhereClause(course)
    order = window.rising("lower(name)", "groups", where)
    query = f"""
        SELECT *, to_jsonb(ARRAY(
            SELECT jsonb_build_object('id', concepts.id, 'name', concepts.name)
            FROM ties JOIN concepts ON concepts.id = concept
            WHERE start = shown.id ORDER BY lower(concepts.name))) AS concepts
        FROM judged_groups AS shown WHERE course = $1 AND size > 0 AND {where} {order}
    """
    return await fetch_all(work.db, schemas.ConceptGroup, query, *where.values)


async def structure_of(
    work: Work, concept: UUID, courses: Sequence[UUID] | None
) -> schemas.ConceptStructure:
    """Only what the caller's courses teach or were given."""
    into = {(edge.type, edge.start): edge for edge in await edges_at(work, [concept])}
    out = {(edge.type, edge.concept): edge for edge in await edges_at(work, [concept], True)}
    query = """
        SELECT id, name FROM (
            SELECT id, name, course FROM groups WHERE id = ANY($1)
            UNION SELECT id, name, course FROM concepts JOIN (
                SELECT concept, course FROM links WHERE concept = ANY($1)
                UNION SELECT concept, course FROM additions WHERE concept = ANY($1)
            ) AS uses ON concept = id
        ) AS named
        WHERE $2::uuid[] IS NULL OR course = ANY($2) GROUP BY id, name ORDER BY lower(name), id
    """
    seen = await fetch_all(work.db, schemas.Member, query, [key for _, key in into | out], courses)
    before, after = (
        tuple(
            schemas.Prerequisite(**dict(member), confidence=edge.confidence)
            for member in seen
            if (edge := edges.get((EdgeKind.PREREQUISITE_OF, member.id)))
        )
        for edges in (into, out)
    )
    either = into | out
    return schemas.ConceptStructure(
        groups=tuple(member for member in seen if (EdgeKind.HAS_SUBCONCEPT, member.id) in into),
        prerequisites=before,
        prerequisite_of=after,
        related=tuple(
            schemas.RelatedConcept(**dict(member), reason=Kinship(edge.reason))
            for member in seen
            if (edge := either.get((EdgeKind.RELATED_TO, member.id)))
        ),
    )
