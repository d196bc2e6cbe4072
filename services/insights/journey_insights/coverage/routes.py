from collections import Counter
from collections.abc import Collection
from enum import StrEnum
from typing import Annotated, Any, Literal
from uuid import UUID

from fastapi import Query
from pydantic import Field

from journey_contracts.base import Model
from journey_contracts.items import MOST_CONCEPTS_IN_A_BATCH, MOST_FOR_ANY_TEACHER
from journey_contracts.usmle import OUTLINE, Axis, system_of
from journey_insights.coverage.heatmap import (
    KINDS,
    Cell,
    ConceptCoverage,
    Heatmap,
    coverage_of,
    heatmap_of,
    unknown_systems,
)
from journey_insights.coverage.tally import page_ranks, taught_in, tested_in
from journey_insights.graph.records import Concept
from journey_insights.graph.scope import Narrowed, Narrowing, Scope, ScopeShown, read_scope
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

UsmleSystem = StrEnum("UsmleSystem", {it: it for it in OUTLINE[Axis.SYSTEM]})  # type: ignore[misc]
UsmleDiscipline = StrEnum(  # type: ignore[misc]
    "UsmleDiscipline", {it: it for it in OUTLINE[Axis.DISCIPLINE]}
)


AsNow = Annotated[
    bool, Query(description="Courses as they are today even if they have ended, to plan work.")
]


class TopicCoverage(ConceptCoverage):
    topic: str
    title: str


class CoveredConcept(Model):
    id: UUID
    name: str
    courses: list[UUID]
    """Those in view that teach it."""
    items: int
    page_rank: float
    """How much rests on it. The school's mean is 1."""
    betweenness: float | None
    """How many shortest chains of prerequisites pass through it, as of the last scan."""


class GapRequest(Narrowing):
    """With no course, it is the one that teaches the most of the cell's untested concepts."""

    system: UsmleSystem
    discipline: UsmleDiscipline
    count: int | None = Field(default=None, ge=1, le=MOST_CONCEPTS_IN_A_BATCH)
    """The most concepts to write on. By default as many as you may ask for."""


class GapBatch(Model):
    course: UUID
    left: int
    """The cell's untested concepts that this batch leaves."""
    batch: dict[str, Any]
    """As at GET /v1/batches/{batch}. Nothing is spent until it is started."""


@routes.get("/v1/coverage/scope", STAFF)
async def get_scope(ctx: Context, asked: Narrowed) -> ScopeShown:
    """The courses that a view is of, and as of when each whose term has ended is shown."""
    _, scope = await read_scope(ctx, asked)
    return scope.shown


@routes.get("/v1/coverage/heatmap", STAFF)
async def get_heatmap(ctx: Context, asked: Narrowed, as_now: AsNow = False) -> Heatmap:
    """Verified concepts and approved items, by USMLE system and discipline."""
    view, scope = await read_scope(ctx, asked, *KINDS, as_now=as_now)
    return heatmap_of(view, scope, ctx.deps.settings.recovery_days)


@routes.get("/v1/coverage/gaps", STAFF)
async def list_gaps(ctx: Context, asked: Narrowed, as_now: AsNow = False) -> list[Cell]:
    """The cells that have an untested concept, highest priority first."""
    gaps = [each for each in (await get_heatmap(ctx, asked, as_now)).cells if each.priority]
    return sorted(gaps, key=lambda cell: -(cell.priority or 0))


@routes.get("/v1/coverage/topics", STAFF)
async def list_topics(
    ctx: Context,
    asked: Narrowed,
    system: UsmleSystem | None = None,
    untaught: Annotated[bool, Query(description="Only those that nothing teaches.")] = False,
) -> list[TopicCoverage]:
    view, scope = await read_scope(ctx, asked, *KINDS)
    taught, tested = taught_in(view, scope.courses), tested_in(view, scope.courses)
    unknown = unknown_systems(view, scope)
    return [
        TopicCoverage(
            topic=code,
            title=title,
            **dict(
                coverage_of(tested.count(taught.topics.get(code, ())), system_of(code) in unknown)
            ),
        )
        for code, title in OUTLINE[Axis.TOPIC].items()
        if system in (None, system_of(code)) and not (untaught and code in taught.topics)
    ]


