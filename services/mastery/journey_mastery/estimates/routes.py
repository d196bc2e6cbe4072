"""A student's mastery, for them and for those who look after them."""

from collections import defaultdict
from datetime import datetime
from typing import Literal
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.courses import CourseOutline, NamedConcept
from journey_contracts.practice import ReleasedPassage
from journey_contracts.usmle import OUTLINE, Axis
from journey_mastery.access import courses_of
from journey_mastery.attempts.scoring import released_attempts
from journey_mastery.read_models.items import concepts_tested
from journey_mastery.read_models.store import courses_taken
from journey_mastery.estimates import store
from journey_mastery.estimates.root_causes import root_causes
from journey_mastery.estimates.estimate import Estimate
from journey_mastery.estimates.rollups import Mastery, Rollup, bloom_rollups, objective_rollups, mean_rollup
from journey_mastery.concept_graph_store import Structure
from journey_runtime.http import MEMBER, Context, Page, Paging, RequestContext, Routes
from journey_runtime.postgres import WhereClause
from journey_school.released_passages import find_released

routes = Routes("mastery")

_MOST_CAUSES, _MOST_PATHS, _MOST_PASSAGES = 20, 20, 3


class ConceptMastery(Mastery):
    """`probability` is the chance of knowing a typical item on the concept, without guessing."""

    id: UUID
    name: str
    standing: Literal["weak", "learning", "mastered"]
    last_at: datetime


class PracticeOffer(Model):
    """Start it at POST /v1/courses/{course}/practice, with the concept."""

    course: UUID
    items: int


class RootCause(Model):
    concept: ConceptMastery
    holds_back: list[list[NamedConcept]]
    """Each path leads from it to a weak concept."""
    passages: list[ReleasedPassage]
    """Only from documents that are released to the student."""
    practice: list[PracticeOffer]


def _described(estimate: Estimate, name: str) -> ConceptMastery:
    return ConceptMastery(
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
) -> Page[ConceptMastery]:
    """Weakest first. An exam counts once its scores are released."""
    async with ctx.work() as work:
        where = WhereClause()
        where.add("student = ?", student)
        where.add("concept = ?", concept)
        where.add(
            """(probability, concept) >
               (SELECT probability, concept FROM estimates WHERE student = $1 AND concept = ?)""",
            window.after,
        )
        where.add("courses && ?", await courses_of(work, ctx, student, course))
        query = f"""
            SELECT name, {store.COLUMNS} FROM estimates, LATERAL (
                SELECT min(name) AS name FROM targets
                WHERE targets.concept = estimates.concept) AS tested
            WHERE {where} AND name IS NOT NULL ORDER BY probability, concept LIMIT {window.limit:d}
        """
        rows = await work.db.fetch(query, *where.values)
    return window.page([_described(Estimate(*rest), name) for name, *rest in rows])


@routes.get("/v1/students/{student}/rollups", MEMBER)
async def list_rollups(
    student: UUID,
    by: Literal["course", "objective", "system", "bloom"],
    ctx: Context,
    course: UUID | None = None,
) -> list[Rollup]:
    """Courses and objectives are those of the student's courses in any term, unless one is named.

    Nothing has a figure until the student has answered a question on it.
    """
    async with ctx.work() as work:
        courses = await courses_of(work, ctx, student, course)
        if by in ("bloom", "objective"):
            attempts = [
                attempt
                for attempt in await released_attempts(work, [student])
                if courses is None or attempt.facts.course in courses
            ]
            tracer = await store.tracer_for(work, attempts)
        if by == "bloom":
            return bloom_rollups(attempts)
        estimates = await store.estimates_of(work, student)
        taken = courses or await courses_taken(work, student)
        scopes = [courses] if by == "system" else [[key] for key in taken]
        tested = [await concepts_tested(work, scope) for scope in scopes]
    if by == "system":
        return await _by_system(ctx, list(tested[0]), _assessed_in(courses, estimates))
    rollups = []
    for key, concepts in zip(taken, tested, strict=True):
        path = f"/internal/courses/{key}/outline"
        outline = await ctx.runtime.client.ask(
            ctx.caller.institution, "curriculum", path, CourseOutline
        )
        if by == "objective":
            rollups += objective_rollups(outline.objectives, attempts, tracer)
            continue
        assessed = _assessed_in([key], estimates)
        whole = {*concepts, *(concept.id for concept in outline.concepts), *assessed}
        rollups.append(mean_rollup(key, outline.course.title, whole, assessed))
    return rollups


