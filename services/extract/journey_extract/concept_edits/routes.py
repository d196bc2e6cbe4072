import asyncio
from uuid import UUID

from journey_contracts.concepts import ConceptType
from journey_extract.concept_edits import edits, store
from journey_extract.concept_edits.schemas import ConceptEdit, Merge, NewConcept, NewPassage, Split
from journey_extract.concepts import concept_store, link_store, publish
from journey_extract.concepts.concept import Concept, Stated
from journey_extract.concepts.listing_store import details, visible_concept
from journey_extract.concepts.schemas import ConceptDetails
from journey_extract.deps import Deps
from journey_extract.document_hooks import ConceptChange
from journey_extract.reading.proposal import ConceptName, RelationType
from journey_extract.registered_hooks import follow
from journey_runtime import Work, not_found
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    Context,
    IdempotentContext,
    RequestContext,
    Routes,
)
from journey_school.courses import require_course

routes = Routes("concepts")


@routes.post("/v1/courses/{course}/concepts", STAFF, status=201)
async def add_concept(
    course: UUID, body: NewConcept, ctx: IdempotentContext[Deps]
) -> ConceptDetails:
    """One that the reader missed. Then give it passages, or let later uploads find it."""
    await require_course(ctx, course)
    named = await _named(ctx, body.name, body.type)

    async def create(work: Work[Deps]) -> ConceptDetails:
        await link_store.lock_register(work)
        concept = await edits.add(work, course, named, Stated(**dict(body)))
        await _record(work, "added", concept, ConceptChange(), course=course)
        return await details(work, concept, ctx.caller.visible_courses)

    return await ctx.idempotent(body, create)


@routes.delete("/v1/courses/{course}/concepts/{concept}", STAFF, status=204)
async def remove_added_concept(course: UUID, concept: UUID, ctx: Context[Deps]) -> None:
    """Undoes adding it. Links that passages have to it are rejected in the review queue."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        await link_store.lock_register(work)
        if not await store.remove_from_course(work, course, concept):
            raise not_found("added concept")
        change = await publish.relink(work, [concept])
        await _record(work, "removed", concept, change, course=course)


@routes.route("PATCH", "/v1/concepts/{concept}", STAFF)
async def edit_concept(
    concept: UUID, body: ConceptEdit, ctx: ConditionalContext[Deps]
) -> ConceptDetails:
    """For the whole school. No later reading overwrites it."""
    term = (await _named(ctx, body.name)).term if body.name else None
    async with ctx.work() as work:
        stored = await _locked_concept(work, ctx, concept)
        ctx.require_unchanged((await details(work, concept, ctx.caller.visible_courses)).etag)
        change = await edits.edit(work, stored, body.stated, term)
        await _record(work, "edited", concept, change, ", ".join(body.stated.given))
        return await details(work, concept, ctx.caller.visible_courses)


@routes.post("/v1/concepts/{concept}/merge", STAFF)
async def merge_concept(concept: UUID, body: Merge, ctx: Context[Deps]) -> ConceptDetails:
    """Gives the concept that now stands for both. Links and items follow, and nothing is lost."""
    async with ctx.work() as work:
        joining = await _locked_concept(work, ctx, concept)
        into = await _locked_concept(work, ctx, body.into)
        change = await edits.merge(work, joining, into)
        await _record(work, "merged", concept, change, f"Into {into.name}")
        return await details(work, into.canonical, ctx.caller.visible_courses)


@routes.delete("/v1/concepts/{concept}/merge", STAFF)
async def undo_merge(concept: UUID, ctx: Context[Deps]) -> ConceptDetails:
    """Whoever merged it. Software will not join the two again."""
    async with ctx.work() as work:
        change = await edits.undo_merge(work, await _locked_concept(work, ctx, concept))
        await _record(work, "unmerged", concept, change)
        return await details(work, concept, ctx.caller.visible_courses)


@routes.post("/v1/concepts/{concept}/splits", STAFF, status=201)
async def split_concept(concept: UUID, body: Split, ctx: IdempotentContext[Deps]) -> ConceptDetails:
    """Moves passages, with their items, to another concept. Confirmations pass into your name."""
    named = await _named(ctx, body.name)

    async def create(work: Work[Deps]) -> ConceptDetails:
        original = await _locked_concept(work, ctx, concept)
        like_original = named.model_copy(update={"type": original.type})
        courses = ctx.caller.visible_courses
        part, change = await edits.split(work, original, like_original, body.chunks, courses)
        await _record(work, "split", part, change, f"From {original.name}")
        return await details(work, part, ctx.caller.visible_courses)

    return await ctx.idempotent(body, create)


@routes.post("/v1/concepts/{concept}/passages", STAFF, status=201)
async def add_passage(
    concept: UUID, body: NewPassage, ctx: IdempotentContext[Deps]
) -> ConceptDetails:
    """Says that a passage teaches the concept. The link is then confirmed in the review queue."""

    async def create(work: Work[Deps]) -> ConceptDetails:
        stored = await _locked_concept(work, ctx, concept)
        change = await edits.add_passage(work, stored, body, ctx.caller.visible_courses)
        await _record(work, "linked", concept, change, body.quote)
        return await details(work, concept, ctx.caller.visible_courses)

    return await ctx.idempotent(body, create)


@routes.delete("/v1/concepts/{concept}/relations/{type}/{end}", STAFF, status=204)
async def strike_relation(concept: UUID, type: RelationType, end: UUID, ctx: Context[Deps]) -> None:
    """Overrules what the passages of your courses were read as stating. It does not come back."""
    async with ctx.work() as work:
        start = (await _locked_concept(work, ctx, concept)).canonical
        chunks = await link_store.chunks_naming(work, await concept_store.families(work, [start]))
        struck = [
            relation
            for relation in await link_store.relations_of_chunks(work, chunks)
            if (relation.start_concept, relation.type, relation.end_concept) == (start, type, end)
            and ctx.caller.may_see(relation.course)
        ]
        if not struck:
            raise not_found("relation")
        await store.strike(work, struck)
        await publish.publish_chunks(work, {relation.chunk for relation in struck})
        await publish.publish_concepts(work, [start, end])
        end_name = (await concept_store.names_of(work, [end]))[end]
        await _record(work, "relation-struck", start, ConceptChange(), f"{type.lower()} {end_name}")


async def _named(
    ctx: RequestContext[Deps], name: str, type: ConceptType | None = None
) -> ConceptName:
    return await asyncio.to_thread(edits.identified, name, ctx.deps.vocabulary, type)


async def _locked_concept(work: Work, ctx: RequestContext, concept: UUID) -> Concept:
    await link_store.lock_register(work)
    return await visible_concept(work, ctx, concept)


async def _record(
    work: Work[Deps],
    action: str,
    concept: UUID,
    change: ConceptChange,
    detail: str | None = None,
    course: UUID | None = None,
) -> None:
    if change.concepts:
        await follow(work, change)
    await publish.audit(work, f"concept.{action}", concept, detail, course)
