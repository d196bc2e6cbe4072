import random
import time
from collections.abc import AsyncIterator, Hashable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from uuid import UUID

import numpy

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
from journey_mastery.access import enrolled
from journey_mastery.attempts.intake import EXAMS, Intake, Origin
from journey_mastery.attempts.scoring import COUNTED, OF_COURSE, ScoredAttempt, attempts_where
from journey_mastery.read_models.items import concepts_tested
from journey_mastery.estimates import store
from journey_mastery.estimates.estimate import Estimate
from journey_mastery.practice.mastery_change import changes_by
from journey_mastery.practice.item_selection import PracticeCandidate
from journey_mastery.practice.item_selection import choose_item
from journey_mastery.practice.item_selection import concept_weights
from journey_mastery.item_analysis.irt import ability
from journey_mastery.concept_graph_store import Structure
from journey_runtime import Unavailable, Work
from journey_runtime.http import Context, RequestContext, Routes

routes = Routes("practice")

# Older answers say little of what a student can do now.
_RECENT = 60
_FRESH_SECONDS = 60
_MEASURES = "coalesce(a, 1) AS a, coalesce(b, likely_b) AS b"
_CANDIDATES = f"""
    SELECT id, {_MEASURES}, concepts, coalesce(reached, 0), coalesce(is_seen, false)
    FROM items LEFT JOIN (
        SELECT item AS id, count(*) AS reached, bool_or(student = $2) AS is_seen FROM exposures
        WHERE course = $1 AND student = ANY($3) GROUP BY item) AS exposed USING (id)
    WHERE course = $1 AND is_practice AND id <> ALL($4) ORDER BY id
"""

Shape = tuple[Mapping[Hashable, float], list[tuple[Hashable, Hashable]]]


@asynccontextmanager
async def open_structures(settings: object) -> AsyncIterator[dict[UUID, tuple[float, Shape]]]:
    """Each course's centralities and prerequisites, with when they were read."""
    yield {}


async def _shape_of(ctx: RequestContext, course: UUID) -> Shape:
    """While Neo4j is down, practice goes on with what was last read, or without."""
    kept = ctx.deps.structures
    read_at, shape = kept.get(course, (-_FRESH_SECONDS, ({}, [])))
    if time.monotonic() - read_at >= _FRESH_SECONDS:
        kept[course] = time.monotonic(), shape
        async with ctx.work() as work:
            concepts = await concepts_tested(work, [course])
        with suppress(Unavailable):
            edges = await Structure(ctx.runtime, ctx.caller.institution).prerequisites(concepts)
            pairs: list[tuple[Hashable, Hashable]] = [(before, after) for before, after, _ in edges]
            shape = centrality(concepts, pairs), pairs
            kept[course] = time.monotonic(), shape
    return shape


@routes.serve(PICK_PRACTICE_ITEMS)
async def pick_items(asked: PicksRequest, ctx: Context) -> Picks:
    ranks, prerequisites = await _shape_of(ctx, asked.course)
    async with ctx.work() as work:
        estimates = await store.estimates_of(work, asked.student)
        own = f"{OF_COURSE} AND whose.target = $2 AND NOT held"
        attempts = await attempts_where(work, own, asked.course, asked.student)
        level = await _ability(work, attempts)
        query = "SELECT ARRAY(SELECT unnest(concepts) FROM items WHERE id = ANY($1))"
        asked_about = set(await work.db.fetchval(query, asked.given))

        await work.lock(f"exposures/{asked.course}")
        students = await enrolled(work, asked.course)
        taken = (*asked.given, *asked.barred)
        rows = await work.db.fetch(_CANDIDATES, asked.course, asked.student, students, taken)
        answered = {each.item for each in attempts}
        offered = [
            PracticeCandidate(key, a, b, tuple(concepts), reached, is_seen or key in answered)
            for key, a, b, concepts, reached, is_seen in rows
        ]
        pool, note = _in_focus(offered, asked, estimates)
        cap = int(len(students) * work.deps.settings.exposure_cap)
        weak = {concept for concept, each in estimates.items() if each.is_weak}
        weights, picks = concept_weights(ranks, prerequisites, weak), list[Hashable]()
        while pool and len(picks) < asked.count:
            pick = choose_item(pool, level, weights, asked_about, max(1, cap), random.Random())
            pool.remove(pick)
            picks.append(pick.item)
            asked_about.update(pick.concepts)
        await work.db.executemany(
            """
            INSERT INTO exposures (course, student, item) VALUES ($1, $2, $3)
            ON CONFLICT DO NOTHING
            """,
            [(asked.course, asked.student, each) for each in picks],
        )
    return Picks.model_validate(
        {"items": picks, "note": note if len(picks) < asked.count else None}
    )


async def _ability(work: Work, attempts: Sequence[ScoredAttempt]) -> float:
    recent = attempts[-_RECENT:]
    query = f"SELECT id, {_MEASURES} FROM items WHERE id = ANY($1)"
    measures = {key: rest for key, *rest in await work.db.fetch(query, [it.item for it in recent])}
    rows = numpy.array([(each.score, *measures[each.item]) for each in recent]).reshape(-1, 3)
    return ability(*rows.T)


def _in_focus(
    offered: list[PracticeCandidate], asked: PicksRequest, estimates: Mapping[UUID, Estimate]
) -> tuple[list[PracticeCandidate], str]:
    """With what to say when they run out. A concept that is named is given, mastered or not."""
    focus = set[Hashable](asked.focus.concepts)
    if asked.focus.weak_areas:
        focus.update(concept for concept, each in estimates.items() if each.is_weak)
        if not focus:
            return [], "No concept is weak just now. Practise the whole course."
    if focus:
        pool = [each for each in offered if focus.intersection(each.concepts)]
        return pool, "No further practice question is on these concepts."
    mastered = {concept for concept, each in estimates.items() if each.is_mastered}
    pool = [it for it in offered if not (it.concepts and mastered.issuperset(it.concepts))]
    if len(pool) < len(offered):
        return pool, "The remaining questions are on concepts that you have mastered."
    return pool, "The course has no further practice question."


@routes.serve(RECORD_PRACTICE_ANSWER)
async def take_answer(body: Attempt, ctx: Context) -> list[MasteryChange]:
    """Ahead of its event, which then counts for nothing, so that the student sees the change."""
    async with ctx.work() as work:
        intake = Intake(work)
        intake.add(Origin(EXAMS, EXAMS), [body])
        await intake.take()
        return await changes_by(work, body)


@routes.serve(MEASURE_POOL)
async def measure_pool(asked: PoolRequest, ctx: Context) -> dict[UUID, ItemMeasure]:
    course = asked.course
    seen = f"""
        SELECT what.target FROM {COUNTED} AND {OF_COURSE} AND whose.target = ANY($2)
        UNION SELECT item FROM exposures WHERE course = $1 AND student = ANY($2)
    """
    async with ctx.work() as work:
        rows = await work.db.fetch(
            f"SELECT id, {_MEASURES}, concepts FROM items WHERE course = $1", course
        )
        known = {row[0] for row in await work.db.fetch(seen, course, asked.students)}
    concepts = {each for row in rows for each in row["concepts"]} if asked.with_systems else set()
    systems = await Structure(ctx.runtime, ctx.caller.institution).systems(concepts)
    return {
        key: ItemMeasure(
            a=a,
            b=b,
            systems=tuple(sorted({code for each in its for code in systems.get(each, ())})),
            is_seen=key in known,
        )
        for key, a, b, its in rows
    }
