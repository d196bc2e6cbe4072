from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from journey_contracts.base import Model
from journey_extract.structure.groups import Group, Placement
from journey_extract.structure.lessons import Lesson, Tie, TieType
from journey_runtime import Work
from journey_runtime.postgres import fetch_all

_TIE = ", ".join(Tie._fields)
_AS_A_TIE = "'PREREQUISITE_OF' AS type, start, concept, '' AS reason, confidence, stated_by"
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
    return [row["course"] for row in await work.db.fetch(query, list(documents), list(concepts))]


async def lessons(work: Work, course: UUID, threshold: float) -> list[Lesson]:
    query = """
        SELECT DISTINCT ON (concept, document)
               concept, concepts.name, concepts.aliases, concepts.type, concepts.tags, document,
               document_title, kind, documents.created_at AS uploaded_at, position, heading, slide,
               quote, confidence
        FROM judged_links AS link
        JOIN concepts ON concepts.id = concept
        JOIN documents ON documents.id = document
        WHERE link.course = $1 AND (verdict = 'approve' OR (verdict IS NULL AND confidence >= $2))
          AND concepts.live AND complete
        ORDER BY concept, document, position, proposed
    """
    return await fetch_all(work.db, Lesson, query, course, threshold)


async def placements(work: Work, course: UUID) -> dict[UUID, Placement]:
    query = """
        SELECT canonical, placed.name, placed.stated_by
        FROM placements AS placed JOIN concepts ON id = concept
        WHERE course = $1 AND live ORDER BY id = canonical, stated_at
    """
    return {concept: Placement(*rest) for concept, *rest in await work.db.fetch(query, course)}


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
    if emptied := {each.id for each in held} - {each.id for each in groups}:
        await work.db.execute("UPDATE groups SET size = 0 WHERE id = ANY($1)", list(emptied))
    await work.db.executemany(
        """
        INSERT INTO groups (course, id, name, proposed_domain, agreement, size)
        VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (institution, id) DO UPDATE
        SET name = $3, proposed_domain = $4, agreement = $5, size = $6
        """,
        [(course, *group) for group in groups if group not in held],
    )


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


async def replace_ties(work: Work, course: UUID, wanted: Collection[Tie]) -> set[Tie]:
    """Returns those that came or went."""
    held = set(await _ties(work, f"SELECT {_TIE} FROM ties WHERE course = $1", course))
    gone, new = held - set(wanted), set(wanted) - held
    await work.db.executemany(
        "DELETE FROM ties WHERE (course, type, start, concept) = ($1, $2, $3, $4)",
        [(course, *tie[:3]) for tie in gone],
    )
    await work.db.executemany(
        f"INSERT INTO ties (course, {_TIE}) VALUES ($1, $2, $3, $4, $5, $6, $7)",
        [(course, *tie) for tie in new],
    )
    return gone | new


async def rule(work: Work, start: UUID, concept: UUID, holds: bool) -> None:
    query = """
        INSERT INTO prerequisite_rulings (start, concept, holds, stated_by) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, start, concept) DO UPDATE
        SET holds = $3, stated_by = $4, stated_at = clock_timestamp()
    """
    await work.db.execute(query, start, concept, holds, UUID(work.actor))


async def stated_prerequisites(work: Work) -> list[Tie]:
    query = f"SELECT {_AS_A_TIE} FROM ({_RULINGS}) AS ruling WHERE holds ORDER BY stated_at"
    return await _ties(work, query)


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
    return [row[0] for row in await work.db.fetch(query, list(concepts), TieType.PREREQUISITE_OF)]


async def implied_prerequisites(work: Work, concepts: Sequence[UUID]) -> list[Tie]:
    """The surest first, without those that a person has ruled on."""
    query = f"""
        SELECT {_AS_A_TIE} FROM (
            SELECT start, concept, max(confidence) AS confidence, NULL::uuid AS stated_by
            FROM ties WHERE type = $1 AND concept = ANY($2) GROUP BY start, concept
        ) AS tie
        WHERE (start, concept) NOT IN (SELECT start, concept FROM ({_RULINGS}) AS ruling)
        ORDER BY confidence DESC, start, concept
    """
    return await _ties(work, query, TieType.PREREQUISITE_OF, concepts)


async def replace_prerequisites(
    work: Work, concepts: Sequence[UUID], wanted: Collection[Tie]
) -> set[Tie]:
    """Returns those that came or went."""
    query = f"SELECT {_AS_A_TIE} FROM prerequisites WHERE concept = ANY($1)"
    held = set(await _ties(work, query, concepts))
    gone, new = held - set(wanted), set(wanted) - held
    await work.db.executemany(
        "DELETE FROM prerequisites WHERE (start, concept) = ($1, $2)", [tie[1:3] for tie in gone]
    )
    await work.db.executemany(
        "INSERT INTO prerequisites (start, concept, confidence, stated_by) VALUES ($1, $2, $3, $4)",
        [(tie.start, tie.concept, tie.confidence, tie.stated_by) for tie in new],
    )
    return gone | new


async def prerequisites_of(work: Work, concepts: Collection[UUID]) -> dict[UUID, tuple[UUID, ...]]:
    query = """
        SELECT concept, array_agg(start ORDER BY start) AS starts FROM prerequisites
        WHERE concept = ANY($1) GROUP BY concept
    """
    rows = await work.db.fetch(query, list(concepts))
    return {row["concept"]: tuple(row["starts"]) for row in rows}


async def ties_at(work: Work, concepts: Collection[UUID], outgoing: bool = False) -> list[Tie]:
    """Those that stand and lead to these concepts, or else from them."""
    end = "start" if outgoing else "concept"
    query = f"""
        SELECT DISTINCT ON (type, start, concept) * FROM (
            SELECT {_TIE} FROM ties WHERE {end} = ANY($1) AND type <> $2
            UNION ALL SELECT {_AS_A_TIE} FROM prerequisites WHERE {end} = ANY($1)
        ) AS tie
        ORDER BY type, start, concept, reason
    """
    return await _ties(work, query, list(concepts), TieType.PREREQUISITE_OF)


async def _ties(work: Work, query: str, *arguments: object) -> list[Tie]:
    return [Tie(*row) for row in await work.db.fetch(query, *arguments)]
