"""The items that an exam may draw on."""

import asyncio
import math
from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from journey_contracts.calls.mastery import MEASURE_POOL, ItemMeasure, PoolRequest
from journey_contracts.courses import CourseOutline
from journey_exams.assembly.blueprint import Blueprint, PoolItem, Requirement, requirements_of
from journey_exams.assembly.solving import Impossibility, assemble, explain
from journey_exams.papers import store
from journey_exams.papers.audiences import audience_of, members_of
from journey_exams.papers.exam import Question
from journey_runtime import Problem
from journey_runtime.http import RequestContext

_APPROVED = """
    SELECT DISTINCT ON (item) item, version, bloom, miller, objectives, resembles, seconds, use
    FROM items WHERE course = $1 AND is_approved ORDER BY item, version DESC
"""
# For an item that mastery has not heard of yet.
_USUAL = ItemMeasure(a=1, b=0)


class Pool(NamedTuple):
    items: list[PoolItem]
    requirements: list[Requirement]
    pinned: Collection[UUID]
    left_out: str

    async def assembled(self) -> list[Question] | Impossibility:
        places = await asyncio.to_thread(assemble, self.items, self.requirements)
        if places is None:
            return await asyncio.to_thread(explain, len(self.items), self.requirements)
        chosen = (self.items[place] for place in places)
        return [
            Question(item=it.item, version=it.version, pinned=it.item in self.pinned)
            for it in chosen
        ]

    async def questions(self) -> list[Question]:
        if isinstance(found := await self.assembled(), Impossibility):
            raise Problem(
                422, "impossible-blueprint", f"No exam fits. {found} {self.left_out}".strip()
            )
        return found


async def pool_of(
    ctx: RequestContext,
    course: UUID,
    blueprint: Blueprint,
    pinned: Collection[UUID] = (),
    barred: Collection[UUID] = (),
) -> Pool:
    """A pinned item is in it even if it has been seen, as a teacher has chosen it."""
    audience = await audience_of(ctx, course, blueprint.section)
    async with ctx.work() as work:
        rows = await work.db.fetch(_APPROVED, course)
        students = await members_of(work, course, audience) if blueprint.unseen else set()
        promised = await store.items_set_for(work, course, students)
    asked = PoolRequest(
        course=course, students=tuple(students), with_systems=bool(blueprint.systems)
    )
    measures = await ctx.call(MEASURE_POOL, asked)
    if {*pinned} - {row["item"] for row in rows}:
        raise Problem(
            422,
            "unfit-item",
            "A pinned question is not an approved one of this course. Swap it first.",
        )
    items, seen, unfit = [], 0, 0
    for item, *facts, use in rows:
        measure = measures.get(item, _USUAL)
        if item not in pinned and blueprint.use not in (None, use):
            unfit += 1
        elif item not in pinned and (measure.is_seen or item in promised):
            seen += 1
        elif item not in barred:
            information = _information(measure, blueprint.ability)
            items.append(PoolItem._make((item, *facts, measure.systems, information)))
    reasons = [f"{seen} that these students have seen"] * bool(seen)
    reasons += [f"{unfit} that are not {blueprint.use}"] * bool(unfit)
    left_out = f"Left out of the pool: {' and '.join(reasons)}." if reasons else ""
    titles = await _titles(ctx, course) if blueprint.objectives else {}
    return Pool(items, requirements_of(blueprint, items, pinned, titles), pinned, left_out)


def _information(measure: ItemMeasure, ability: float) -> float:
    return (measure.a / 2 / math.cosh(measure.a * (ability - measure.b) / 2)) ** 2


async def _titles(ctx: RequestContext, course: UUID) -> dict[UUID, str]:
    path = f"/internal/courses/{course}/outline"
    outline = await ctx.runtime.client.ask(
        ctx.caller.institution, "curriculum", path, CourseOutline
    )
    return {each.id: each.text[:120] for each in outline.objectives}
