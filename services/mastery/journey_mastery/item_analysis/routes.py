import asyncio
from uuid import UUID

from journey_mastery.access import visible_item
from journey_mastery.attempts.store import counted_attempts
from journey_mastery.item_analysis import store
from journey_mastery.item_analysis.figures import NOT_ENOUGH
from journey_mastery.item_analysis.schemas import AnalysedExam, ItemAnalysis, ItemStatistics
from journey_mastery.item_analysis.score_matrix import item_statistics
from journey_mastery.read_models.store import exams_by_id
from journey_mastery.rescoring.changed_keys import changed_keys
from journey_runtime import found, not_found
from journey_runtime.http import STAFF, Context, Page, Paging, Routes
from journey_school.courses import visible_courses

routes = Routes("item statistics")


@routes.get("/v1/item-analyses", STAFF)
async def list_item_analyses(
    ctx: Context, window: Paging, course: UUID | None = None
) -> Page[AnalysedExam]:
    """The exams that have attempts, here or elsewhere, newest first."""
    courses = await visible_courses(ctx, course)
    async with ctx.work() as work:
        return window.page(await store.list_analysed_exams(work, courses, window))


@routes.get("/v1/item-analyses/{exam}", STAFF)
async def get_item_analysis(exam: UUID, ctx: Context) -> ItemAnalysis:
    """From every sitting that has ended, whether or not results are released."""
    async with ctx.work() as work:
        stored = found((await exams_by_id(work, [exam])).get(exam), "exam")
        attempts = await counted_attempts(work, exam=exam)
        changed = await changed_keys(work, [exam], attempts)
    may_see = ctx.caller.may_see
    courses = {attempt.facts.course for attempt in attempts}
    if not any(map(may_see, filter(None, {stored.course or stored.imported_into, *courses}))):
        raise not_found("exam")
    hidden = {attempt.item for attempt in attempts if not may_see(attempt.facts.course)}
    kr20, items = await asyncio.to_thread(item_statistics, attempts)
    return ItemAnalysis(
        id=exam,
        title=stored.title,
        students=len({attempt.student for attempt in attempts}),
        kr20=kr20,
        note=NOT_ENOUGH if kr20 is None else None,
        items=[statistics for statistics in items if may_see(statistics.course)],
        changed_keys=[key for key in changed if key.item not in hidden],
        imported_into=stored.imported_into,
    )


@routes.get("/v1/items/{item}/statistics", STAFF)
async def get_item_statistics(item: UUID, ctx: Context) -> list[ItemStatistics]:
    """For each version that was answered, from first attempts in exams and in practice."""
    async with ctx.work() as work:
        course = (await visible_item(work, ctx, item)).course
        # Apart, as one query can take minutes while the planner has no statistics yet.
        students = await store.students_who_answered(work, item)
        attempts = await counted_attempts(work, course=course, students=students)
    _, items = await asyncio.to_thread(item_statistics, attempts)
    return [statistics for statistics in items if statistics.item == item]
