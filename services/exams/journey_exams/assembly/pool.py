"""The items that an exam may draw on, by a blueprint or by a simple selection."""

import asyncio
import math
import random
from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from journey_contracts.calls.mastery import MEASURE_POOL, ItemMeasure, PoolRequest
from journey_exams.assembly.blueprint import (
    MOST_QUESTIONS,
    Blueprint,
    PoolItem,
    Requirement,
    requirements_of,
)
from journey_exams.assembly.schemas import Impossibility, Selection
from journey_exams.assembly.solver import assemble, explain
from journey_exams.exams.audiences import audience_of, members_of
from journey_exams.exams.exam import ExamItem
from journey_exams.exams.store import items_set_for
from journey_exams.read_models.store import approved_in, selected_versions
from journey_runtime import Problem
from journey_runtime.http import RequestContext
from journey_school.outlines import current_outline

# For an item that mastery has not heard of yet.
_USUAL = ItemMeasure(a=1, b=0)


class ItemPool(NamedTuple):
    items: list[PoolItem]
    requirements: list[Requirement]
    pinned: Collection[UUID]
    left_out: str

    async def assembled(self) -> list[ExamItem] | Impossibility:
        places = await asyncio.to_thread(assemble, self.items, self.requirements)
        if places is None:
            return await asyncio.to_thread(explain, len(self.items), self.requirements)
        chosen = (self.items[place] for place in places)
        return [
            ExamItem(item=pick.item, version=pick.version, pinned=pick.item in self.pinned)
            for pick in chosen
        ]

    async def questions(self) -> list[ExamItem]:
        if isinstance(result := await self.assembled(), Impossibility):
            raise Problem(
                422, "impossible-blueprint", f"No exam fits. {result} {self.left_out}".strip()
            )
        return result


async def pool_of(
    ctx: RequestContext,
    course: UUID,
    blueprint: Blueprint,
    pinned: Collection[UUID] = (),
    barred: Collection[UUID] = (),
) -> ItemPool:
    """A pinned item is in it even if it has been seen, as a teacher has chosen it."""
    audience = await audience_of(ctx, course, blueprint.section)
    async with ctx.work() as work:
        approved = await approved_in(work, course)
        students = await members_of(work, course, audience) if blueprint.unseen else set()
        promised = await items_set_for(work, course, students)
    request = PoolRequest(
        course=course, students=tuple(students), with_systems=bool(blueprint.systems)
    )
    measures = await ctx.call(MEASURE_POOL, request)
    if {*pinned} - {row["item"] for row in approved}:
        detail = "A pinned question is not an approved one of this course. Swap it first."
        raise Problem(422, "unfit-item", detail)
    items = []
    seen = 0
    unfit = 0
    for row in approved:
        facts = dict(row)
        use = facts.pop("use")
        item = facts["item"]
        measure = measures.get(item, _USUAL)
        if item not in pinned and blueprint.use not in (None, use):
            unfit += 1
        elif item not in pinned and (measure.is_seen or item in promised):
            seen += 1
        elif item not in barred:
            information = _information(measure, blueprint.ability)
            items.append(PoolItem(**facts, systems=measure.systems, information=information))
    reasons = [f"{seen} that these students have seen"] * bool(seen)
    reasons += [f"{unfit} that are not {blueprint.use}"] * bool(unfit)
    left_out = f"Left out of the pool: {' and '.join(reasons)}." if reasons else ""
    objectives = (await current_outline(ctx, course)).objectives if blueprint.objectives else ()
    titles = {objective.id: objective.text[:120] for objective in objectives}
    return ItemPool(items, requirements_of(blueprint, items, pinned, titles), pinned, left_out)


def _information(measure: ItemMeasure, ability: float) -> float:
    return (measure.a / 2 / math.cosh(measure.a * (ability - measure.b) / 2)) ** 2


async def selected_questions(
    ctx: RequestContext, course: UUID, wanted: Selection
) -> list[ExamItem]:
    async with ctx.work() as work:
        versions = await selected_versions(work, course, wanted)
    items = list(dict.fromkeys(wanted.items or versions))
    if missing := [item for item in items if item not in versions]:
        place = items.index(missing[0]) + 1
        detail = f"Question {place} of those chosen is no approved item of this course that fits."
        raise Problem(422, "unfit-item", detail)
    count = wanted.count or len(items)
    if not 0 < count <= min(len(items), MOST_QUESTIONS):
        detail = f"{len(items)} approved items fit. An exam has 1 to {MOST_QUESTIONS} of them."
        raise Problem(422, "unfit-selection", detail)
    chosen = random.sample(items, count) if count < len(items) else items
    return [ExamItem(item=item, version=versions[item]) for item in chosen]
