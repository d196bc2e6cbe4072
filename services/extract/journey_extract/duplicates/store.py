from collections.abc import Collection, Sequence
from typing import Self
from uuid import UUID

from journey_contracts.base import Model, derived_id
from journey_contracts.standard_terms import ConceptGrounded
from journey_extract.concepts.link_store import BEST_FIRST, WITHOUT_TEXT
from journey_extract.concepts.links import PassageLink
from journey_extract.reading.store import CopiedDocument
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column

_RIVALS_COMPARED = 3


class IdentityDoubt(Model):
    """Whether a link of a document, and another link, are about one idea."""

    kind: str
    document: UUID
    chunk: UUID
    proposed: UUID
    other_chunk: UUID
    other_proposed: UUID
    provider: str
    cosine: float

    @classmethod
    def between(
        cls, kind: str, own: PassageLink, other: PassageLink, provider: str, cosine: float
    ) -> Self:
        return cls(
            kind=kind,
            document=own.document,
            chunk=own.chunk,
            proposed=own.proposed,
            other_chunk=other.chunk,
            other_proposed=other.proposed,
            provider=provider,
            cosine=cosine,
        )

    @property
    def task(self) -> UUID:
        return derived_id(self.document, self.proposed, self.kind)


async def names_in(work: Work, document: CopiedDocument) -> list[str]:
    """Those of the document's concepts, and of the concepts that people added to its course."""
    query = """
        SELECT name FROM links WHERE document = $1
        UNION SELECT name FROM concepts WHERE id = ANY(ARRAY(
            SELECT unnest(ARRAY[start_named, end_named]) FROM relations WHERE document = $1
            UNION SELECT concept FROM additions WHERE course = $2))
        ORDER BY name
    """
    return await fetch_column(work.db, query, document.id, document.course)


async def synonyms_in(work: Work, document: UUID) -> list[tuple[UUID, UUID]]:
    """Pairs of concepts, where a name of one is what the other is called."""
    query = """
        SELECT DISTINCT ours.concept, theirs.concept AS other
        FROM (
            SELECT DISTINCT folded, concept, is_alias FROM names
            WHERE chunk = ANY(ARRAY(SELECT id FROM chunks WHERE document = $1))
        ) AS ours
        JOIN names AS theirs USING (folded)
        WHERE ours.concept <> theirs.concept AND NOT (ours.is_alias AND theirs.is_alias)
        ORDER BY 1, 2
    """
    rows = await work.db.fetch(query, document)
    return [(row["concept"], row["other"]) for row in rows]


async def definitions(
    work: Work, document: UUID, least: float
) -> tuple[list[PassageLink], list[PassageLink]]:
    """The document's best definition of each concept, and those that other documents give."""
    defines = "coverage = 'definition' AND confidence >= $2 AND verdict IS DISTINCT FROM 'reject'"
    query = f"""
        SELECT DISTINCT ON (proposed) {WITHOUT_TEXT} FROM judged_links
        WHERE document = $1 AND {defines} ORDER BY proposed, {BEST_FIRST}
    """
    own = await fetch_all(work.db, PassageLink, query, document, least)
    query = f"""
        SELECT * FROM (
            SELECT {WITHOUT_TEXT},
                   row_number() OVER (PARTITION BY concept ORDER BY {BEST_FIRST}) AS place
            FROM judged_links WHERE concept = ANY($3) AND document <> $1 AND {defines}
        ) AS ranked
        WHERE place <= {_RIVALS_COMPARED}
    """
    concepts = [link.concept for link in own]
    return own, await fetch_all(work.db, PassageLink, query, document, least, concepts)


async def add_doubts(work: Work, doubts: Sequence[IdentityDoubt], replacing: bool = True) -> None:
    """Not where the same is asked the other way round, or about the same two concepts."""
    await work.db.executemany(
        """
        INSERT INTO doubts
            (kind, document, chunk, proposed, other_chunk, other_proposed, provider, cosine)
        SELECT $1, $2, $3, $4, $5, $6, $7, $8
        WHERE NOT EXISTS (
            SELECT FROM doubts WHERE kind = $1 AND CASE
                WHEN $4::uuid = $6::uuid THEN (chunk, proposed, other_chunk) = ($5, $6, $3)
                ELSE (proposed, other_proposed) IN (($4, $6), ($6, $4)) END)
        ON CONFLICT (institution, kind, document, proposed) DO UPDATE
        SET chunk = $3, other_chunk = $5, other_proposed = $6, provider = $7, cosine = $8 WHERE $9
        """,
        [(*(value for _, value in doubt), replacing) for doubt in doubts],
    )


async def doubts(work: Work) -> list[IdentityDoubt]:
    query = "SELECT * FROM doubts ORDER BY document, proposed"
    return await fetch_all(work.db, IdentityDoubt, query)


async def drop_doubts(work: Work, dropped: Sequence[IdentityDoubt]) -> None:
    await work.db.executemany(
        "DELETE FROM doubts WHERE (kind, document, proposed) = ($1, $2, $3)",
        [(doubt.kind, doubt.document, doubt.proposed) for doubt in dropped],
    )


async def decided(work: Work, tasks: Collection[UUID]) -> set[UUID]:
    query = "SELECT task FROM verdicts WHERE task = ANY($1) AND verdict <> 'undo'"
    return set(await fetch_column(work.db, query, list(tasks)))


async def merged_by(work: Work, by: str, among: Collection[UUID]) -> list[UUID]:
    query = "SELECT id FROM concepts WHERE id = ANY($2) AND merged_by = $1"
    return await fetch_column(work.db, query, by, list(among))


async def save_groundings(work: Work, groundings: Sequence[ConceptGrounded]) -> None:
    await work.db.executemany(
        """
        INSERT INTO groundings AS kept (concept, version, term) VALUES ($1, $2, $3)
        ON CONFLICT (institution, concept) DO UPDATE SET version = $2, term = $3
        WHERE kept.version < $2
        """,
        [
            (grounding.concept, grounding.version, grounding.term and grounding.term.id)
            for grounding in groundings
        ],
    )


async def same_term_pairs(work: Work, concepts: Sequence[UUID]) -> list[tuple[UUID, UUID, str]]:
    """Each of these with another concept, and the standard term that both have."""
    query = """
        SELECT own.concept, other.concept AS other, own.term
        FROM groundings AS own JOIN groundings AS other USING (term)
        WHERE own.concept = ANY($1) AND own.concept <> other.concept ORDER BY 1, 2
    """
    return [tuple(row) for row in await work.db.fetch(query, concepts)]
