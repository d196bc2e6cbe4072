from typing import Annotated
from uuid import UUID

from fastapi import Query
from pydantic import TypeAdapter, computed_field

from journey_contracts.base import Model, Name, Note
from journey_contracts.common_events import ActionAudited
from journey_contracts.concepts import ConceptType
from journey_contracts.standard_terms import ConceptBrief, GroundingStatus, Relation
from journey_lod_enricher.brief import brief_of
from journey_lod_enricher.concepts import store
from journey_lod_enricher.concepts.concept import Concept, Stated
from journey_lod_enricher.concepts.restating import restate
from journey_lod_enricher.lookup.grounding import Grounding, ground
from journey_lod_enricher.sources.installed import installed_terminology
from journey_runtime import Problem, Work, found
from journey_runtime.http import (
    ADMIN,
    STAFF,
    ConditionalContext,
    ConditionalRequestContext,
    Context,
    Routes,
    etag_of,
)
from journey_runtime.http.rules import services
from journey_runtime.jobs.status import job_status
from journey_school.concepts import require_concept

routes = Routes("standard terms")
_RELATIONS = TypeAdapter(list[Relation])


class ConceptTerm(Grounding):
    stated_by: UUID | None = None
    up_to_date: bool
    """False while it waits to be looked up again, as it does during an outage."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.term and self.term.id, self.stated_by)


class ChosenTerm(Model):
    term: Name | None
    """A term's id, such as MESH:D009203. Null says that no term fits."""


class GroundingProgress(Model):
    concepts: dict[GroundingStatus, int]
    """Those that are confirmed or sure, and those that have not been looked at yet."""
    problem: str | None
    umls: bool
    loaded: list[str]


@routes.get("/v1/concepts/{concept}/term", STAFF)
async def get_term(concept: UUID, ctx: Context) -> ConceptTerm:
    await require_concept(ctx, concept)
    async with ctx.work() as work:
        return _shown(await _held(work, concept))


@routes.put("/v1/concepts/{concept}/term", STAFF)
async def choose_term(concept: UUID, body: ChosenTerm, ctx: ConditionalContext) -> ConceptTerm:
    """It outlives every later look-up."""
    await require_concept(ctx, concept)
    term = None
    if body.term is not None:
        with installed_terminology(ctx.runtime) as terminology:
            if (record := await terminology.by_code(body.term)) is None:
                raise Problem(422, "unknown-term", "No vocabulary has that term. Choose another.")
            term = await terminology.describe(record, remotely=False)
    return await _state(ctx, concept, Stated(term=term, by=UUID(ctx.caller.sub)))


@routes.delete("/v1/concepts/{concept}/term", STAFF)
async def forget_chosen_term(concept: UUID, ctx: ConditionalContext) -> ConceptTerm:
    """Goes back to what the look-up finds."""
    await require_concept(ctx, concept)
    return await _state(ctx, concept, None)


@routes.get("/internal/concepts/{concept}/brief", services("generation"))
@routes.get("/v1/concepts/{concept}/brief", STAFF)
async def get_brief(concept: UUID, ctx: Context) -> ConceptBrief:
    """About 200 tokens from its definition, its parents and its Hetionet relations."""
    evidence = await require_concept(ctx, concept)
    async with ctx.work() as work:
        held = found(await _held(work, concept), "concept")
        query = "SELECT relations FROM relations WHERE concept = $1"
        relations = _RELATIONS.validate_python(await work.db.fetchval(query, concept) or [])
    term = held.standing.term if held.standing else None
    return ConceptBrief(
        concept=concept, text=brief_of(held.name, evidence.definition, term, relations)
    )


@routes.get("/v1/lookups", STAFF)
async def look_term_up(
    ctx: Context,
    term: Name,
    type: ConceptType = ConceptType.OTHER,
    context: Annotated[Note | None, Query(description="It decides between meanings.")] = None,
) -> Grounding:
    with installed_terminology(ctx.runtime) as terminology:
        return await ground(terminology, term, type, context or "")


@routes.get("/v1/groundings", ADMIN)
async def get_grounding_progress(ctx: Context) -> GroundingProgress:
    query = """
        SELECT CASE WHEN changes <> looked_up THEN 'waiting'
                    WHEN stated ->> 'term' IS NOT NULL THEN 'verified'
                    WHEN stated IS NOT NULL THEN 'unmappable'
                    ELSE grounding ->> 'status' END AS status, count(*)
        FROM concepts WHERE stands GROUP BY status
    """
    async with ctx.work() as work:
        counts = {row["status"]: row["count"] for row in await work.db.fetch(query)}
        _, problem = await job_status(work, store.GroundConcepts)
    with installed_terminology(ctx.runtime) as terminology:
        loaded = [file.name for file in terminology.loaded]
    return GroundingProgress(
        concepts={status: counts.get(status, 0) for status in GroundingStatus},
        problem=problem if counts.get("waiting") else None,
        umls=ctx.deps.settings.umls_api_key is not None,
        loaded=loaded,
    )


async def _held(work: Work, concept: UUID) -> Concept | None:
    return next(iter(await store.concepts(work, [concept])), None)


def _shown(concept: Concept | None) -> ConceptTerm:
    is_current = concept is not None and concept.changes == concept.looked_up
    if concept and (standing := concept.standing):
        by = concept.stated.by if concept.stated else None
        return ConceptTerm(**dict(standing), stated_by=by, up_to_date=is_current)
    reason = "It is looked up once it is confirmed." if is_current else "It waits to be looked up."
    return ConceptTerm(status=GroundingStatus.WAITING, reason=reason, up_to_date=is_current)


async def _state(
    ctx: ConditionalRequestContext, concept: UUID, stated: Stated | None
) -> ConceptTerm:
    async with ctx.work() as work:
        await store.lock_concepts(work)
        held = found(await _held(work, concept), "concept")
        ctx.require_unchanged(_shown(held).etag)
        await work.db.execute("UPDATE concepts SET stated = $2 WHERE id = $1", concept, stated)
        await store.make_due(work, "id = $1", concept)
        await restate(work, [concept])
        action = "standard_term.chosen" if stated else "standard_term.forgotten"
        detail = f"{stated.term.name} ({stated.term.id})" if stated and stated.term else None
        work.publish(
            ActionAudited(action=action, target=concept, target_name=held.name, detail=detail)
        )
        return _shown(await _held(work, concept))
