from collections import Counter
from collections.abc import Collection
from typing import Annotated, Literal
from uuid import UUID

from fastapi import Query

from journey_contracts.calls.generation import PROPOSE_BATCH, BatchRequest
from journey_contracts.items import MOST_CONCEPTS_IN_A_BATCH, MOST_FOR_ANY_TEACHER
from journey_contracts.usmle import OUTLINE, Axis, system_of
from journey_insights.coverage import heatmap, schemas, store
from journey_insights.coverage.tally import page_ranks, taught_in, tested_in
from journey_insights.coverage.trends import TRACKED_UNITS
from journey_insights.deps import Deps
from journey_insights.graph.scope import CourseScope, ScopeQuery, ScopeShown, read_scope, unit_in
from journey_insights.graph.store import SubConceptNode
from journey_runtime import Problem
from journey_runtime.http import (
    STAFF,
    Context,
    IdempotentContext,
    Page,
    Paging,
    RequestContext,
    Routes,
)

routes = Routes("coverage")


AsNow = Annotated[
    bool, Query(description="Courses as they are today even if they have ended, to plan work.")
]


@routes.get("/v1/coverage/scope", STAFF)
async def get_scope(ctx: Context[Deps], filters: ScopeQuery) -> ScopeShown:
    """The courses that a view is of, and as of when each whose term has ended is shown."""
    _, scope = await read_scope(ctx, filters)
    return scope.shown


@routes.get("/v1/coverage/heatmap", STAFF)
async def get_heatmap(
    ctx: Context[Deps], filters: ScopeQuery, as_now: AsNow = False
) -> heatmap.Heatmap:
    """Verified concepts and approved items, by USMLE system and discipline."""
    view, scope = await read_scope(ctx, filters, *heatmap.KINDS, as_now=as_now)
    return heatmap.heatmap_of(view, scope, ctx.deps.settings.recovery_days)


@routes.get("/v1/coverage/gaps", STAFF)
async def list_gaps(
    ctx: Context[Deps], filters: ScopeQuery, as_now: AsNow = False
) -> list[heatmap.Cell]:
    """The cells that have an untested concept, highest priority first."""
    gaps = [cell for cell in (await get_heatmap(ctx, filters, as_now)).cells if cell.priority]
    return sorted(gaps, key=lambda cell: -(cell.priority or 0))


@routes.get("/v1/coverage/topics", STAFF)
async def list_topics(
    ctx: Context[Deps],
    filters: ScopeQuery,
    system: schemas.UsmleSystem | None = None,
    untaught: Annotated[bool, Query(description="Only those that nothing teaches.")] = False,
) -> list[schemas.TopicCoverage]:
    view, scope = await read_scope(ctx, filters, *heatmap.KINDS)
    taught = taught_in(view, scope.courses)
    tested = tested_in(view, scope.courses)
    unknown = heatmap.unknown_systems(view, scope)
    topicless = (concept for concept in taught.concepts.values() if not concept.topics)
    open_systems = {code for node in topicless for code in node.systems or OUTLINE[Axis.SYSTEM]}
    topics = []
    for code, title in OUTLINE[Axis.TOPIC].items():
        if system in (None, system_of(code)) and not (untaught and code in taught.topics):
            count = tested.count(taught.topics.get(code, ()))
            own = system_of(code)
            coverage = heatmap.coverage_of(count, own in unknown, own in open_systems)
            topics.append(schemas.TopicCoverage(topic=code, title=title, **dict(coverage)))
    return topics


