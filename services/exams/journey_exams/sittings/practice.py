"""Practice. mastery picks the items, and this service checks that each may be shown."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from typing import Literal
from uuid import UUID

from pydantic import Field

from journey_contracts.calls.mastery import (
    PICK_PRACTICE_ITEMS,
    RECORD_PRACTICE_ANSWER,
    Picks,
    PicksRequest,
)
from journey_contracts.practice import MOST_PRACTICE_ITEMS, Focus, MasteryChange
from journey_exams.copies import contents_of
from journey_exams.papers import store as exams
from journey_exams.papers.cases import order_of
from journey_exams.sittings import store
from journey_exams.sittings.attempts import recorded
from journey_exams.sittings.ending import end_sitting, set_deadline
from journey_exams.sittings.feedback import Feedback, feedback_of, released_for
from journey_exams.sittings.images import queue_copies
from journey_exams.sittings.sitting import Sitting, SittingMode
from journey_exams.sittings.views import SittingView, described, visible
from journey_runtime import Problem, Unavailable, Work, found, not_found
from journey_runtime.http import STUDENT, Context, IdempotentContext, RequestContext, Routes
from journey_school.courses import require_course

routes = Routes("sittings")

_SECONDS_AN_ITEM = 90
_PATIENCE_SECONDS = 3
_FOR_PRACTICE = """
    SELECT DISTINCT ON (item) item, version, jsonb_array_length(content->'options') FROM items
    WHERE item = ANY($1) AND is_approved AND use = 'practice' ORDER BY item, version DESC
"""


class NewPractice(Focus):
    mode: Literal[SittingMode.ADAPTIVE, SittingMode.TIMED] = SittingMode.ADAPTIVE
    length: int = Field(default=10, ge=1, le=MOST_PRACTICE_ITEMS)
    minutes: int | None = Field(default=None, ge=1, le=600)
    """For timed practice. By default, 90 seconds a question."""


@routes.post("/v1/courses/{course}/practice", STUDENT, status=201)
async def start_practice(course: UUID, body: NewPractice, ctx: IdempotentContext) -> SittingView:
    """Adaptive practice begins with one question, and timed practice with all."""
    await require_course(ctx, course)
    student, focus = UUID(ctx.caller.sub), Focus(**dict(body))
    async with ctx.work() as work:
        now = await exams.now(work)
    empty = Sitting(
        id=ctx.new_id(),
        student=student,
        course=course,
        mode=body.mode,
        focus=focus,
        length=body.length,
        started_at=now,
    )
    picks = await _picks(ctx, empty, body.length if body.mode is SittingMode.TIMED else 1)

    async def create(work: Work) -> SittingView:
        sitting = await _with(work, empty, picks)
        if not sitting.items:
            raise Problem(409, "nothing-to-practise", picks.note or "Try again in a moment.")
        if body.mode is SittingMode.ADAPTIVE:
            return await described(work, await store.save(work, sitting))
        allowed = timedelta(
            seconds=60 * (body.minutes or 0) or _SECONDS_AN_ITEM * len(sitting.items)
        )
        sitting = sitting.changed(length=len(sitting.items))
        await queue_copies(work, course, sitting.editions)
        return await described(
            work, await set_deadline(work, sitting, await exams.now(work) + allowed)
        )

    return await ctx.idempotent(body, create)


@routes.post("/v1/sittings/{sitting}/questions", STUDENT)
async def next_question(sitting: UUID, ctx: Context) -> SittingView:
    """Adds a question to adaptive practice, once the last is answered. With none left, it ends."""
    async with ctx.work() as work:
        before = await visible(work, ctx, sitting)
        if (
            before.mode is not SittingMode.ADAPTIVE
            or before.ended_at
            or len(before.chosen) < len(before.items)
        ):
            return await described(work, before)
    if before.course not in ctx.caller.courses:
        raise not_found("course")
    picks = await _picks(ctx, before, 1) if len(before.items) < before.length else Picks(items=())
    async with ctx.work() as work:
        now = found(await store.get(work, sitting, lock=True), "sitting")
        if now.items != before.items or now.ended_at:
            return await described(work, now)
        longer = await _with(work, now, picks)
        if picks.items and longer.items == now.items:
            raise Unavailable("the practice questions have just changed")
        return await described(
            work,
            await (store.save(work, longer) if picks.items else end_sitting(work, longer, None)),
        )


async def _picks(ctx: RequestContext, sitting: Sitting, count: int) -> Picks:
    async with ctx.work() as work:
        barred = await exams.items_under_wraps(work, sitting.course, sitting.student)
    asked = PicksRequest(
        student=sitting.student,
        course=sitting.course,
        focus=sitting.focus or Focus(),
        count=count,
        given=sitting.items,
        barred=tuple(barred),
    )
    return await ctx.call(PICK_PRACTICE_ITEMS, asked)


async def _with(work: Work, sitting: Sitting, picks: Picks) -> Sitting:
    fit = {row[0]: row for row in await work.db.fetch(_FOR_PRACTICE, picks.items)}
    rows = [fit[item] for item in picks.items if item in fit]
    order = await order_of(work, [(row["item"], row["version"]) for row in rows])
    for item, version, width in (rows[index] for index in order):
        sitting = sitting.changed(
            items=(*sitting.items, item),
            versions=(*sitting.versions, version),
            widths=(*sitting.widths, width),
        )
    return sitting.changed(note=picks.note)


async def record(work: Work, sitting: UUID, number: int) -> None:
    """In the transaction that saves the answer."""
    if event := recorded(found(await store.get(work, sitting), "sitting"), None, [number]):
        work.publish(event)


async def feedback_on(ctx: RequestContext, key: UUID, number: int) -> Feedback | None:
    """None if the item has been made secure, or set in one of the student's exams, meanwhile."""
    async with ctx.work() as work:
        sitting = found(await store.get(work, key), "sitting")
        edition, answer = sitting.editions[number - 1], sitting.chosen[number]
        if edition[0] in await hidden_items(work, sitting):
            return None
        (content,) = await contents_of(work, [edition])
    changes = answer.changes if answer.changes is not None else await _changes(ctx, sitting, number)
    released = await released_for(ctx, sitting.course, [content])
    feedback = feedback_of(sitting, content, [content.key_letter], answer.option, released)
    return feedback.model_copy(update={"mastery": changes})


async def hidden_items(work: Work, sitting: Sitting) -> set[UUID]:
    """Those whose keys this sitting must not show its student."""
    hidden = await exams.items_under_wraps(work, sitting.course, sitting.student)
    query = "SELECT ARRAY(SELECT item FROM items WHERE item = ANY($1) AND use = 'secure')"
    return hidden if sitting.exam else hidden | set(await work.db.fetchval(query, sitting.items))


async def _changes(
    ctx: RequestContext, sitting: Sitting, number: int
) -> tuple[MasteryChange, ...] | None:
    event = found(recorded(sitting, None, [number]), "answer")
    with suppress(Unavailable, TimeoutError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            changes = await ctx.call(RECORD_PRACTICE_ANSWER, event.attempts[0])
        async with ctx.work() as work:
            query = "UPDATE answers SET changes = $3 WHERE sitting = $1 AND number = $2"
            await work.db.execute(query, sitting.id, number, changes)
        return tuple(changes)
    return None
