from uuid import UUID

from journey_extract.concept_edits.store import is_in_course
from journey_extract.concept_structure import store
from journey_extract.concept_structure.jobs import publish_groups, restructure
from journey_extract.concept_structure.prerequisites import cycle_closed_by
from journey_extract.concept_structure.schemas import ConceptGroup, ConceptStructure, Naming
from journey_extract.concepts import concept_store, publish
from journey_extract.concepts.link_store import lock_register
from journey_extract.concepts.listing_store import visible_concept
from journey_extract.deps import Deps
from journey_runtime import Problem, Work, not_found
from journey_runtime.http import STAFF, Context, Page, Paging, Routes
from journey_school.courses import require_course

routes = Routes("structure")


@routes.get("/v1/courses/{course}/concept-groups", STAFF)
async def list_groups(course: UUID, ctx: Context, window: Paging) -> Page[ConceptGroup]:
    await require_course(ctx, course)
    async with ctx.work() as work:
        return window.page(await store.groups_of_course(work, course, window))


@routes.put("/v1/courses/{course}/concept-groups/{group}/domain", STAFF, status=204)
async def set_domain(course: UUID, group: UUID, body: Naming, ctx: Context) -> None:
    """In place of the one that was proposed. A new name makes a new domain."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        await lock_register(work)
        former = [known.domain for known in await store.groups(work, course) if known.domain]
        if not await store.state_domain(work, course, group, body.name):
            raise not_found("group")
        await publish_groups(work, course, former)
        detail = f"In {body.name}"
        work.audit("group.placed", group, "A group of concepts", course=course, detail=detail)


@routes.put("/v1/courses/{course}/concepts/{concept}/group", STAFF, status=204)
async def set_group(course: UUID, concept: UUID, body: Naming, ctx: Context[Deps]) -> None:
    """Moves it within this course. A new name makes a new group."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        await lock_register(work)
        placed = (await visible_concept(work, ctx, concept)).canonical
        if not await is_in_course(work, course, placed):
            raise not_found("concept")
        await store.place(work, course, placed, body.name)
        await restructure(work, [course])
        await publish.audit(work, "concept.placed", placed, f"In {body.name}", course)


@routes.get("/v1/concepts/{concept}/structure", STAFF)
async def get_structure(concept: UUID, ctx: Context[Deps]) -> ConceptStructure:
    """Its groups, its prerequisites and the concepts that are related to it."""
    async with ctx.work() as work:
        shown = (await visible_concept(work, ctx, concept)).canonical
        return await store.structure_of(work, shown, ctx.caller.visible_courses)


@routes.put("/v1/concepts/{concept}/prerequisites/{prerequisite}", STAFF, status=204)
async def add_prerequisite(concept: UUID, prerequisite: UUID, ctx: Context[Deps]) -> None:
    """It overrules those that were only implied, and is refused if people's would make a cycle."""
    async with ctx.work() as work:
        await _state_prerequisite(work, ctx, prerequisite, concept, holds=True)


@routes.delete("/v1/concepts/{concept}/prerequisites/{prerequisite}", STAFF, status=204)
async def remove_prerequisite(concept: UUID, prerequisite: UUID, ctx: Context[Deps]) -> None:
    """No later reading brings it back."""
    async with ctx.work() as work:
        await _state_prerequisite(work, ctx, prerequisite, concept, holds=False)


async def _state_prerequisite(
    work: Work[Deps], ctx: Context[Deps], start: UUID, concept: UUID, holds: bool
) -> None:
    await lock_register(work)
    start, concept = [(await visible_concept(work, ctx, key)).canonical for key in (start, concept)]
    if holds and (cycle := cycle_closed_by(start, concept, await store.stated_prerequisites(work))):
        names = await concept_store.names_of(work, cycle)
        path = " → ".join(names[key] for key in (*cycle, concept))
        raise Problem(409, "prerequisite-cycle", f"That would make a cycle: {path}.")
    await store.save_ruling(work, start, concept, holds)
    await restructure(work, (), touched=[concept])
    action = "prerequisite.added" if holds else "prerequisite.removed"
    await publish.audit(work, action, concept, (await concept_store.names_of(work, [start]))[start])
