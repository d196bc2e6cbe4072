"""Structure as people see it."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import Model
from journey_extract.structure import store
from journey_extract.structure.lessons import TieType
from journey_extract.structure.related import Kinship
from journey_runtime import Work
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all


class Member(Model):
    id: UUID
    name: str


class ConceptGroup(Member):
    course: UUID
    domain: str | None
    """Once a person has approved or stated it."""
    proposed_domain: str | None
    concepts: tuple[Member, ...]


class Prerequisite(Member):
    confidence: float | None
    """That of the less sure of the two links that it rests on. Null where a person stated it."""


class RelatedConcept(Member):
    reason: Kinship


class ConceptStructure(Model):
    groups: tuple[Member, ...]
    """One for each of the caller's courses that teaches it."""
    prerequisites: tuple[Prerequisite, ...]
    prerequisite_of: tuple[Prerequisite, ...]
    related: tuple[RelatedConcept, ...]


async def groups_of_course(work: Work, course: UUID, window: Window) -> list[ConceptGroup]:
    where = WhereClause(course)
    order = window.rising("lower(name)", "groups", where)
    query = f"""
        SELECT *, to_jsonb(ARRAY(
            SELECT jsonb_build_object('id', concepts.id, 'name', concepts.name)
            FROM ties JOIN concepts ON concepts.id = concept
            WHERE start = shown.id ORDER BY lower(concepts.name))) AS concepts
        FROM judged_groups AS shown WHERE course = $1 AND size > 0 AND {where} {order}
    """
    return await fetch_all(work.db, ConceptGroup, query, *where.values)


async def structure_of(
    work: Work, concept: UUID, courses: Sequence[UUID] | None
) -> ConceptStructure:
    """Only what the caller's courses teach or were given."""
    into = {(tie.type, tie.start): tie for tie in await store.ties_at(work, [concept])}
    out = {(tie.type, tie.concept): tie for tie in await store.ties_at(work, [concept], True)}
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
    seen = await fetch_all(work.db, Member, query, [key[1] for key in into | out], courses)
    before, after = (
        tuple(
            Prerequisite(**dict(each), confidence=tie.confidence)
            for each in seen
            if (tie := ties.get((TieType.PREREQUISITE_OF, each.id)))
        )
        for ties in (into, out)
    )
    either = into | out
    return ConceptStructure(
        groups=tuple(each for each in seen if (TieType.HAS_SUBCONCEPT, each.id) in into),
        prerequisites=before,
        prerequisite_of=after,
        related=tuple(
            RelatedConcept(**dict(each), reason=Kinship(tie.reason))
            for each in seen
            if (tie := either.get((TieType.RELATED_TO, each.id)))
        ),
    )
