"""A course's ILOs, objectives and concepts, from a service's read models. Hold no work.

The service lists CourseChanged and OutlineChanged among them, and for `outline_of` and
`taught_concepts` also CourseConceptChanged. What a person has just changed is included. While
Kafka is down, the copies serve as they are, unless `required` is set.
"""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.base import Event
from journey_contracts.courses import (
    Course,
    CourseChanged,
    CourseOutline,
    Ilo,
    NamedConcept,
    Objective,
)
from journey_contracts.outlines import (
    AliasedConcept,
    CourseConceptChanged,
    OutlineChanged,
    UnapprovedObjective,
)
from journey_runtime import ServiceContext, Unavailable, Work, not_found
from journey_runtime.read_models import latest, latest_of_all, latest_with_prefix

_OUTLINE_EVENTS = CourseChanged, OutlineChanged


class OfferingOutline(NamedTuple):
    course: Course
    offering: UUID
    is_current: bool
    ilos: tuple[Ilo, ...]
    objectives: tuple[Objective, ...]
    """The approved ones, with all the concepts that address them, confirmed or not."""
    unapproved: tuple[UnapprovedObjective, ...]


async def current_outline(
    ctx: ServiceContext, course: UUID, *, expecting: Collection[UUID] = (), required: bool = False
) -> OfferingOutline:
    """It waits longer for the objectives that are expected. Check the course's id first."""
    return await _current_outline(ctx, course, _OUTLINE_EVENTS, expecting, required)


async def outline_of(
    ctx: ServiceContext, course: UUID, *, expecting: Collection[UUID] = (), required: bool = False
) -> CourseOutline:
    """Like `current_outline`, with the confirmed concepts and no others."""
    events = *_OUTLINE_EVENTS, CourseConceptChanged
    outline = await _current_outline(ctx, course, events, expecting, required)
    concepts = sorted(await _course_concepts(ctx, course), key=_teaching_order)
    names = {concept.concept: concept.name for concept in concepts if concept.is_confirmed}
    return CourseOutline(
        course=outline.course,
        objectives=tuple(_narrowed(objective, names) for objective in outline.objectives),
        concepts=tuple(NamedConcept(id=concept, name=name) for concept, name in names.items()),
    )


async def taught_concepts(ctx: ServiceContext, course: UUID) -> list[AliasedConcept]:
    """Confirmed or not. A syllabus names concepts, and teaches none."""
    await ctx.catch_up(CourseConceptChanged, required=False)
    return [
        AliasedConcept(id=concept.concept, name=concept.name, aliases=concept.aliases)
        for concept in await _course_concepts(ctx, course)
        if concept.is_taught
    ]


async def offering_outlines(
    ctx: ServiceContext, courses: Collection[UUID] | None = None, *, required: bool = False
) -> list[OfferingOutline]:
    """Of every offering, past ones too, of those courses or else of all."""
    await ctx.catch_up(*_OUTLINE_EVENTS, required=required)
    async with ctx.work() as work:
        states = await latest_of_all(work, CourseChanged, courses)
        offerings = {offering.id: state for state in states for offering in state.offerings}
        return await _stored_outlines(work, offerings)


async def wordings(ctx: ServiceContext, courses: Collection[UUID] | None = None) -> dict[UUID, str]:
    """The full text of each ILO and objective. An objective's begins with its code."""
    texts: dict[UUID, str] = {}
    for outline in await offering_outlines(ctx, courses):
        texts |= {ilo.id: ilo.text for ilo in outline.ilos}
        for slos in (outline.objectives, outline.unapproved):
            texts |= {slo.id: f"{slo.code}: {slo.text}" if slo.code else slo.text for slo in slos}
    return texts


async def _current_outline(
    ctx: ServiceContext,
    course: UUID,
    events: Collection[type[Event]],
    expecting: Collection[UUID],
    required: bool,
) -> OfferingOutline:
    await ctx.catch_up(*events, required=required)
    async with ctx.work() as work:
        state = await latest(work, CourseChanged, course)
        outlines = await _stored_outlines(work, {state.current: state}) if state else []
    approved = {objective.id for outline in outlines for objective in outline.objectives}
    if not required and not (outlines and approved.issuperset(expecting)):
        return await _current_outline(ctx, course, events, expecting, required=True)
    if state and state.removed:
        raise not_found("course")
    if not outlines:
        # As after an upgrade, when a job starts before curriculum has sent its courses.
        raise Unavailable("the course's outline has not arrived yet")
    return outlines[0]


async def _stored_outlines(
    work: Work, offerings: dict[UUID, CourseChanged]
) -> list[OfferingOutline]:
    events = await latest_of_all(work, OutlineChanged, offerings)
    outlines = []
    for offering, batches in map_reduce(events, lambda event: event.offering).items():
        state = offerings[offering]
        outlines.append(
            OfferingOutline(
                course=Course(id=state.course, code=state.code, title=state.title),
                offering=offering,
                is_current=offering == state.current,
                ilos=tuple(ilo for batch in batches for ilo in batch.ilos),
                objectives=tuple(slo for batch in batches for slo in batch.objectives),
                unapproved=tuple(slo for batch in batches for slo in batch.unapproved),
            )
        )
    return outlines


async def _course_concepts(ctx: ServiceContext, course: UUID) -> list[CourseConceptChanged]:
    async with ctx.work() as work:
        return await latest_with_prefix(work, CourseConceptChanged, f"{course}/")


def _teaching_order(concept: CourseConceptChanged) -> tuple[bool, str, int, str]:
    return concept.is_only_in_syllabus, concept.first_title, concept.first_position, concept.name


def _narrowed(objective: Objective, confirmed: Collection[UUID]) -> Objective:
    concepts = tuple(concept for concept in objective.concepts if concept in confirmed)
    return objective.model_copy(update={"concepts": concepts})
