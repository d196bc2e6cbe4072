from collections.abc import Sequence
from uuid import UUID

from journey_extract.concepts.link_store import BEST_FIRST
from journey_extract.concepts.links import LinkWithText, PassageLink
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_mapping
from journey_terminology.names import fold


async def complete_versions(work: Work, course: UUID) -> dict[UUID, int]:
    query = "SELECT id, version FROM documents WHERE course = $1 AND complete"
    return await fetch_mapping(work.db, query, course)


async def concept_named(work: Work, course: UUID, name: str, term: str | None) -> UUID | None:
    """By its own name before an alias, and then one that is verified before one that is not."""
    found: UUID | None = await work.db.fetchval(
        f"""
        WITH called AS (
            SELECT canonical, is_alias FROM names JOIN concepts ON id = concept WHERE folded = $2
        )
        SELECT concept FROM judged_links
        WHERE course = $1 AND (
            concept IN (SELECT canonical FROM called) OR term = $3
            OR lower($4) IN (SELECT lower(unnest(aliases || name || title))))
        ORDER BY lower(title) = lower($4) DESC,
                 concept IN (SELECT canonical FROM called WHERE NOT is_alias) DESC, {BEST_FIRST}
        LIMIT 1
        """,
        course,
        fold(name),
        term,
        name,
    )
    return found


async def verified_neighbours(
    work: Work, near: PassageLink, most: int, first: Sequence[UUID]
) -> list[LinkWithText]:
    """The best verified link of each other concept of the course: `first`, then the nearest."""
    query = f"""
        SELECT * FROM (
            SELECT DISTINCT ON (concept) * FROM judged_links
            WHERE course = $1 AND concept <> $2 AND verdict = 'approve'
            ORDER BY concept, {BEST_FIRST}
        ) AS best
        ORDER BY concept <> ALL($6), document <> $3, abs(position - $4), concept LIMIT $5
    """
    place = near.course, near.concept, near.document, near.position
    return await fetch_all(work.db, LinkWithText, query, *place, most, first)
