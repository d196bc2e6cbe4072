"""Practice. mastery picks the items, and this service checks that each may be shown."""

from datetime import timedelta
from uuid import UUID

from journey_contracts.calls.mastery import PICK_PRACTICE_ITEMS, Picks, PicksRequest
from journey_contracts.formatting import counted
from journey_contracts.practice import Focus
from journey_exams.exams.shared_cases import shared_case_order
from journey_exams.exams.store import items_awaiting_results
from journey_exams.outages.store import database_time
from journey_exams.practice.schemas import NewPractice
from journey_exams.read_models.store import practice_versions
from journey_exams.sittings import store as sitting_store
from journey_exams.sittings.deadline_jobs import end_sitting, set_deadline
from journey_exams.sittings.image_jobs import queue_image_copies
from journey_exams.sittings.schemas import SittingView
from journey_exams.sittings.sitting import Sitting, SittingMode
from journey_exams.sittings.views import sitting_view, visible_sitting
from journey_runtime import Problem, Unavailable, Work, found, not_found
from journey_runtime.http import STUDENT, Context, IdempotentContext, RequestContext, Routes
from journey_school.courses import require_course

routes = Routes("sittings")

_SECONDS_AN_ITEM = 90


@routes.post("/v1/courses/{course}/practice", STUDENT, status=201)
async def start_practice(course: UUID, body: NewPractice, ctx: IdempotentContext) -> SittingView:
    """Adaptive practice begins with one question, and timed practice with all."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        now = await database_time(work)
    empty = Sitting(
        id=ctx.new_id(),
        student=UUID(ctx.caller.sub),
        course=course,
        mode=body.mode,
        focus=Focus(**dict(body)),
        length=body.length,
        started_at=now,
    )
    picks = await _picks(ctx, empty, body.length if body.mode is SittingMode.TIMED else 1)

    async def create(work: Work) -> SittingView:
        sitting = await _with_picks(work, empty, picks)
        if not sitting.items:
            raise Problem(409, "nothing-to-practise", picks.note or "Try again in a moment.")
        if body.mode is SittingMode.ADAPTIVE:
            return await sitting_view(work, await sitting_store.save(work, sitting))
        seconds = 60 * (body.minutes or 0) or _SECONDS_AN_ITEM * len(sitting.items)
        sitting = sitting.changed(length=len(sitting.items))
        await queue_image_copies(work, course, sitting.item_versions)
        deadline = await database_time(work) + timedelta(seconds=seconds)
        return await sitting_view(work, await set_deadline(work, sitting, deadline))

    return await ctx.idempotent(body, create)


@routes.post("/v1/sittings/{sitting}/questions", STUDENT)
async def next_question(sitting: UUID, ctx: Context) -> SittingView:
    """Adds a question to adaptive practice, once the last is answered. With none left, it ends."""
    async with ctx.work() as work:
        before = await visible_sitting(work, ctx, sitting)
        has_unanswered = len(before.chosen) < len(before.items)
        if before.mode is not SittingMode.ADAPTIVE or before.ended_at or has_unanswered:
            return await sitting_view(work, before)
    if before.course not in ctx.caller.courses:
        raise not_found("course")
    picks = await _picks(ctx, before, 1) if len(before.items) < before.length else Picks(items=())
    async with ctx.work() as work:
        current = found(await sitting_store.get(work, sitting, lock=True), "sitting")
        if current.items != before.items or current.ended_at:
            return await sitting_view(work, current)
        longer = await _with_picks(work, current, picks)
        if picks.items and longer.items == current.items:
            raise Unavailable("the practice questions have just changed")
        if not picks.items:
            return await sitting_view(work, await end_sitting(work, longer, None))
        return await sitting_view(work, await sitting_store.save(work, longer))


async def _picks(ctx: RequestContext, sitting: Sitting, count: int) -> Picks:
    async with ctx.work() as work:
        barred = await items_awaiting_results(work, sitting.course, sitting.student)
    request = PicksRequest(
        student=sitting.student,
        course=sitting.course,
        focus=sitting.focus or Focus(),
        count=count,
        given=sitting.items,
        barred=tuple(barred),
        later=sitting.length - len(sitting.items) - count,
    )
    return await ctx.call(PICK_PRACTICE_ITEMS, request)


async def _with_picks(work: Work, sitting: Sitting, picks: Picks) -> Sitting:
    widths = await practice_versions(work, picks.items)
    allowed = list(widths)
    for index in await shared_case_order(work, allowed):
        item, version = allowed[index]
        sitting = sitting.changed(
            items=(*sitting.items, item),
            versions=(*sitting.versions, version),
            widths=(*sitting.widths, widths[item, version]),
        )
    if picks.later is None or picks.note is None:
        return sitting
    length = len(sitting.items) + picks.later
    note = f"This practice has only {counted(length, 'question')}. {picks.note}"
    return sitting.changed(length=length, note=note)
