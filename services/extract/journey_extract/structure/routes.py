from uuid import UUID

from journey_contracts.base import Model, Name
from journey_contracts.common_events import ActionAudited
from journey_extract.concepts import concept_store
from journey_extract.concepts.listing import visible_concept
from journey_extract.concepts.store import lock_register
from journey_extract.editing.store import is_in_course
from journey_extract.structure import listing, store
from journey_extract.structure.listing import ConceptGroup, ConceptStructure
from journey_extract.structure.prerequisites import cycle_closed_by
from journey_extract.structure.steps import restate_groups, restructure
from journey_runtime import Problem, Work, not_found
from journey_runtime.http import STAFF, Context, Page, Paging, Routes
from journey_school.courses import require_course

routes = Routes("structure")


class Naming(Model):
    name: Name


@routes.get("/v1/courses/{course}/concept-groups", STAFF)
async def list_groups(course: UUID, ctx: Context, window: Paging) -> Page[ConceptGroup]:
    await require_course(ctx, course)
    async with ctx.work() as work:
        return window.page(await listing.groups_of_course(work, course, window))


@routes.put("/v1/courses/{course}/concept-groups/{group}/domain", STAFF, status=204)
async def set_domain(course: UUID, group: UUID, body: Naming, ctx: Context) -> None:
    """In place of the one that was proposed. A new name makes a new domain."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        await lock_register(work)
        former = [each.domain for each in await store.groups(work, course) if each.domain]
        if not await store.state_domain(work, course, group, body.name):
            raise not_found("group")
        await restate_groups(work, course, former)
        work.publish(
            ActionAudited(
                action="group.placed",
                target=group,
                target_name="A group of concepts",
                course=course,
                detail=f"In {body.name}",
            )
        )


@routes.put("/v1/courses/{course}/concepts/{concept}/group", STAFF, status=204)
async def set_group(course: UUID, concept: UUID, body: Naming, ctx: Context) -> None:
    """Moves it within this course. A new name makes a new group."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        await lock_register(work)
        placed = (await visible_concept(work, ctx, concept)).canonical
        if not await is_in_course(work, course, placed):
            raise not_found("concept")
        await store.place(work, course, placed, body.name)
        await restructure(work, [course])
        name = (await concept_store.concepts(work, [placed]))[placed].name
        work.publish(
            ActionAudited(
                action="concept.placed",
                target=placed,
                target_name=name,
                course=course,
                detail=f"In {body.name}",
            )
        )


@routes.get("/v1/concepts/{concept}/structure", STAFF)
async def get_structure(concept: UUID, ctx: Context) -> ConceptStructure:
    """Its groups, its prerequisites and the concepts that are related to it."""
    async with ctx.work() as work:
        shown = (await visible_concept(work, ctx, concept)).canonical
        return await listing.structure_of(work, shown, ctx.caller.visible_courses)


@routes.put("/v1/concepts/{concept}/prerequisites/{prerequisite}", STAFF, status=204)
async def add_prerequisite(concept: UUID, prerequisite: UUID, ctx: Context) -> None:
    """It overrules those that were only implied, and is refused if people's would make a cycle."""
    async with ctx.work() as work:
        await _rule(work, ctx, prerequisite, concept, holds=True)


@routes.delete("/v1/concepts/{concept}/prerequisites/{prerequisite}", STAFF, status=204)
async def remove_prerequisite(concept: UUID, prerequisite: UUID, ctx: Context) -> None:
    """No later reading brings it back."""
    async with ctx.work() as work:
        await _rule(work, ctx, prerequisite, concept, holds=False)


async def _rule(work: Work, ctx: Context, start: UUID, concept: UUID, holds: bool) -> None:
    await lock_register(work)
    start, concept = [(await visible_concept(work, ctx, e)).canonical for e in (start, concept)]
    if holds and (cycle := cycle_closed_by(start, concept, await store.stated_prerequisites(work))):
        known = await concept_store.concepts(work, cycle)
        path = " → ".join(known[each].name for each in (*cycle, concept))
        raise Problem(409, "prerequisite-cycle", f"That would make a cycle: {path}.")
    await store.rule(work, start, concept, holds)
    await restructure(work, (), touched=[concept])
    action = "prerequisite.added" if holds else "prerequisite.removed"
    known = await concept_store.concepts(work, [start, concept])
    work.publish(
        ActionAudited(
            action=action, target=concept, target_name=known[concept].name, detail=known[start].name
        )
    )
