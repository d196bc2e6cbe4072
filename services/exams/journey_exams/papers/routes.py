"""Exams, as faculty see them."""

from uuid import UUID

from journey_contracts.base import Model, Name
from journey_contracts.items import ItemContent, SharedCase
from journey_exams.papers import store
from journey_exams.papers.cases import case_clashes
from journey_exams.papers.exam import Exam, ExamStatus, Publication, Question, Release
from journey_exams.papers.keys import OtherKey, other_key
from journey_runtime import Work, not_found
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    Context,
    Page,
    Paging,
    RequestContext,
    Routes,
)
from journey_runtime.postgres import WhereClause, fetch_all
from journey_school.courses import visible_courses

routes = Routes("exams")


class QuestionView(Question):
    number: int
    stem: str
    lead_in: str = ""
    key: str
    """The item's own."""
    case: SharedCase | None = None
    case_differs_from: int | None = None
    """The number of a question that has other words for the same case."""
    bloom: int | None
    miller: int | None
    objectives: list[UUID]
    is_approved: bool
    """False once the bank has retired or replaced this version."""
    replaced_by: int | None = None
    """The version that is approved in its place."""
    bank_key: OtherKey | None = None
    """That version's key, if the exam gives no mark for it."""
    etag: str
    """For its pin, its swap and its ruling."""


class ExamView(Exam):
    status: ExamStatus
    questions: tuple[QuestionView, ...]
    objectives_covered: int
    expected_minutes: int
    departures: tuple[str, ...] = ()
    """After a swap, the blueprint's requirements that it no longer meets."""
    etag: str
    """For its title, its publication and its release."""


class ExamSummary(Model):
    id: UUID
    course: UUID
    title: str
    publication: Publication | None
    release: Release


class Retitling(Model):
    title: Name


async def visible(work: Work, ctx: RequestContext, exam: UUID, *, lock: bool = False) -> Exam:
    held = await store.get(work, exam)
    if held is None or not ctx.caller.may_see(held.course):
        raise not_found("exam")
    return await store.locked(work, exam) if lock else held


async def described(work: Work, exam: Exam) -> ExamView:
    query = "SELECT * FROM items WHERE item = ANY($1) ORDER BY version"
    rows = await work.db.fetch(query, [each.item for each in exam.questions])
    held = {(row["item"], row["version"]): row for row in rows}
    approved = {row["item"]: row for row in rows if row["is_approved"]}
    contents = [ItemContent.model_validate(held[edition]["content"]) for edition in exam.editions]
    clashes = case_clashes(contents)
    questions = []
    for number, each in enumerate(exam.questions, 1):
        row = held[each.item, each.version]
        content = contents[number - 1]
        successor = None if row["is_approved"] else approved.get(each.item)
        in_bank = ItemContent.model_validate(successor["content"]) if successor else content
        questions.append(
            QuestionView(
                **dict(row) | dict(each),
                number=number,
                stem=content.stem,
                lead_in=content.lead_in,
                key=content.key_letter,
                case=content.case,
                case_differs_from=clashes.get(number),
                replaced_by=successor["version"] if successor else None,
                bank_key=other_key(each, content, in_bank),
                etag=each.current_etag(),
            )
        )
    return ExamView(
        **dict(exam) | {"questions": questions},
        status=exam.current_status(),
        etag=exam.current_etag(),
        objectives_covered=len({it for each in questions for it in each.objectives}),
        expected_minutes=-(-sum(held[each]["seconds"] for each in exam.editions) // 60),
    )


@routes.get("/v1/exams", STAFF)
async def list_exams(ctx: Context, window: Paging, course: UUID | None = None) -> Page[ExamSummary]:
    """Newest first."""
    where = WhereClause()
    where.among("course", await visible_courses(ctx, course))
    order = window.falling("created_at", "exams", where)
    query = f"SELECT id, course, title, publication, release FROM exams WHERE {where} {order}"
    async with ctx.work() as work:
        return window.page(await fetch_all(work.db, ExamSummary, query, *where.values))


@routes.get("/v1/exams/{exam}", STAFF)
async def get_exam(exam: UUID, ctx: Context) -> ExamView:
    async with ctx.work() as work:
        return await described(work, await visible(work, ctx, exam))


@routes.patch("/v1/exams/{exam}", STAFF)
async def retitle_exam(exam: UUID, body: Retitling, ctx: ConditionalContext) -> ExamView:
    async with ctx.work() as work:
        held = await visible(work, ctx, exam, lock=True)
        ctx.require_unchanged(held.current_etag())
        return await described(work, await store.save(work, held.changed(title=body.title)))


@routes.delete("/v1/exams/{exam}", STAFF, status=204)
async def delete_exam(exam: UUID, ctx: ConditionalContext) -> None:
    """Only a draft."""
    async with ctx.work() as work:
        held = await visible(work, ctx, exam, lock=True)
        ctx.require_unchanged(held.current_etag())
        held.require_draft()
        # Or those who keep a copy would go on naming it among the exams that hold a question.
        await store.save(work, held.changed(questions=()), "deleted")
        await work.db.execute("DELETE FROM exams WHERE id = $1", exam)
