import asyncio
from typing import Annotated, Self
from uuid import UUID

from pydantic import Field, model_validator

from journey_contracts.base import Model, Name, Note
from journey_contracts.common_events import ActionAudited
from journey_contracts.concepts import ConceptType
from journey_contracts.usmle import Axis, UsmleTag, system_of
from journey_extract.concepts import concept_store, register
from journey_extract.concepts import store as links
from journey_extract.concepts.concept import Concept, Stated
from journey_extract.concepts.keys import term_of
from journey_extract.concepts.listing import ConceptDetails, details, visible_concept
from journey_extract.editing import edits, store
from journey_extract.editing.edits import NewPassage
from journey_extract.features import Change
from journey_extract.following import follow
from journey_extract.reading.proposal import Named, RelationType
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


class NewConcept(Model):
    name: Name
    type: ConceptType | None = None
    definition: Note | None = None


class ConceptEdit(Model):
    """What is left out stays as it is."""

    name: Name | None = None
    type: ConceptType | None = None
    definition: Note | None = None
    tags: dict[Axis, str] | None = None
    """A USMLE code for each axis, such as {"system": "CV", "topic": "CV.HF"}. They replace all."""

    @property
    def stated(self) -> Stated:
        tags = self.tags and [UsmleTag(axis=a, code=c, confidence=1) for a, c in self.tags.items()]
        return Stated(**dict(self) | {"tags": None if self.tags is None else tuple(tags or ())})

    @model_validator(mode="after")
    def _says_something_that_fits(self) -> Self:
        if not self.stated.given:
            raise ValueError("give a name, a type, a definition or tags")
        tags = self.tags or {}
        if Axis.TOPIC in tags and system_of(tags[Axis.TOPIC]) != tags.get(Axis.SYSTEM):
            raise ValueError("the topic belongs to another USMLE system")
        return self


class Merge(Model):
    into: UUID


class Split(Model):
    name: Name
    chunks: Annotated[list[UUID], Field(min_length=1, max_length=500)]
    """The passages that teach the other concept."""


@routes.post("/v1/courses/{course}/concepts", STAFF, status=201)
async def add_concept(course: UUID, body: NewConcept, ctx: IdempotentContext) -> ConceptDetails:
    """One that the reader missed. Then give it passages, or let later uploads find it."""
    await require_course(ctx, course)
    named = await _named(ctx, body.name, body.type)

    async def create(work: Work) -> ConceptDetails:
        await links.lock_register(work)
        concept = await edits.add(work, course, named, Stated(**dict(body)))
        await _record(work, "added", concept, Change(), course=course)
        return await details(work, concept, ctx.caller.visible_courses)

    return await ctx.idempotent(body, create)


