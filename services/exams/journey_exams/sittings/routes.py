"""Sitting an exam, and what every sitting shares."""

from typing import Annotated
from uuid import UUID, uuid4

from fastapi import Path

from journey_contracts.formatting import moment
from journey_contracts.items import LETTERS
from journey_contracts.roles import Role
from journey_contracts.sittings import EXAM_UNDER_WAY_PATH, ExamUnderWay
from journey_exams.access.rules import SITTER, SITTER_OR_STAFF, require_fresh_token
from journey_exams.assembly.blueprint import MOST_QUESTIONS
from journey_exams.exams import store as exam_store
from journey_exams.exams.audiences import students_of
from journey_exams.outages.store import accounted_until, database_time
from journey_exams.practice.feedback import practice_feedback
from journey_exams.read_models.store import contents_of
from journey_exams.results.schemas import SavedAnswer
from journey_exams.sittings import schemas, store
from journey_exams.sittings.attempts import attempts_event
from journey_exams.sittings.deadline_jobs import end_sitting, locked_with_exam, set_deadline
from journey_exams.sittings.sitting import Sitting, SittingMode
from journey_exams.sittings.store import AnswerReceipt
from journey_exams.sittings.views import (
    require_enrolled,
    require_no_exam,
    sitting_summary,
    sitting_view,
    visible_sitting,
)
from journey_runtime import Problem, found, not_found
from journey_runtime.http import STUDENT, Context, Page, Paging, Routes
from journey_runtime.http.exam_lock import exam_under_way

routes = Routes("sittings")

NumberInPath = Annotated[int, Path(ge=1, le=MOST_QUESTIONS)]


@routes.get("/v1/me/exams", SITTER, during_exam=True)
async def list_own_exams(ctx: Context) -> list[schemas.OwnExam]:
    student = UUID(ctx.caller.sub)
    listed = []
    async with ctx.work() as work:
        begun = await store.exam_sittings_of(work, student)
        sittings = {sitting.exam: sitting for sitting in begun}
        now = await database_time(work)
        accounted = await accounted_until(work)
        courses = {*ctx.caller.courses, *ctx.caller.past_courses}
        courses.update(sitting.course for sitting in sittings.values())
        for exam in await exam_store.published_in(work, courses):
            if sitting := sittings.get(exam.id):
                status = "sitting" if sitting.is_open else "finished"
            elif not await students_of(work, exam, student):
                continue
            elif now < exam.published.opens_at:
                status = "upcoming"
            else:
                status = "open" if accounted < exam.closes_for(student) else "missed"
            listed.append(
                schemas.OwnExam(
                    **dict(exam, status=status, questions=len(exam.questions)),
                    opens_at=exam.published.opens_at,
                    closes_at=exam.closes_for(student),
                    minutes=exam.minutes_for(student),
                    sitting=sitting.id if sitting else None,
                )
            )
    return listed


@routes.get(EXAM_UNDER_WAY_PATH, STUDENT, public=False, during_exam=True)
async def get_exam_under_way(ctx: Context) -> ExamUnderWay | None:
    async with ctx.work() as work:
        return await store.exam_under_way(work, UUID(ctx.caller.sub))


@routes.post("/v1/exams/{exam}/sittings", SITTER, during_exam=True)
async def start_sitting(exam: UUID, ctx: Context) -> schemas.SittingView:
    """Starts the clock. Asking again gives the same sitting, with its answers and its time left."""
    student = UUID(ctx.caller.sub)
    async with ctx.work() as work:
        stored = await exam_store.locked(work, exam, shared=True)
        await work.lock(f"sitting/{exam}/{student}")
        if begun := await store.in_exam(work, exam, student):
            if begun.is_open:
                require_enrolled(ctx.caller, stored.course)
            return await sitting_view(work, begun)
        require_fresh_token(ctx.request)
        is_theirs = stored.course in (*ctx.caller.courses, *ctx.caller.past_courses)
        if not (is_theirs and await students_of(work, stored, student)):
            raise not_found("exam")
        now = await database_time(work)
        opens_at = stored.published.opens_at
        if now < opens_at:
            detail = f"The exam opens on {moment(opens_at, ctx.caller.zone)}."
            raise Problem(409, "exam-is-not-open", detail)
        if stored.release.scores or stored.closes_for(student) <= await accounted_until(work):
            raise Problem(409, "exam-is-not-open", "The exam has closed.")
        contents = await contents_of(work, stored.item_versions)
        items, versions = zip(*stored.item_versions, strict=True)
        sitting = Sitting(
            id=uuid4(),
            student=student,
            course=stored.course,
            mode=SittingMode.EXAM,
            exam=exam,
            length=len(items),
            items=items,
            versions=versions,
            widths=tuple(len(content.options) for content in contents),
            started_at=now,
        )
        deadline = stored.deadline_for(student, now)
        return await sitting_view(work, await set_deadline(work, sitting, deadline))


