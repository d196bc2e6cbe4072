"""Mastery, for a student and for those who look after them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from statistics import fmean
from typing import Literal
from uuid import UUID

from more_itertools import flatten

from journey_contracts.courses import NamedConcept
from journey_contracts.released_passages import ReleasedPassage
from journey_contracts.roles import Role
from journey_contracts.usmle import OUTLINE, Axis
from journey_mastery.access import courses_of, require_cohort
from journey_mastery.attempts.scoring import in_courses
from journey_mastery.attempts.store import released_attempts
from journey_mastery.deps import Deps
from journey_mastery.estimates import schemas, store
from journey_mastery.estimates.cohort import cohort_spread
from journey_mastery.estimates.estimate import MasteryEstimate, assessed_in
from journey_mastery.estimates.rollups import (
    bloom_rollups,
    mean_rollup,
    objective_rollups,
    system_rollups,
)
from journey_mastery.estimates.root_causes import root_causes
from journey_mastery.knowledge_tracing.store import tracer_for
from journey_mastery.read_models.store import concepts_tested, enrolled, find_student
from journey_runtime import found
from journey_runtime.http import MEMBER, MENTOR, Context, Page, Paging, RequestContext, Routes
from journey_school.courses import find_course
from journey_school.outlines import outline_of
from journey_school.released_passages import find_released

routes = Routes("mastery")

_MOST_CAUSES = 20
_MOST_PATHS = 20
_MOST_PASSAGES = 3
_MOST_PASSAGES_CONSIDERED = 200
_WHOLE_COURSE = ""


def _concept_mastery(estimate: MasteryEstimate, name: str) -> schemas.ConceptMastery:
    return schemas.ConceptMastery(
        **estimate._asdict(),
        id=estimate.concept,
        name=name,
        trend=estimate.trend,
        standing="weak" if estimate.is_weak else "mastered" if estimate.is_mastered else "learning",
    )


@routes.get("/v1/students/{student}/mastery", MEMBER)
async def list_mastery(
    student: UUID,
    ctx: Context,
    window: Paging,
    course: UUID | None = None,
    concept: UUID | None = None,
) -> Page[schemas.ConceptMastery]:
    """Weakest first. An exam counts once its scores are released."""
    async with ctx.work() as work:
        courses = await courses_of(work, ctx, student, course)
        named = await store.weakest_first(work, student, concept, courses, window)
    return window.page([_concept_mastery(estimate, name) for estimate, name in named])


@routes.get("/v1/students/{student}/rollups", MEMBER)
async def list_rollups(
    student: UUID,
    by: Literal["course", "objective", "system", "bloom"],
    ctx: Context[Deps],
    course: UUID | None = None,
) -> list[schemas.Rollup]:
    """Courses and objectives are those of the student's courses in any term, unless one is named.

    Nothing has a figure until the student has answered a question on it.
    """
    async with ctx.work() as work:
        courses = await courses_of(work, ctx, student, course)
        if by in ("bloom", "objective"):
            attempts = in_courses(await released_attempts(work, [student]), courses)
            tracer = await tracer_for(work, attempts)
        if by == "bloom":
            return bloom_rollups(attempts)
        estimates = await store.estimates_of(work, student)
        taken = courses or found(await find_student(work, student), "student").courses_taken
        scopes = [courses] if by == "system" else [[key] for key in taken]
        tested = [await concepts_tested(work, scope) for scope in scopes]
    if by == "system":
        systems = await ctx.deps.concepts(ctx.institution).systems(tested[0])
        return system_rollups(systems, assessed_in(courses, estimates))
    rollups = []
    for key, concepts in zip(taken, tested, strict=True):
        found(await find_course(ctx, key), "course")
        outline = await outline_of(ctx, key)
        if by == "objective":
            rollups += objective_rollups(outline.objectives, attempts, tracer)
            continue
        assessed = assessed_in([key], estimates)
        all_concepts = {*concepts, *(concept.id for concept in outline.concepts), *assessed}
        rollups.append(mean_rollup(key, outline.course.title, all_concepts, assessed))
    return rollups


@routes.get("/v1/students/{student}/root-causes", MEMBER)
async def list_root_causes(
    student: UUID, ctx: Context[Deps], course: UUID | None = None, concept: UUID | None = None
) -> list[schemas.RootCause]:
    """The earliest weak concepts behind one concept, or behind all weak ones. At most 20."""
    async with ctx.work() as work:
        courses = await courses_of(work, ctx, student, course)
        tested = await concepts_tested(work, courses)
        # A cause may lie in another course, for whoever may see the student there.
        visible = await courses_of(work, ctx, student)
        names = await concepts_tested(work, visible)
        stored = await store.estimates_of(work, student)
        remedy_courses = visible or found(await find_student(work, student), "student").courses
    estimates = {key: estimate for key, estimate in stored.items() if key in names}
    weak = [key for key, estimate in assessed_in(courses, estimates).items() if estimate.is_weak]
    starts = [key for key in ([concept] if concept else weak) if key in tested]
    graph = ctx.deps.concepts(ctx.institution)
    causes = await root_causes(graph, estimates, starts)
    roots = list(causes.paths)[:_MOST_CAUSES]
    names = causes.names | names
    passages = await _released_passages(ctx, remedy_courses, await graph.passages(roots))
    async with ctx.work() as work:
        practice = await store.practice_offers(work, roots, remedy_courses)
    return [
        schemas.RootCause(
            concept=_concept_mastery(estimates[root], names[root]),
            holds_back=[
                [NamedConcept(id=step, name=names[step]) for step in path]
                for path in causes.paths[root][:_MOST_PATHS]
                if len(path) > 1
            ],
            passages=passages.get(root, [])[:_MOST_PASSAGES],
            practice=practice[root],
        )
        for root in roots
    ]


async def _released_passages(
    ctx: RequestContext, courses: Sequence[UUID], chunks_by_concept: Mapping[UUID, Sequence[UUID]]
) -> dict[UUID, list[ReleasedPassage]]:
    wanted = flatten(chunks[:_MOST_PASSAGES_CONSIDERED] for chunks in chunks_by_concept.values())
    released = await find_released(ctx, courses, list(wanted))
    passages = {passage.chunk: passage for passage in released.passages}
    return {
        concept: [passages[chunk] for chunk in chunks if chunk in passages]
        for concept, chunks in chunks_by_concept.items()
    }


@routes.get("/v1/courses/{course}/cohort", MENTOR)
async def get_cohort(
    course: UUID, ctx: Context[Deps], student: UUID | None = None, offering: UUID | None = None
) -> list[schemas.Spread]:
    """The whole course, and then each USMLE system.

    `student` adds that student's place, and `offering` keeps to the students of one term.
    """
    await require_cohort(ctx, course)
    async with ctx.work() as work:
        if student:
            await courses_of(work, ctx, student, course)
        concepts = await concepts_tested(work, [course])
    systems = await ctx.deps.concepts(ctx.institution).systems(concepts)
    groups = {key: (_WHOLE_COURSE, *sorted(systems.get(key, ()))) for key in (course, *concepts)}
    async with ctx.work() as work:
        students = await enrolled(work, course, offering)
        means = await store.mean_mastery(work, course, students, groups)
    return [
        cohort_spread(code, title, means.get(code, {}), student)
        for code, title in {_WHOLE_COURSE: "The whole course", **OUTLINE[Axis.SYSTEM]}.items()
        if code in means or code == _WHOLE_COURSE
    ]


@routes.get("/v1/courses/{course}/cohort/students", MENTOR)
async def list_cohort_students(course: UUID, ctx: Context) -> list[schemas.CohortStudent]:
    """Those who have attempted something, weakest first. An advisor gets only their advisees."""
    await require_cohort(ctx, course)
    advisor = UUID(ctx.caller.sub) if ctx.caller.role is Role.ADVISOR else None
    async with ctx.work() as work:
        return await store.cohort_students(work, course, advisor)


@routes.get("/v1/students/{student}/progress", MEMBER)
async def list_progress(
    student: UUID, ctx: Context, course: UUID | None = None
) -> list[schemas.WeekOfAnswers]:
    """Each week that has an answer, oldest first. An exam counts once its scores are released."""
    async with ctx.work() as work:
        courses = await courses_of(work, ctx, student, course)
        attempts = await released_attempts(work, [student])
    weeks = defaultdict(list)
    for attempt in in_courses(attempts, courses):
        day = attempt.at.astimezone(ctx.caller.zone).date()
        weeks[day - timedelta(days=day.weekday())].append(attempt.score)
    return [
        schemas.WeekOfAnswers(monday=monday, answers=len(scores), share_right=fmean(scores))
        for monday, scores in weeks.items()
    ]