@routes.get("/v1/coverage/concepts", STAFF)
async def list_covered_concepts(
    ctx: Context[Deps],
    filters: ScopeQuery,
    window: Paging,
    system: schemas.UsmleSystem | None = None,
    discipline: schemas.UsmleDiscipline | None = None,
    topic: Annotated[str | None, Query(max_length=40)] = None,
    tested: bool | None = None,
    by: Literal["page_rank", "betweenness"] = "page_rank",
    as_now: AsNow = False,
) -> Page[schemas.CoveredConcept]:
    """The verified concepts of a cell, a topic or all, the most central first."""
    view, scope = await read_scope(ctx, filters, *heatmap.KINDS, as_now=as_now)
    courses = scope.courses
    ranks = page_ranks(view)
    items = tested_in(view, courses).items
    chosen = [
        concept
        for concept in taught_in(view, courses).concepts.values()
        if _has(concept.systems, system)
        and _has(concept.disciplines, discipline)
        and _has(concept.topics, topic)
        and tested in (None, concept.id in items)
    ]
    order = ranks if by == "page_rank" else await _betweenness(ctx, scope, chosen) or {}
    chosen.sort(key=lambda node: (-order.get(node.id, 0), node.name.casefold(), node.id))
    start = window.start_among([concept.id for concept in chosen])
    shown = chosen[start : start + window.limit]
    betweenness = await _betweenness(ctx, scope, shown)
    return window.page(
        [
            schemas.CoveredConcept(
                id=UUID(concept.id),
                name=concept.name,
                courses=[UUID(course) for course in scope.offerings if course in concept.courses],
                items=len(items.get(concept.id, ())),
                page_rank=ranks[concept.id],
                betweenness=None if betweenness is None else betweenness.get(concept.id, 0),
            )
            for concept in shown
        ]
    )


async def _betweenness(
    ctx: RequestContext[Deps], scope: CourseScope, concepts: Collection[SubConceptNode]
) -> dict[str, float] | None:
    """None until the first scan, and for terms that have ended."""
    if scope.ended_at:
        return None
    async with ctx.work() as work:
        return await store.betweenness_of(work, [concept.id for concept in concepts])


def _has(codes: Collection[str], wanted: str | None) -> bool:
    return wanted is None or wanted in codes


@routes.post("/v1/coverage/batches", STAFF, status=201)
async def propose_batch_for_gap(
    body: schemas.GapRequest, ctx: IdempotentContext[Deps]
) -> schemas.GapBatch:
    """Plans and prices an item on each of a cell's untested concepts, the most central first."""
    view, scope = await read_scope(ctx, body, *heatmap.KINDS, as_now=True)
    taught = taught_in(view, scope.courses)
    ranks = page_ranks(view)
    in_cell = taught.cells.get((body.system, body.discipline), set())
    tested = tested_in(view, scope.courses).items.keys()
    untested = sorted(in_cell - tested, key=lambda key: (-ranks[key], key))
    if not untested:
        why = "Every concept there has an approved item."
        if not in_cell:
            why = "No confirmed passage teaches anything there. Upload and confirm some first."
        raise Problem(409, "nothing-to-write", why)
    teaching = Counter(course for key in untested for course in taught.concepts[key].courses)
    course = max(scope.offerings, key=teaching.__getitem__)
    most = MOST_CONCEPTS_IN_A_BATCH if ctx.caller.manages(UUID(course)) else MOST_FOR_ANY_TEACHER
    in_course = [concept for concept in untested if course in taught.concepts[concept].courses]
    concepts = in_course[: body.count or most]
    request = BatchRequest(course=UUID(course), concepts=tuple(map(UUID, concepts)))
    batch = await ctx.call_as_user(PROPOSE_BATCH, request)
    return schemas.GapBatch(course=UUID(course), left=len(untested) - len(concepts), batch=batch)


@routes.get("/v1/coverage/trend", STAFF)
async def get_trend(
    ctx: Context[Deps],
    filters: ScopeQuery,
    system: schemas.UsmleSystem | None = None,
    discipline: schemas.UsmleDiscipline | None = None,
) -> list[schemas.TrendPoint]:
    """A point for each day with a scan, of one cell or of all. A unit is a program or a year."""
    course = filters.course
    unit = filters.unit
    _, scope = await read_scope(ctx, filters)
    if course is None and ctx.caller.visible_courses is not None:
        raise Problem(422, "invalid-request", "Choose one of your courses.")
    if (system is None) != (discipline is None):
        raise Problem(422, "invalid-request", "Give both a system and a discipline, or neither.")
    if course is None and unit and unit_in(scope.year, unit).label not in TRACKED_UNITS:
        raise Problem(422, "wrong-unit", "Trends are kept for programs and years of study.")
    key = course or unit or ctx.institution
    async with ctx.work() as work:
        cell = store.cell_key(system, discipline)
        counts = await store.trend(work, key, scope.shown.school_year, cell)
    return [
        schemas.TrendPoint(day=day, coverage=count.coverage, **count._asdict())
        for day, count in counts.items()
    ]