@routes.get("/v1/sittings", SITTER_OR_STAFF, during_exam=True)
async def list_sittings(
    ctx: Context,
    window: Paging,
    course: UUID | None = None,
    student: UUID | None = None,
    mode: SittingMode | None = None,
) -> Page[schemas.SittingSummary]:
    """A student's own, or those of a teacher's courses. Newest first.

    While a student sits an exam, their practice is left out.
    """
    async with ctx.work() as work:
        is_student = ctx.caller.role is Role.STUDENT
        if is_student and (exam := await store.exam_under_way(work, UUID(ctx.caller.sub))):
            if mode not in (None, SittingMode.EXAM):
                raise exam_under_way(exam.title)
            mode = SittingMode.EXAM
        sittings = await store.list_sittings(work, ctx.caller, window, course, student, mode)
        now = await database_time(work)
    return window.page([sitting_summary(sitting, now) for sitting in sittings])


@routes.get("/v1/sittings/{sitting}", SITTER_OR_STAFF, during_exam=True)
async def get_sitting(sitting: UUID, ctx: Context) -> schemas.SittingView:
    async with ctx.work() as work:
        return await sitting_view(work, await visible_sitting(work, ctx, sitting))


@routes.get("/v1/sittings/{sitting}/clock", SITTER_OR_STAFF, during_exam=True)
async def get_sitting_clock(sitting: UUID, ctx: Context) -> schemas.SittingSummary:
    """The sitting without its questions, to learn of extra time, time given back, or its end."""
    async with ctx.work() as work:
        return sitting_summary(await visible_sitting(work, ctx, sitting), await database_time(work))


@routes.put("/v1/sittings/{sitting}/answers/{number}", SITTER, during_exam=True)
async def save_answer(
    sitting: UUID, number: NumberInPath, body: schemas.NewAnswer, ctx: Context
) -> SavedAnswer:
    """It is stored before this replies. In adaptive practice the first answer is final."""
    student = UUID(ctx.caller.sub)
    option = body.option
    async with ctx.work() as work:
        receipt = found(await store.save_answer(work, sitting, student, number, body), "sitting")
        is_adaptive = receipt.mode == SittingMode.ADAPTIVE
        # A refusal rolls the answer back with it.
        if receipt.is_open:
            require_enrolled(ctx.caller, receipt.course)
        if receipt.mode != SittingMode.EXAM:
            await require_no_exam(work, student)
        if not receipt.is_new:
            option = await store.saved_option(work, sitting, number)
            _require_saved(body.option, option, receipt)
        elif is_adaptive:
            answered = found(await store.get(work, sitting), "sitting")
            work.publish(found(attempts_event(answered, None, [number]), "answer"))
    feedback = await practice_feedback(ctx, sitting, number) if is_adaptive else None
    seconds = None if receipt.time_left is None else max(0, receipt.time_left.total_seconds())
    return SavedAnswer(option=option, seconds_left=seconds, feedback=feedback)


def _require_saved(wanted: str | None, saved: str | None, receipt: AnswerReceipt) -> None:
    """It is no fault to send the saved answer again, even after the end, or to be overtaken."""
    width = found(receipt.width, "question")
    is_adaptive = receipt.mode == SittingMode.ADAPTIVE
    if wanted and LETTERS.index(wanted) >= width:
        raise Problem(422, "invalid-request", f"The options are A to {LETTERS[width - 1]}.")
    if wanted is None and is_adaptive:
        raise Problem(422, "invalid-request", "In adaptive practice, choose an option.")
    if wanted != saved and not receipt.is_open:
        detail = "The sitting has ended, so this answer was not saved."
        raise Problem(409, "sitting-has-ended", detail)
    if wanted != saved and is_adaptive:
        raise Problem(409, "already-answered", f"You chose {saved}, and the first answer is final.")


@routes.put("/v1/sittings/{sitting}/end", SITTER, during_exam=True)
async def finish_sitting(sitting: UUID, ctx: Context) -> schemas.SittingSummary:
    """Hands it in. At its deadline, the server does so with the answers that were saved."""
    async with ctx.work() as work:
        stored = await visible_sitting(work, ctx, sitting, to_end=True)
        ended = await end_sitting(work, *await locked_with_exam(work, stored))
        return sitting_summary(ended, await database_time(work))


@routes.put("/v1/sittings/{sitting}/flags/{number}", SITTER, status=204, during_exam=True)
async def flag_question(
    sitting: UUID, number: NumberInPath, body: schemas.QuestionFlag, ctx: Context
) -> None:
    """It changes no score."""
    async with ctx.work() as work:
        student = UUID(ctx.caller.sub)
        mode = await store.set_flag(work, sitting, student, number, body.flagged)
        if found(mode, "question") is not SittingMode.EXAM:
            await require_no_exam(work, student)
