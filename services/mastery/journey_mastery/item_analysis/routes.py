import asyncio
from uuid import UUID

from journey_contracts.base import Model
from journey_mastery.attempts.scoring import COUNTED, OF_COURSE, attempts_where
from journey_mastery.rescoring.changed_keys import ChangedKey
from journey_mastery.rescoring.changed_keys import changed_keys
from journey_mastery.item_analysis.figures import NOT_ENOUGH
from journey_mastery.item_analysis.score_matrix import ItemStatistics
from journey_mastery.item_analysis.score_matrix import item_statistics
from journey_runtime import not_found
from journey_runtime.http import STAFF, Context, Page, Paging, Routes
from journey_runtime.postgres import WhereClause, fetch_all
from journey_school.courses import visible_courses

routes = Routes("item statistics")


class AnalysedExam(Model):
    id: UUID
    """For one of our own exams, its id."""
    title: str


class ItemAnalysis(AnalysedExam):
    students: int
    kr20: float | None
    note: str | None
    items: list[ItemStatistics]
    """Those of your own courses."""
    changed_keys: list[ChangedKey]
    """The questions whose key the bank has changed since."""
    imported_into: UUID | None
    """The course, if its results were imported."""


@routes.get("/v1/item-analyses", STAFF)
async def list_item_analyses(
    ctx: Context, window: Paging, course: UUID | None = None
) -> Page[AnalysedExam]:
    """The exams that have attempts, here or elsewhere, newest first."""
    where = WhereClause()
    where.add("courses && ?", await visible_courses(ctx, course))
    order = window.falling("created_at", "exams", where)
    query = f"SELECT id, title FROM exams WHERE {where} AND courses <> '{{}}' {order}"
    async with ctx.work() as work:
        return window.page(await fetch_all(work.db, AnalysedExam, query, *where.values))


@routes.get("/v1/item-analyses/{exam}", STAFF)
async def get_item_analysis(exam: UUID, ctx: Context) -> ItemAnalysis:
    """From every sitting that has ended, whether or not results are released."""
    async with ctx.work() as work:
        row = await work.db.fetchrow("SELECT * FROM exams WHERE id = $1", exam)
        attempts = await attempts_where(work, "exam = $1", exam)
        changed = await changed_keys(work, [exam], attempts)
    home = (row["course"] or row["imported_into"]) if row else None
    courses = {home, *(each.facts.course for each in attempts)}
    hidden = {each.item for each in attempts if not ctx.caller.may_see(each.facts.course)}
    if row is None or not any(map(ctx.caller.may_see, filter(None, courses))):
        raise not_found("exam")
    kr20, items = await asyncio.to_thread(item_statistics, attempts)
    return ItemAnalysis(
        id=exam,
        title=row["title"],
        students=len({each.student for each in attempts}),
        kr20=kr20,
        note=NOT_ENOUGH if kr20 is None else None,
        items=[each for each in items if ctx.caller.may_see(each.course)],
        changed_keys=[key for key in changed if key.item not in hidden],
        imported_into=row["imported_into"],
    )


@routes.get("/v1/items/{item}/statistics", STAFF)
async def get_item_statistics(item: UUID, ctx: Context) -> list[ItemStatistics]:
    """For each version that was answered, from first attempts in exams and in practice."""
    async with ctx.work() as work:
        course = await work.db.fetchval("SELECT course FROM items WHERE id = $1", item)
        if course is None or not ctx.caller.may_see(course):
            raise not_found("item")
        # Apart, as one query can take minutes while the planner has no statistics yet.
        query = f"SELECT ARRAY(SELECT DISTINCT whose.target FROM {COUNTED} AND what.target = $1)"
        students = await work.db.fetchval(query, item)
        condition = f"{OF_COURSE} AND whose.target = ANY($2)"
        attempts = await attempts_where(work, condition, course, students)
    _, items = await asyncio.to_thread(item_statistics, attempts)
    return [each for each in items if each.item == item]