@routes.delete("/v1/courses/{course}/concepts/{concept}", STAFF, status=204)
async def remove_added_concept(course: UUID, concept: UUID, ctx: Context) -> None:
    """Undoes adding it. Links that passages have to it are rejected in the review queue."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        await links.lock_register(work)
        if not await store.remove_from_course(work, course, concept):
            raise not_found("added concept")
        change = await register.relink(work, [concept])
        await _record(work, "removed", concept, change, course=course)


@routes.route("PATCH", "/v1/concepts/{concept}", STAFF)
async def edit_concept(concept: UUID, body: ConceptEdit, ctx: ConditionalContext) -> ConceptDetails:
    """For the whole school. No later reading overwrites it."""
    term = (await _named(ctx, body.name)).term if body.name else None
    async with ctx.work() as work:
        held = await _held(work, ctx, concept)
        ctx.require_unchanged((await details(work, concept, ctx.caller.visible_courses)).etag)
        change = await edits.restate(work, held, body.stated, term)
        await _record(work, "edited", concept, change, ", ".join(body.stated.given))
        return await details(work, concept, ctx.caller.visible_courses)


@routes.post("/v1/concepts/{concept}/merge", STAFF)
async def merge_concept(concept: UUID, body: Merge, ctx: Context) -> ConceptDetails:
    """Gives the concept that now stands for both. Links and items follow, and nothing is lost."""
    async with ctx.work() as work:
        joining, into = await _held(work, ctx, concept), await _held(work, ctx, body.into)
        change = await edits.merge(work, joining, into)
        await _record(work, "merged", concept, change, f"Into {into.name}")
        return await details(work, into.canonical, ctx.caller.visible_courses)


@routes.delete("/v1/concepts/{concept}/merge", STAFF)
async def undo_merge(concept: UUID, ctx: Context) -> ConceptDetails:
    """Whoever merged it. Software will not join the two again."""
    async with ctx.work() as work:
        change = await edits.undo_merge(work, await _held(work, ctx, concept))
        await _record(work, "unmerged", concept, change)
        return await details(work, concept, ctx.caller.visible_courses)


@routes.post("/v1/concepts/{concept}/splits", STAFF, status=201)
async def split_concept(concept: UUID, body: Split, ctx: IdempotentContext) -> ConceptDetails:
    """Moves passages, with their items, to another concept. Confirmations pass into your name."""
    named = await _named(ctx, body.name)

    async def create(work: Work) -> ConceptDetails:
        whole = await _held(work, ctx, concept)
        like_whole = named.model_copy(update={"type": whole.type})
        courses = ctx.caller.visible_courses
        part, change = await edits.split(work, whole, like_whole, body.chunks, courses)
        await _record(work, "split", part, change, f"From {whole.name}")
        return await details(work, part, ctx.caller.visible_courses)

    return await ctx.idempotent(body, create)


@routes.post("/v1/concepts/{concept}/passages", STAFF, status=201)
async def add_passage(concept: UUID, body: NewPassage, ctx: IdempotentContext) -> ConceptDetails:
    """Says that a passage teaches the concept. The link is then confirmed in the review queue."""

    async def create(work: Work) -> ConceptDetails:
        held = await _held(work, ctx, concept)
        change = await edits.add_passage(work, held, body, ctx.caller.visible_courses)
        await _record(work, "linked", concept, change, body.quote)
        return await details(work, concept, ctx.caller.visible_courses)

    return await ctx.idempotent(body, create)


@routes.delete("/v1/concepts/{concept}/relations/{type}/{end}", STAFF, status=204)
async def strike_relation(concept: UUID, type: RelationType, end: UUID, ctx: Context) -> None:
    """Overrules what the passages of your courses were read as stating. It does not come back."""
    async with ctx.work() as work:
        start = (await _held(work, ctx, concept)).canonical
        chunks = await links.chunks_naming(work, await concept_store.families(work, [start]))
        struck = [
            each
            for each in await links.relations_of_chunks(work, chunks)
            if (each.start_concept, each.type, each.end_concept) == (start, type, end)
            and ctx.caller.may_see(each.course)
        ]
        if not struck:
            raise not_found("relation")
        await store.strike(work, struck)
        await register.restate_chunks(work, {each.chunk for each in struck})
        await register.restate_concepts(work, [start, end])
        other = (await concept_store.concepts(work, [end]))[end]
        await _record(work, "relation-struck", start, Change(), f"{type.lower()} {other.name}")


async def _named(ctx: RequestContext, name: str, type: ConceptType | None = None) -> Named:
    vocabulary = ctx.deps.vocabulary
    code = await asyncio.to_thread(term_of, name, vocabulary)
    term = vocabulary.term(code) if code else None
    return Named(name=name, term=code, type=type or (term.type if term else ConceptType.OTHER))


async def _held(work: Work, ctx: RequestContext, concept: UUID) -> Concept:
    await links.lock_register(work)
    return await visible_concept(work, ctx, concept)


async def _record(
    work: Work,
    action: str,
    concept: UUID,
    change: Change,
    detail: str | None = None,
    course: UUID | None = None,
) -> None:
    if change.concepts:
        await follow(work, change)
    name = (await concept_store.concepts(work, [concept]))[concept].name
    work.publish(
        ActionAudited(
            action=f"concept.{action}",
            target=concept,
            target_name=name,
            course=course,
            detail=detail,
        )
    )
