import math
import random
import time
from collections.abc import Hashable
from contextlib import suppress
from uuid import UUID

import numpy
from more_itertools import flatten

from journey_contracts.attempts import Attempt
from journey_contracts.calls.mastery import (
    MEASURE_POOL,
    PICK_PRACTICE_ITEMS,
    RECORD_PRACTICE_ANSWER,
    ItemMeasure,
    Picks,
    PicksRequest,
    PoolRequest,
)
from journey_contracts.practice import MasteryChange
from journey_graph.centrality import centrality
from journey_mastery.attempts.intake import ReceivedAttempt, record_attempts
from journey_mastery.attempts.store import counted_attempts
from journey_mastery.concept_graph_store import CourseGraph
from journey_mastery.deps import Deps
from journey_mastery.estimates.store import estimates_of
from journey_mastery.item_analysis.irt import ability
from journey_mastery.practice import store
from journey_mastery.practice.item_selection import choose_item, concept_weights, in_focus
from journey_mastery.practice.mastery_change import mastery_changes
from journey_mastery.read_models.store import concepts_tested, enrolled
from journey_runtime import Unavailable
from journey_runtime.http import Context, RequestContext, Routes

routes = Routes("practice")

# Older answers say little of what a student can do now.
_RECENT_ATTEMPTS = 60
_GRAPH_FRESH_SECONDS = 60


@routes.serve(PICK_PRACTICE_ITEMS)
async def pick_items(body: PicksRequest, ctx: Context[Deps]) -> Picks:
    graph = await _course_graph(ctx, body.course)
    async with ctx.work() as work:
        estimates = await estimates_of(work, body.student)
        attempts = await counted_attempts(
            work, students=[body.student], course=body.course, only_released=True
        )
        recent = attempts[-_RECENT_ATTEMPTS:]
        items = await store.measured_items(
            work, body.course, [*body.given, *(attempt.item for attempt in recent)]
        )
        answers = [(answer.score, items[answer.item].a, items[answer.item].b) for answer in recent]
        level = ability(*numpy.array(answers).reshape(-1, 3).T)
        covered = set[Hashable](
            flatten(items[item].concepts for item in body.given if item in items)
        )

        await work.lock(f"exposures/{body.course}")
        classmates = await enrolled(work, body.course)
        answered = {attempt.item for attempt in attempts}
        offered = await store.candidates(work, body, classmates, answered)
        pool, note = in_focus(offered, body.focus, estimates)
        cap = max(1, int(len(classmates) * ctx.deps.settings.exposure_cap))
        weak = {concept for concept, estimate in estimates.items() if estimate.is_weak}
        weights = concept_weights(graph.centrality, graph.prerequisites, weak)
        picks: list[Hashable] = []
        while pool and len(picks) < body.count:
            pick = choose_item(pool, level, weights, covered, cap, random.Random())
            pool.remove(pick)
            picks.append(pick.item)
            covered.update(pick.concepts)
        await store.add_exposures(work, body.course, body.student, picks)
    later = min(body.later, len(pool))
    is_short = len(picks) + later < body.count + body.later
    return Picks.model_validate(
        {"items": picks, "later": later, "note": note if is_short else None}
    )


async def _course_graph(ctx: RequestContext[Deps], course: UUID) -> CourseGraph:
    """While Neo4j is down, practice goes on with what was last read, or without."""
    cache = ctx.deps.course_graphs
    graph = cache.get(course) or CourseGraph(-math.inf, {}, [])
    if time.monotonic() - graph.read_at >= _GRAPH_FRESH_SECONDS:
        cache[course] = graph._replace(read_at=time.monotonic())
        async with ctx.work() as work:
            concepts = await concepts_tested(work, [course])
        with suppress(Unavailable):
            edges = await ctx.deps.concepts(ctx.institution).prerequisites(concepts)
            pairs = [(before, after) for before, after, _ in edges]
            cache[course] = CourseGraph(time.monotonic(), centrality(concepts, pairs), pairs)
    return cache[course]


@routes.serve(RECORD_PRACTICE_ANSWER)
async def record_practice_answer(body: Attempt, ctx: Context[Deps]) -> list[MasteryChange]:
    """Ahead of its event, which then counts for nothing, so that the student sees the change."""
    async with ctx.work() as work:
        await record_attempts(work, [ReceivedAttempt(body)])
        return await mastery_changes(work, body)


@routes.serve(MEASURE_POOL)
async def measure_pool(body: PoolRequest, ctx: Context[Deps]) -> dict[UUID, ItemMeasure]:
    async with ctx.work() as work:
        items = await store.measured_items(work, body.course)
        seen = await store.items_seen_by(work, body.course, body.students)
        filed = await store.systems_of_items(work, body.course) if body.with_systems else {}
    untagged = [item for key, item in items.items() if body.with_systems and key not in filed]
    concepts = set(flatten(item.concepts for item in untagged))
    of_concept = await ctx.deps.concepts(ctx.institution).systems(concepts)

    def systems(key: UUID) -> tuple[str, ...]:
        if key in filed:
            return (filed[key],)
        codes = flatten(of_concept.get(concept, ()) for concept in items[key].concepts)
        return tuple(sorted(set(codes)))

    return {
        key: ItemMeasure(
            a=item.a,
            b=item.b,
            systems=systems(key),
            is_seen=key in seen,
        )
        for key, item in items.items()
    }
