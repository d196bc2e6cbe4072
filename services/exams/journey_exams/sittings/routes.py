"""Sitting an exam, and what every sitting shares."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID, uuid4

from fastapi import Path
from pydantic import Field

from journey_contracts.attempts import Letter
from journey_contracts.base import Model
from journey_contracts.formatting import moment
from journey_contracts.items import LETTERS
from journey_contracts.roles import Role
from journey_contracts.sittings import EXAM_UNDER_WAY_PATH, ExamUnderWay
from journey_exams.access.rules import SITTER, SITTER_OR_STAFF, require_fresh_token
from journey_exams.assembly.blueprint import MOST_QUESTIONS
from journey_exams.copies import contents_of
from journey_exams.outages.store import accounted_until
from journey_exams.papers import store as exams
from journey_exams.papers.audiences import students_of
from journey_exams.papers.exam import Release
from journey_exams.sittings import practice, store
from journey_exams.sittings.ending import end_sitting, locked_with_exam, set_deadline
from journey_exams.sittings.feedback import Feedback
from journey_exams.sittings.sitting import Sitting, SittingMode
from journey_exams.sittings.views import (
    SittingSummary,
    SittingView,
    described,
    require_enrolled,
    require_no_exam,
    summary,
    visible,
)
from journey_runtime import Problem, found, not_found
from journey_runtime.http import STUDENT, Context, Page, Paging, Routes
from journey_runtime.http.exam_lock import exam_under_way
from journey_runtime.postgres import WhereClause

routes = Routes("sittings")

# One statement, as a whole class saves at once. The lock keeps the sitting from ending under it.
_SAVE = """
    WITH own AS (
        SELECT mode, course, widths[$3] AS width, deadline - clock_timestamp() AS time_left,
               ended_at IS NULL AND coalesce(deadline > accounted_until(), true) AS is_open
        FROM sittings WHERE id = $1 AND student = $2 FOR SHARE
    ), saved AS (
        INSERT INTO answers AS kept (sitting, number, option, sequence, answered_at)
        SELECT $1, $3, $4, coalesce($6::bigint, 0), clock_timestamp() FROM own
        WHERE is_open AND $5 < width AND (mode <> 'adaptive' OR $4::text IS NOT NULL)
        ON CONFLICT (sitting, number) DO UPDATE
        SET option = $4, sequence = coalesce($6, kept.sequence), answered_at = excluded.answered_at
        WHERE (SELECT mode FROM own) <> 'adaptive' AND coalesce($6 > kept.sequence, true)
        RETURNING true AS is_new
    )
    SELECT * FROM own LEFT JOIN saved ON true
"""


class OwnExam(Model):
    id: UUID
    course: UUID
    title: str
    status: Literal["upcoming", "open", "sitting", "finished", "missed"]
    questions: int
    opens_at: datetime
    closes_at: datetime
    minutes: int
    """Both include the student's extra time."""
    sitting: UUID | None
    release: Release


class NewAnswer(Model):
    option: Letter | None
    """Null takes the answer back."""
    sequence: int | None = Field(default=None, ge=1, lt=2**63)
    """Any number that rises, so that a request that was held up can't undo a later one."""


class SavedAnswer(Model):
    option: str | None
    """What now stands."""
    seconds_left: float | None
    feedback: Feedback | None = None
    """Only in adaptive practice."""


@routes.get("/v1/me/exams", SITTER, during_exam=True)
async def list_own_exams(ctx: Context) -> list[OwnExam]:
    student, listed = UUID(ctx.caller.sub), []
    async with ctx.work() as work:
        sat = {
            it.exam: it
            for it in await store.where(work, "student = $1 AND exam IS NOT NULL", student)
        }
        now = await exams.now(work)
        accounted = await accounted_until(work)
        courses = *ctx.caller.courses, *ctx.caller.past_courses
        for exam in await exams.published_in(work, {*courses, *(it.course for it in sat.values())}):
            sitting, opens_at, closes_at = (
                sat.get(exam.id),
                exam.published.opens_at,
                exam.closes_for(student),
            )
            status = "upcoming" if now < opens_at else "open" if accounted < closes_at else "missed"
            if sitting or await students_of(work, exam, student):
                own = {
                    "status": status
                    if sitting is None
                    else "sitting"
                    if sitting.is_open
                    else "finished",
                    "questions": len(exam.questions),
                    "sitting": sitting.id if sitting else None,
                }
                times = {
                    "opens_at": opens_at,
                    "closes_at": closes_at,
                    "minutes": exam.minutes_for(student),
                }
                listed.append(OwnExam.model_validate(dict(exam) | own | times))
    return listed


@routes.get(EXAM_UNDER_WAY_PATH, STUDENT, public=False, during_exam=True)
async def get_exam_under_way(ctx: Context) -> ExamUnderWay | None:
    async with ctx.work() as work:
        return await store.exam_under_way(work, UUID(ctx.caller.sub))