def _assessed_in(
    courses: list[UUID] | None, estimates: dict[UUID, Estimate]
) -> dict[UUID, Estimate]:
    """A concept that two courses share says nothing of the one that never asked about it."""
    return {
        concept: estimate
        for concept, estimate in estimates.items()
        if courses is None or not set(courses).isdisjoint(estimate.courses)
    }


async def _by_system(
    ctx: RequestContext, concepts: list[UUID], estimates: dict[UUID, Estimate]
) -> list[Rollup]:
    members = defaultdict(list)
    systems = await Structure(ctx.runtime, ctx.caller.institution).systems(concepts)
    for concept, codes in systems.items():
        for code in codes:
            members[code].append(concept)
    titles = OUTLINE[Axis.SYSTEM]
    return [
        mean_rollup(it, title, members[it], estimates)
        for it, title in titles.items()
        if it in members
    ]


@routes.get("/v1/students/{student}/root-causes", MEMBER)
async def list_root_causes(
    student: UUID, ctx: Context, course: UUID | None = None, concept: UUID | None = None
) -> list[RootCause]:
    """The earliest weak concepts behind one concept, or behind all weak ones. At most 20."""
    async with ctx.work() as work:
        courses = await courses_of(work, ctx, student, course)
        tested = await concepts_tested(work, courses)
        # A cause may lie in another course, for whoever may see the student there.
        names = await concepts_tested(work, await courses_of(work, ctx, student))
        estimates = {
            k: it for k, it in (await store.estimates_of(work, student)).items() if k in names
        }
    assessed = _assessed_in(courses, estimates)
    weak = [key for key, each in assessed.items() if each.is_weak and key in tested]
    structure = Structure(ctx.runtime, ctx.caller.institution)
    causes = await root_causes(
        structure, estimates, [concept] if concept in tested else [] if concept else weak
    )
    roots, names = list(causes.paths)[:_MOST_CAUSES], causes.names | names
    passages, practice = await _remedies(ctx, student, await structure.passages(roots), roots)
    return [
        RootCause(
            concept=_described(estimates[root], names[root]),
            holds_back=[
                [NamedConcept(id=each, name=names[each]) for each in path]
                for path in causes.paths[root][:_MOST_PATHS]
                if len(path) > 1
            ],
            passages=passages.get(root, [])[:_MOST_PASSAGES],
            practice=practice[root],
        )
        for root in roots
    ]


async def _remedies(
    ctx: RequestContext, student: UUID, chunks: dict[UUID, list[UUID]], roots: list[UUID]
) -> tuple[dict[UUID, list[ReleasedPassage]], dict[UUID, list[PracticeOffer]]]:
    practice = defaultdict(list)
    query = """
        SELECT concept, items.course, count(*) FROM targets JOIN items ON id = item
        WHERE concept = ANY($1) AND items.course = ANY($2) AND is_practice
          AND concept = ANY(concepts)
        GROUP BY 1, 2 ORDER BY 3 DESC
    """
    async with ctx.work() as work:
        present = await work.db.fetchval("SELECT courses FROM students WHERE id = $1", student)
        courses = await courses_of(work, ctx, student) or present
        for concept, course, count in await work.db.fetch(query, roots, courses):
            practice[concept].append(PracticeOffer(course=course, items=count))
    wanted = [chunk for of_root in chunks.values() for chunk in of_root[:200]]
    released = await find_released(ctx, courses, wanted)
    texts = {each.chunk: each for each in released.passages}
    return {
        root: [texts[it] for it in own if it in texts] for root, own in chunks.items()
    }, practice
