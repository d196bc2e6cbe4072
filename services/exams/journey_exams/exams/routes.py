"""Exams, as faculty see them."""

from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_exams.exams import store
from journey_exams.exams.outdated_keys import other_key
from journey_exams.exams.schemas import ExamSummary, ExamUse, ExamView, Retitling
from journey_exams.exams.views import exam_view, visible_exam
from journey_exams.read_models.store import versions_of
from journey_runtime.http import STAFF, ConditionalContext, Context, Page, Paging, Routes
from journey_school.courses import visible_courses

routes = Routes("exams")

_MOST_ITEMS = 100


@routes.get("/v1/exams", STAFF)
async def list_exams(ctx: Context, window: Paging, course: UUID | None = None) -> Page[ExamSummary]:
    """Newest first."""
    courses = await visible_courses(ctx, course)
    async with ctx.work() as work:
        return window.page(await store.list_exams(work, courses, window))


@routes.get("/v1/exams/{exam}", STAFF)
async def get_exam(exam: UUID, ctx: Context) -> ExamView:
    async with ctx.work() as work:
        return await exam_view(work, await visible_exam(work, ctx, exam))


@routes.patch("/v1/exams/{exam}", STAFF)
async def retitle_exam(exam: UUID, body: Retitling, ctx: ConditionalContext) -> ExamView:
    async with ctx.work() as work:
        stored = await visible_exam(work, ctx, exam, lock=True)
        ctx.require_unchanged(stored.current_etag())
        return await exam_view(work, await store.save(work, stored.changed(title=body.title)))


@routes.delete("/v1/exams/{exam}", STAFF, status=204)
async def delete_exam(exam: UUID, ctx: ConditionalContext) -> None:
    """Only a draft."""
    async with ctx.work() as work:
        stored = await visible_exam(work, ctx, exam, lock=True)
        ctx.require_unchanged(stored.current_etag())
        stored.require_draft()
        # Or those who keep a copy would go on naming it among the exams that hold a question.
        await store.save(work, stored.changed(questions=()), "deleted")
        await store.delete(work, exam)


@routes.get("/v1/exam-questions", STAFF)
async def list_exam_questions(
    ctx: Context, item: Annotated[tuple[UUID, ...], Query(max_length=_MOST_ITEMS)] = ()
) -> list[ExamUse]:
    """Where draft, published and closed exams hold these items. The newest exam is first."""
    async with ctx.work() as work:
        exams = await store.holding(work, item)
        versions = await versions_of(work, item)
    latest = {stored.item: stored.content for stored in versions.values()}
    return [
        ExamUse(
            exam=exam.id,
            title=exam.title,
            status=exam.current_status(),
            number=number,
            item=question.item,
            version=question.version,
            latest_key=other_key(
                question, versions[question.item, question.version].content, latest[question.item]
            ),
        )
        for exam in exams
        for number, question in enumerate(exam.questions, 1)
        if question.item in latest and ctx.caller.may_see(exam.course)
    ]
