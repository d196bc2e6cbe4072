"""The queries behind the lists and details of concepts."""

from collections.abc import Sequence
from uuid import UUID

from journey_extract.concepts import concept_store, schemas
from journey_extract.concepts.concept import Concept
from journey_extract.concepts.link_store import BEST_FIRST
from journey_runtime import Work, not_found
from journey_runtime.http import RequestContext, Window
from journey_runtime.postgres import WhereClause, fetch_all

MOST_SHOWN = 200


async def visible_concept(work: Work, ctx: RequestContext, concept: UUID) -> Concept:
    """One that a course of the caller's teaches, names, tests or was given."""
    found = (await concept_store.concepts(work, [concept])).get(concept)
    seen = found is not None and await work.db.fetchval(
        """
        SELECT EXISTS (
            SELECT FROM (
                SELECT course FROM links WHERE concept = ANY($1)
                UNION ALL SELECT course FROM additions WHERE concept = ANY($1)
                UNION ALL SELECT course FROM tested WHERE concept = ANY($1)
                UNION ALL SELECT course FROM relations WHERE start_named = ANY($1)
                UNION ALL SELECT course FROM relations WHERE end_named = ANY($1)
            ) AS uses
            WHERE $2::uuid[] IS NULL OR course = ANY($2))
        """,
        list(await concept_store.families(work, [concept])),
        ctx.caller.visible_courses,
    )
    if found is None or not seen:
        raise not_found("concept")
    return found


async def details(
    work: Work, concept: UUID, courses: Sequence[UUID] | None
) -> schemas.ConceptDetails:
    family = await concept_store.concepts(work, await concept_store.families(work, [concept]))
    shown = family[concept]
    passages = f"""
        SELECT chunk, quote, heading, page, slide, transcribed_by, course, document,
               document_title, coverage, provider, verdict, decided_by, decided_at,
               CASE WHEN stated_by IS NULL THEN confidence END AS confidence
        FROM judged_links WHERE concept = $1 AND ($2::uuid[] IS NULL OR course = ANY($2))
        ORDER BY {BEST_FIRST} LIMIT {MOST_SHOWN}
    """
    relations = f"""
        SELECT start_concept AS start, one.name AS start_name, relation.type, end_concept AS end,
               other.name AS end_name, chunk, quote, confidence, provider
        FROM standing_relations AS relation
        JOIN concepts AS one ON one.id = start_concept
        JOIN concepts AS other ON other.id = end_concept
        WHERE (start_named = ANY($3) OR end_named = ANY($3))
          AND $1 IN (start_concept, end_concept) AND ($2::uuid[] IS NULL OR course = ANY($2))
        ORDER BY confidence DESC, chunk, one.name, other.name LIMIT {MOST_SHOWN}
    """
    named = await work.db.fetch("SELECT DISTINCT proposed FROM links WHERE concept = $1", concept)
    ends = [*family, *(row["proposed"] for row in named)]
    teaching = await fetch_all(work.db, schemas.TeachingPassage, passages, concept, courses)
    stated = await fetch_all(work.db, schemas.StatedRelation, relations, concept, courses, ends)
    return schemas.ConceptDetails(
        **shown.model_dump(exclude={"merged_into"}),
        merged_into=shown.canonical if shown.merged else None,
        merged=tuple(
            schemas.MergedConcept.model_validate(member.model_dump())
            for member in family.values()
            if member.merged and member.canonical == concept
        ),
        passages=tuple(teaching),
        relations=tuple(stated),
    )


async def concepts_of_course(
    work: Work, course: UUID, verified: bool | None, least_confidence: float, window: Window
) -> list[schemas.CourseConcept]:
    where = WhereClause(course, least_confidence)
    where.add("(coalesce(verified_passages, 0) > 0) = ?", verified)
    order = window.rising("lower(name)", "concepts", where)
    query = f"""
        WITH taught AS (
            SELECT concept AS id,
                   (array_agg(CASE WHEN stated_by IS NULL THEN confidence END
                              ORDER BY {BEST_FIRST}))[1] AS confidence,
                   (array_agg(provider ORDER BY {BEST_FIRST}))[1] AS provider,
                   count(DISTINCT chunk) AS passages,
                   count(DISTINCT chunk) FILTER (WHERE verdict = 'approve') AS verified_passages
            FROM judged_links WHERE course = $1 AND verdict IS DISTINCT FROM 'reject'
            GROUP BY concept
        ), added AS (
            SELECT DISTINCT canonical AS id FROM additions JOIN concepts ON id = concept
            WHERE course = $1
        ), listed AS MATERIALIZED (
            -- Row-level security allows an index only for a plain column, which this makes of id.
            SELECT *, added.id IS NOT NULL AS is_added FROM taught FULL JOIN added USING (id)
        )
        SELECT id, name, aliases, type, term, definition, tags, confidence,
               coalesce(provider, 'person') AS provider, coalesce(passages, 0) AS passages,
               coalesce(verified_passages, 0) AS verified_passages
        FROM listed, LATERAL (
            -- OFFSET keeps it to one look-up each, and from reading the whole school's.
            SELECT name, aliases, type, term, definition, tags FROM concepts
            WHERE concepts.id = listed.id OFFSET 0) AS concept
        WHERE (coalesce(confidence, 1) >= $2 OR verified_passages > 0 OR is_added)
          AND {where} {order}
    """
    return await fetch_all(work.db, schemas.CourseConcept, query, *where.values)
