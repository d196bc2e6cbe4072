from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.base import Name, Note
from journey_contracts.concepts import ConceptType
from journey_contracts.standard_terms import ConceptRelated, GroundingStatus
from journey_lod_enricher.concepts import schemas, store
from journey_lod_enricher.concepts.concept import StoredConcept, TermChoice
from journey_lod_enricher.concepts.jobs import GroundConcepts, queue_grounding
from journey_lod_enricher.concepts.publish import grounded_event, publish_groundings
from journey_lod_enricher.concepts.schemas import ConceptTerm
from journey_lod_enricher.deps import Deps
from journey_lod_enricher.lookup.grounding import Grounding, ground
from journey_runtime import Problem, found
from journey_runtime.http import (
    ADMIN,
    STAFF,
    ConditionalContext,
    ConditionalRequestContext,
    Context,
    Routes,
)
from journey_runtime.jobs.store import job_status
from journey_runtime.read_models import latest
from journey_school.concept_briefs import concept_brief
from journey_school.concepts import require_concept

routes = Routes("standard terms")


@routes.get("/v1/concepts/{concept}/term", STAFF)
async def get_term(concept: UUID, ctx: Context) -> ConceptTerm:
    await require_concept(ctx, concept)
    async with ctx.work() as work:
        return _term_view(await store.get(work, concept))


@routes.put("/v1/concepts/{concept}/term", STAFF)
async def choose_term(
    concept: UUID, body: schemas.ChosenTerm, ctx: ConditionalContext[Deps]
) -> ConceptTerm:
    """It outlives every later look-up."""
    await require_concept(ctx, concept)
    term = None
    if body.term is not None:
        with ctx.deps.terminology(ctx.runtime) as terminology:
            if (record := await terminology.by_code(body.term)) is None:
                raise Problem(422, "unknown-term", "No vocabulary has that term. Choose another.")
            term = await terminology.describe(record, remotely=False)
    return await _save_choice(ctx, concept, TermChoice(term=term, by=UUID(ctx.caller.sub)))


@routes.delete("/v1/concepts/{concept}/term", STAFF)
async def forget_chosen_term(concept: UUID, ctx: ConditionalContext) -> ConceptTerm:
    """Goes back to what the look-up finds."""
    await require_concept(ctx, concept)
    return await _save_choice(ctx, concept, None)


@routes.get("/v1/concepts/{concept}/brief", STAFF)
async def get_brief(concept: UUID, ctx: Context) -> schemas.ConceptBrief:
    """About 200 tokens from its definition, its parents and its Hetionet relations."""
    teaching = await require_concept(ctx, concept)
    async with ctx.work() as work:
        stored = found(await store.get(work, concept), "concept")
        related = await latest(work, ConceptRelated, concept)
    relations = related.relations if related else ()
    text = concept_brief(stored.name, teaching.definition, grounded_event(stored), relations)
    return schemas.ConceptBrief(concept=concept, text=text)


@routes.get("/v1/lookups", STAFF)
async def look_term_up(
    ctx: Context[Deps],
    term: Name,
    type: ConceptType = ConceptType.OTHER,
    context: Annotated[Note | None, Query(description="It decides between meanings.")] = None,
) -> Grounding:
    with ctx.deps.terminology(ctx.runtime) as terminology:
        return await ground(terminology, term, type, context or "")


@routes.get("/v1/groundings", ADMIN)
async def get_grounding_progress(ctx: Context[Deps]) -> schemas.GroundingProgress:
    async with ctx.work() as work:
        counts = await store.count_by_status(work)
        _, problem = await job_status(work, GroundConcepts)
    with ctx.deps.terminology(ctx.runtime) as terminology:
        loaded = [file.name for file in terminology.loaded]
    return schemas.GroundingProgress(
        concepts={status: counts.get(status, 0) for status in GroundingStatus},
        problem=problem if counts.get("waiting") else None,
        umls=ctx.deps.umls is not None,
        loaded=loaded,
    )


def _term_view(concept: StoredConcept | None) -> ConceptTerm:
    is_current = concept is not None and concept.changes == concept.looked_up
    if concept and (grounding := concept.current_grounding):
        by = concept.stated.by if concept.stated else None
        return ConceptTerm(**dict(grounding), stated_by=by, up_to_date=is_current)
    reason = "It is looked up once it is confirmed." if is_current else "It waits to be looked up."
    return ConceptTerm(status=GroundingStatus.WAITING, reason=reason, up_to_date=is_current)


async def _save_choice(
    ctx: ConditionalRequestContext, concept: UUID, stated: TermChoice | None
) -> ConceptTerm:
    async with ctx.work() as work:
        await store.lock_concepts(work)
        stored = found(await store.get(work, concept), "concept")
        ctx.require_unchanged(_term_view(stored).etag)
        await store.save_choice(work, concept, stated)
        await queue_grounding(work)
        await publish_groundings(work, [concept])
        action = "standard_term.chosen" if stated else "standard_term.forgotten"
        detail = f"{stated.term.name} ({stated.term.id})" if stated and stated.term else None
        work.audit(action, concept, stored.name, detail=detail)
        return _term_view(await store.get(work, concept))