@routes.get("/v1/coverage/concepts", STAFF)
async def list_covered_concepts(
    ctx: Context,
    asked: Narrowed,
    window: Paging,
    system: UsmleSystem | None = None,
    discipline: UsmleDiscipline | None = None,
    topic: Annotated[str | None, Query(max_length=40)] = None,
    tested: bool | None = None,
    by: Literal["page_rank", "betweenness"] = "page_rank",
    as_now: AsNow = False,
) -> Page[CoveredConcept]:
    """The verified concepts of a cell, a topic or all, the most central first."""
    view, scope = await read_scope(ctx, asked, *KINDS, as_now=as_now)
    courses, ranks = scope.courses, page_ranks(view)
    items = tested_in(view, courses).items
    chosen = [
        each
        for each in taught_in(view, courses).concepts.values()
        if _has(each.systems, system)
        and _has(each.disciplines, discipline)
        and _has(each.topics, topic)
        and tested in (None, each.id in items)
    ]
    order = ranks if by == "page_rank" else await _betweenness(ctx, scope, chosen) or {}
    chosen.sort(key=lambda each: (-order.get(each.id, 0), each.name.casefold(), each.id))
    start = window.start_among([each.id for each in chosen])
    shown = chosen[start : start + window.limit]
    bridges = await _betweenness(ctx, scope, shown)
    return window.page(
        [
            CoveredConcept(
                id=UUID(each.id),
                name=each.name,
                courses=[UUID(it) for it in scope.offerings if it in each.courses],
                items=len(items.get(each.id, ())),
                page_rank=ranks[each.id],
                betweenness=None if bridges is None else bridges.get(each.id, 0),
            )
            for each in shown
        ]
    )


async def _betweenness(
    ctx: RequestContext, scope: Scope, concepts: Collection[Concept]
) -> dict[str, float] | None:
    """None until the first scan, and for terms that have ended."""
    if scope.ended_at:
        return None
    query = "SELECT concept::text, betweenness FROM bridges WHERE concept = ANY($1)"
    async with ctx.work() as work:
        if not await work.db.fetchval(
            "SELECT true FROM scans WHERE finished_at IS NOT NULL LIMIT 1"
        ):
            return None
        return {row[0]: row[1] for row in await work.db.fetch(query, [it.id for it in concepts])}


def _has(codes: Collection[str], wanted: str | None) -> bool:
    return wanted is None or wanted in codes


@routes.post("/v1/coverage/batches", STAFF, status=201)
async def propose_batch_for_gap(body: GapRequest, ctx: IdempotentContext) -> GapBatch:
    """Plans and prices an item on each of a cell's untested concepts, the most central first."""
    view, scope = await read_scope(ctx, body, *KINDS, as_now=True)
    taught, ranks = taught_in(view, scope.courses), page_ranks(view)
    in_cell = taught.cells.get((body.system, body.discipline), set())
    untested = sorted(
        in_cell - tested_in(view, scope.courses).items.keys(), key=lambda it: (-ranks[it], it)
    )
    if not untested:
        why = "Every concept there has an approved item."
        if not in_cell:
            why = "No confirmed passage teaches anything there. Upload and confirm some first."
        raise Problem(409, "nothing-to-write", why)
    teaching = Counter(it for concept in untested for it in taught.concepts[concept].courses)
    course = max(scope.offerings, key=teaching.__getitem__)
    most = MOST_CONCEPTS_IN_A_BATCH if ctx.caller.manages(UUID(course)) else MOST_FOR_ANY_TEACHER
    concepts = [it for it in untested if course in taught.concepts[it].courses][
        : body.count or most
    ]
    batch = await ctx.ask("generation", f"/v1/courses/{course}/batches", {"concepts": concepts})
    return GapBatch(course=UUID(course), left=len(untested) - len(concepts), batch=batch)
