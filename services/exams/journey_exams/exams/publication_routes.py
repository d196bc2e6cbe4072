"""Publishing an exam, changing its window, and giving extra time."""

from datetime import datetime, timedelta
from uuid import UUID

from journey_contracts.common_events import NotificationKind
from journey_contracts.courses import CourseChanged
from journey_contracts.formatting import counted, moment
from journey_exams.deps import Deps
from journey_exams.exams import store
from journey_exams.exams.audiences import audience_of, members_of, students_of
from journey_exams.exams.closing_jobs import CloseExam
from journey_exams.exams.events import notify_students
from journey_exams.exams.exam import Exam, ExamAudience, Publication, Release, Window
from journey_exams.exams.schemas import ExamView, ExtraTime
from journey_exams.exams.terms import in_term, offering_for
from journey_exams.exams.views import exam_view, visible_exam
from journey_exams.outages.store import database_time
from journey_exams.sittings import store as sitting_store
from journey_exams.sittings.deadline_jobs import set_deadline
from journey_exams.sittings.image_jobs import queue_image_copies
from journey_exams.sittings.sitting import Sitting
from journey_runtime import Problem, Work, found, not_found
from journey_runtime.http import STAFF, ConditionalContext, Routes
from journey_school.courses import current_course

routes = Routes("exams")

_AVAILABLE = NotificationKind.EXAM_AVAILABLE
# A job's delay counts from the start of its transaction, and so would end a moment early.
_MARGIN = timedelta(seconds=1)


@routes.put("/v1/exams/{exam}/publication", STAFF)
async def publish_exam(exam: UUID, body: Window, ctx: ConditionalContext[Deps]) -> ExamView:
    """Sets or changes its window. Sittings that are under way follow. None is opened again."""
    async with ctx.work() as work:
        seen = await visible_exam(work, ctx, exam)
    course = found(await current_course(ctx, seen.course), "course")
    if body.offering not in (None, *(offering.id for offering in course.offerings)):
        raise not_found("term")
    if seen.publication and seen.publication.section == body.section:
        audience = seen.publication.audience
    else:
        audience = await audience_of(ctx, seen.course, body.section)
    # Or an outage that has just ended would be added to the times that are set here.
    await ctx.deps.heartbeat.try_to_beat(ctx.runtime)
    async with ctx.work() as work:
        stored = await store.locked(work, exam)
        ctx.require_unchanged(stored.current_etag())
        now = await database_time(work)
        before = stored.publication
        if before is None:
            await _require_publishable(work, stored, body.closes_at <= now)
            await queue_image_copies(work, stored.course, stored.item_versions)
        wanted = Publication(
            **dict(body),
            audience=audience,
            opens_on=body.opens_at.astimezone(ctx.caller.zone).date(),
            published_by=before.published_by if before else UUID(ctx.caller.sub),
            published_at=before.published_at if before else now,
        )
        window = await _with_term(work, stored, wanted, course)
        opens = moment(body.opens_at, ctx.caller.zone)
        closes = moment(body.closes_at, ctx.caller.zone)
        detail = f"{opens} to {closes}, {counted(body.minutes, 'minute')}"
        published = stored.changed(publication=window)
        saved = await _save_new_times(work, stored, published, "published", detail)
        has_moved = before is not None and now < body.closes_at and _is_news(before, window)
        if before is None or has_moved:
            students = await students_of(work, saved)
            when = f"It opens on {opens}."
            notify_students(work, students, saved, _AVAILABLE, "You have an exam", when)
        view = await exam_view(work, saved)
    # What was closed early is closed by the time of the reply.
    await ctx.deps.heartbeat.try_to_beat(ctx.runtime)
    return view


def _is_news(before: Publication, after: Publication) -> bool:
    return (before.opens_at, before.audience) != (after.opens_at, after.audience)