@routes.post("/v1/exams/{exam}/sittings", SITTER, during_exam=True)
async def start_sitting(exam: UUID, ctx: Context) -> SittingView:
    """Starts the clock. Asking again gives the same sitting, with its answers and its time left."""
    student = UUID(ctx.caller.sub)
    async with ctx.work() as work:
        held = await exams.locked(work, exam, shared=True)
        await work.lock(f"sitting/{exam}/{student}")
        if begun := await store.where(work, "exam = $1 AND student = $2", exam, student):
            if begun[0].is_open:
                require_enrolled(ctx.caller, held.course)
            return await described(work, begun[0])
        require_fresh_token(ctx.request)
        is_theirs = held.course in (*ctx.caller.courses, *ctx.caller.past_courses)
        if not (is_theirs and await students_of(work, held, student)):
            raise not_found("exam")
        now, opens_at = await exams.now(work), held.published.opens_at
        has_closed = held.release.scores or held.closes_for(student) <= await accounted_until(work)
        if has_closed or now < opens_at:
            when = (
                f"opens on {moment(opens_at, ctx.caller.zone)}" if now < opens_at else "has closed"
            )
            raise Problem(409, "exam-is-not-open", f"The exam {when}.")
        items, versions = zip(*held.editions, strict=True)
        sitting = Sitting(
            id=uuid4(),
            student=student,
            course=held.course,
            mode=SittingMode.EXAM,
            exam=exam,
            length=len(items),
            items=items,
            versions=versions,
            widths=tuple(len(each.options) for each in await contents_of(work, held.editions)),
            started_at=now,
        )
        return await described(
            work, await set_deadline(work, sitting, held.deadline_for(student, now))
        )


@routes.get("/v1/sittings", SITTER_OR_STAFF, during_exam=True)
async def list_sittings(
    ctx: Context,
    window: Paging,
    course: UUID | None = None,
    student: UUID | None = None,
    mode: SittingMode | None = None,
) -> Page[SittingSummary]:
    """A student's own, or those of a teacher's courses. Newest first.

    While a student sits an exam, their practice is left out.
    """
    where = WhereClause()
    if ctx.caller.role is Role.STUDENT:
        where.add("student = ?", UUID(ctx.caller.sub))
        async with ctx.work() as work:
            if exam := await store.exam_under_way(work, UUID(ctx.caller.sub)):
                if mode not in (None, SittingMode.EXAM):
                    raise exam_under_way(exam.title)
                mode = SittingMode.EXAM
    else:
        where.among("course", ctx.caller.visible_courses)
    for name, value in (("course", course), ("student", student), ("mode", mode)):
        where.add(f"{name} = ?", value)
    order = window.falling("started_at", "sittings", where)
    condition = f"{where} {order}"
    async with ctx.work() as work:
        listed, now = await store.where(work, condition, *where.values), await exams.now(work)
    return window.page([summary(each, now) for each in listed])


@routes.get("/v1/sittings/{sitting}", SITTER_OR_STAFF, during_exam=True)
async def get_sitting(sitting: UUID, ctx: Context) -> SittingView:
    async with ctx.work() as work:
        return await described(work, await visible(work, ctx, sitting))


@routes.get("/v1/sittings/{sitting}/clock", SITTER_OR_STAFF, during_exam=True)
async def get_sitting_clock(sitting: UUID, ctx: Context) -> SittingSummary:
    """The sitting without its questions, to learn of extra time, time given back, or its end."""
    async with ctx.work() as work:
        return summary(await visible(work, ctx, sitting), await exams.now(work))


@routes.put("/v1/sittings/{sitting}/answers/{number}", SITTER, during_exam=True)
async def save_answer(
    sitting: UUID,
    number: Annotated[int, Path(ge=1, le=MOST_QUESTIONS)],
    body: NewAnswer,
    ctx: Context,
) -> SavedAnswer:
    """It is stored before this replies. In adaptive practice the first answer is final."""
    option, place = body.option, LETTERS.index(body.option or "A")
    async with ctx.work() as work:
        asked = sitting, UUID(ctx.caller.sub), number, option, place, body.sequence
        row = found(await work.db.fetchrow(_SAVE, *asked), "sitting")
        mode, course, width, left, is_open, is_new = row
        # A refusal takes the answer back with it.
        if is_open:
            require_enrolled(ctx.caller, course)
        if mode != SittingMode.EXAM:
            await require_no_exam(work, UUID(ctx.caller.sub))
        if not is_new:
            query = "SELECT option FROM answers WHERE sitting = $1 AND number = $2"
            option = await work.db.fetchval(query, sitting, number)
            _require_saved(body.option, option, mode, found(width, "question"), is_open)
        elif mode == SittingMode.ADAPTIVE:
            await practice.record(work, sitting, number)
    feedback = (
        await practice.feedback_on(ctx, sitting, number) if mode == SittingMode.ADAPTIVE else None
    )
    seconds = None if left is None else max(0, left.total_seconds())
    return SavedAnswer(option=option, seconds_left=seconds, feedback=feedback)


def _require_saved(
    wanted: str | None, held: str | None, mode: SittingMode, width: int, is_open: bool
) -> None:
    """Sending again what stands is no fault, even after the end. Nor is being overtaken."""
    if wanted and LETTERS.index(wanted) >= width:
        raise Problem(422, "invalid-request", f"The options are A to {LETTERS[width - 1]}.")
    if wanted is None and mode == SittingMode.ADAPTIVE:
        raise Problem(422, "invalid-request", "In adaptive practice, choose an option.")
    if wanted != held and not is_open:
        raise Problem(
            409, "sitting-has-ended", "The sitting has ended, so this answer was not saved."
        )
    if wanted != held and mode == SittingMode.ADAPTIVE:
        raise Problem(409, "already-answered", f"You chose {held}, and the first answer is final.")


@routes.put("/v1/sittings/{sitting}/end", SITTER, during_exam=True)
async def finish_sitting(sitting: UUID, ctx: Context) -> SittingSummary:
    """Hands it in. At its deadline, the server does so with the answers that were saved."""
    async with ctx.work() as work:
        held = await locked_with_exam(work, await visible(work, ctx, sitting, to_end=True))
        return summary(await end_sitting(work, *held), await exams.now(work))