async def _with_term(
    work: Work, exam: Exam, wanted: Publication, course: CourseChanged
) -> Publication:
    before = exam.publication
    if before is None:
        return in_term(wanted, offering_for(course, wanted, stays=False))
    term = {"offering": before.audience.offering, "term": before.audience.term}
    wanted = wanted.model_copy(update={"audience": wanted.audience.model_copy(update=term)})
    if await store.has_sittings(work, exam.id):
        is_other_term = before.audience.offering and wanted.offering not in (None, term["offering"])
        if wanted.audience.section != before.audience.section or is_other_term:
            detail = "Students have begun it, so its section and its term can't change."
            raise Problem(409, "exam-was-sat", detail)
        return wanted
    # A closed exam that no one sat may be opened again, for the present term's students.
    is_set_anew = exam.students is not None and wanted.opens_at != before.opens_at
    return in_term(wanted, offering_for(course, wanted, stays=not is_set_anew))


async def _require_publishable(work: Work, exam: Exam, is_past: bool) -> None:
    if is_past:
        raise Problem(422, "invalid-request", "Its closing time has passed. Choose a later one.")
    questions = (await exam_view(work, exam)).questions
    for question in questions:
        if question.replaced_by:
            change = "another key" if question.bank_key else "another version"
            detail = (
                f"Question {question.number} has {change} in the bank. Use the approved versions."
            )
            raise Problem(409, "unfit-item", detail)
        if not question.is_approved:
            detail = f"Question {question.number} is no longer approved. Swap it."
            raise Problem(409, "unfit-item", detail)
    for question in questions:
        if first := question.case_differs_from:
            detail = (
                f"Questions {first} and {question.number} have different words for their shared "
                "case. Approve the case's other drafts and use those versions, or swap a question."
            )
            raise Problem(409, "case-differs", detail)


async def _save_new_times(work: Work, before: Exam, exam: Exam, action: str, detail: str) -> Exam:
    if exam.release.scores:
        detail = "Its results are out, so its times can't change."
        raise Problem(409, "results-are-released", detail)
    for sitting in await sitting_store.lock_unended(work, exam.id):
        if sitting.is_open:
            await set_deadline(work, sitting, _new_deadline(sitting, before, exam))
    left = exam.closes_for_all - await database_time(work)
    if exam.students is None or left > timedelta():
        # An exam that opens again follows the roster again. One that stays closed keeps its own.
        exam = exam.changed(students=None)
        work.queue(CloseExam(exam=exam.id), delay=left + _MARGIN)
    return await store.save(work, exam, action, detail)


def _new_deadline(sitting: Sitting, before: Exam, after: Exam) -> datetime:
    """It keeps any time beyond the window that an outage gave it, unless time is being cut."""
    start = sitting.student, sitting.started_at, sitting.given_back
    wanted = after.deadline_for(*start)
    is_cut = wanted < before.deadline_for(*start)
    return wanted if is_cut else max(wanted, sitting.deadline or wanted)


@routes.delete("/v1/exams/{exam}/publication", STAFF)
async def withdraw_exam(exam: UUID, ctx: ConditionalContext) -> ExamView:
    """Makes it a draft again, if no one has begun it."""
    async with ctx.work() as work:
        stored = await visible_exam(work, ctx, exam, lock=True)
        ctx.require_unchanged(stored.current_etag())
        if await store.has_sittings(work, exam):
            raise Problem(409, "exam-was-sat", "Students have begun it. Close it early instead.")
        draft = stored.changed(publication=None, students=None, release=Release())
        return await exam_view(work, await store.save(work, draft, "withdrawn"))


@routes.put("/v1/exams/{exam}/extra-time/{student}", STAFF)
async def give_extra_time(
    exam: UUID, student: UUID, body: ExtraTime, ctx: ConditionalContext
) -> ExamView:
    """It lengthens both their time limit and their window, also while they are sitting it."""
    async with ctx.work() as work:
        stored = await visible_exam(work, ctx, exam, lock=True)
        ctx.require_unchanged(stored.extra_time_etag(student))
        in_course = await members_of(work, stored.course, ExamAudience(), student)
        if not (in_course or await students_of(work, stored, student)):
            raise not_found("student")
        minutes = stored.extra_time | {student: body.minutes}
        wanted = stored.changed(extra_time={key: extra for key, extra in minutes.items() if extra})
        detail = f"{body.minutes} minutes for {student}"
        if stored.publication:
            saved = await _save_new_times(work, stored, wanted, "extra_time_given", detail)
        else:
            saved = await store.save(work, wanted, "extra_time_given", detail)
        return await exam_view(work, saved)
