"""Setting an exam, and releasing its results."""

from datetime import datetime, timedelta
from uuid import UUID

from pydantic import Field

from journey_contracts.attempts import Letter
from journey_contracts.base import Model, Note, next_version
from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.courses import CourseChanged
from journey_contracts.formatting import counted, moment
from journey_contracts.items import LETTERS
from journey_exams.copies import contents_of
from journey_exams.outages.heartbeat import catch_up
from journey_exams.outages.store import accounted_until
from journey_exams.papers import store
from journey_exams.papers.audiences import audience_of, members_of, students_of
from journey_exams.papers.closing import CloseExam, closed
from journey_exams.papers.exam import Exam, ExamAudience, Publication, Release, Window
from journey_exams.papers.routes import ExamView, described, visible
from journey_exams.papers.terms import in_term, latest_course, offering_for
from journey_exams.sittings import store as sittings
from journey_exams.sittings.ending import SendAttempts, end_sitting, set_deadline
from journey_exams.sittings.images import queue_copies
from journey_exams.sittings.marking import score_of
from journey_exams.sittings.sitting import Sitting
from journey_runtime import Problem, Work, not_found
from journey_runtime.http import STAFF, ConditionalContext, Routes

routes = Routes("exams")

# A job's delay counts from the start of its transaction, and so would end a moment early.
_MARGIN = timedelta(seconds=1)
_NEWS = {
    NotificationKind.EXAM_AVAILABLE: "You have an exam",
    NotificationKind.RESULTS_RELEASED: "Your result is out",
}


class ExtraTime(Model):
    minutes: int = Field(ge=0, le=1440)


class Ruling(Model):
    """With neither `dropped` nor `rekeyed_to`, the question is as it was set."""

    dropped: bool = False
    rekeyed_to: tuple[Letter, ...] = Field(default=(), max_length=len(LETTERS))
    """Each of these options earns the mark."""
    reason: Note


@routes.put("/v1/exams/{exam}/publication", STAFF)
async def publish_exam(exam: UUID, body: Window, ctx: ConditionalContext) -> ExamView:
    """Sets or changes its window. Sittings that are under way follow. None is opened again."""
    async with ctx.work() as work:
        seen = await visible(work, ctx, exam)
    course = await latest_course(ctx, seen.course)
    if body.offering not in (None, *(offering.id for offering in course.offerings)):
        raise not_found("term")
    if seen.publication and seen.publication.section == body.section:
        audience = seen.publication.audience
    else:
        audience = await audience_of(ctx, seen.course, body.section)
    # Or an outage that has just ended would be added to the times that are set here.
    await catch_up(ctx.runtime)
    async with ctx.work() as work:
        held = await store.locked(work, exam)
        ctx.require_unchanged(held.current_etag())
        now = await store.now(work)
        before = held.publication
        if before is None:
            await _require_fit(work, held, body.closes_at <= now)
            await queue_copies(work, held.course, held.editions)
        wanted = Publication(
            **dict(body),
            audience=audience,
            opens_on=body.opens_at.astimezone(ctx.caller.zone).date(),
            published_by=before.published_by if before else UUID(ctx.caller.sub),
            published_at=before.published_at if before else now,
        )
        window = await _with_term(work, held, wanted, course)
        opens = moment(body.opens_at, ctx.caller.zone)
        closes = moment(body.closes_at, ctx.caller.zone)
        detail = f"{opens} to {closes}, {counted(body.minutes, 'minute')}"
        saved = await _retimed(work, held, held.changed(publication=window), "published", detail)
        has_moved = before is not None and now < body.closes_at and _is_news(before, window)
        if before is None or has_moved:
            await _tell(work, saved, NotificationKind.EXAM_AVAILABLE, f"It opens on {opens}.")
        view = await described(work, saved)
    # What was closed early is closed by the time of the reply.
    await catch_up(ctx.runtime)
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
    # One that no one sat may be set anew, for the students of today.
    is_set_anew = exam.students is not None and wanted.opens_at != before.opens_at
    return in_term(wanted, offering_for(course, wanted, stays=not is_set_anew))


async def _require_fit(work: Work, exam: Exam, is_past: bool) -> None:
    if is_past:
        raise Problem(422, "invalid-request", "Its closing time has passed. Choose a later one.")
    questions = (await described(work, exam)).questions
    for each in questions:
        if each.replaced_by:
            change = "another key" if each.bank_key else "another version"
            detail = f"Question {each.number} has {change} in the bank. Use the approved versions."
            raise Problem(409, "unfit-item", detail)
        if not each.is_approved:
            raise Problem(
                409, "unfit-item", f"Question {each.number} is no longer approved. Swap it."
            )
    for question in questions:
        if first := question.case_differs_from:
            detail = (
                f"Questions {first} and {question.number} have different words for their shared "
                "case. Approve the case's other drafts and use those versions, or swap a question."
            )
            raise Problem(409, "case-differs", detail)


async def _retimed(work: Work, before: Exam, exam: Exam, action: str, detail: str) -> Exam:
    if exam.release.scores:
        raise Problem(
            409, "results-are-released", "Its results are out, so its times can't change."
        )
    for sitting in await sittings.where(work, "exam = $1 AND ended_at IS NULL", exam.id, lock=True):
        if sitting.is_open:
            await set_deadline(work, sitting, _new_deadline(sitting, before, exam))
    left = exam.closes_for_all - await store.now(work)
    if exam.students is None or left > timedelta():
        # One that stays closed keeps the roster that it closed with.
        exam = exam.changed(students=None)
        work.queue(CloseExam(exam=exam.id), delay=left + _MARGIN)
    return await store.save(work, exam, action, detail)


def _new_deadline(sitting: Sitting, before: Exam, after: Exam) -> datetime:
    """What an outage gave it beyond the window stays, unless its time is being cut."""
    start = sitting.student, sitting.started_at, sitting.given_back
    wanted = after.deadline_for(*start)
    is_cut = wanted < before.deadline_for(*start)
    return wanted if is_cut else max(wanted, sitting.deadline or wanted)


async def _tell(work: Work, exam: Exam, kind: NotificationKind, body: str) -> None:
    if people := tuple(sorted(await students_of(work, exam))):
        work.publish(
            NotificationRequested(
                kind=kind,
                people=people,
                course=exam.course,
                title=f"{_NEWS[kind]}: {exam.title}",
                body=body,
                link="/v1/me/exams",
                about=str(exam.id),
            )
        )


@routes.delete("/v1/exams/{exam}/publication", STAFF)
async def withdraw_exam(exam: UUID, ctx: ConditionalContext) -> ExamView:
    """Makes it a draft again, if no one has begun it."""
    async with ctx.work() as work:
        held = await visible(work, ctx, exam, lock=True)
        ctx.require_unchanged(held.current_etag())
        if await store.has_sittings(work, exam):
            raise Problem(409, "exam-was-sat", "Students have begun it. Close it early instead.")
        draft = held.changed(publication=None, students=None, release=Release())
        return await described(work, await store.save(work, draft, "withdrawn"))


@routes.put("/v1/exams/{exam}/extra-time/{student}", STAFF)
async def give_extra_time(
    exam: UUID, student: UUID, body: ExtraTime, ctx: ConditionalContext
) -> ExamView:
    """It lengthens both their time limit and their window, also while they are sitting it."""
    async with ctx.work() as work:
        held = await visible(work, ctx, exam, lock=True)
        ctx.require_unchanged(held.extra_time_etag(student))
        in_course = await members_of(work, held.course, ExamAudience(), student)
        if not (in_course or await students_of(work, held, student)):
            raise not_found("student")
        minutes = {key: it for key, it in (held.extra_time | {student: body.minutes}).items() if it}
        wanted, said = (
            held.changed(extra_time=minutes),
            ("extra_time_given", f"{body.minutes} minutes for {student}"),
        )
        if held.publication:
            saved = await _retimed(work, held, wanted, *said)
        else:
            saved = await store.save(work, wanted, *said)
        return await described(work, saved)


@routes.put("/v1/exams/{exam}/release", STAFF)
async def release_results(exam: UUID, body: Release, ctx: ConditionalContext) -> ExamView:
    """Once everyone has finished, or the window has closed. Change the window to close early."""
    await catch_up(ctx.runtime)
    async with ctx.work() as work:
        held = await visible(work, ctx, exam, lock=True)
        ctx.require_unchanged(held.current_etag())
        if body.scores and not held.release.scores:
            await _require_over(work, held)
            held = await closed(work, held)
            await _tell(work, held, NotificationKind.RESULTS_RELEASED, "You can read it now.")
        if body.scores != held.release.scores:
            held = _marked_again(work, held)
        detail = ", ".join(name for name, is_out in body if is_out) or "nothing"
        return await described(
            work, await store.save(work, held.changed(release=body), "released", detail)
        )


async def _require_over(work: Work, exam: Exam) -> None:
    now = await accounted_until(work)
    sat = {
        each.student: each for each in await sittings.where(work, "exam = $1", exam.id, lock=True)
    }
    absent = await students_of(work, exam) - sat.keys()
    waiting = sum(now < exam.closes_for(each) for each in absent) + sum(
        it.is_open for it in sat.values()
    )
    if waiting or (not sat and now < exam.published.closes_at):
        detail = f"{counted(waiting, 'student')} may still answer. Wait, or close it early."
        if exam.closes_for_all <= await store.now(work):
            detail = "Students are getting back the time of an outage. Try again after it."
        raise Problem(409, "exam-is-open", detail)
    for sitting in sat.values():
        await end_sitting(work, sitting, exam)


def _marked_again(work: Work, exam: Exam) -> Exam:
    work.queue(SendAttempts(exam=exam.id))
    return exam.changed(marking=next_version(exam.marking))


@routes.put("/v1/exams/{exam}/questions/{number}/ruling", STAFF)
async def rule_on_question(
    exam: UUID, number: int, body: Ruling, ctx: ConditionalContext
) -> ExamView:
    """Drops or rekeys it in this exam, and not in the bank. Scores and mastery follow."""
    async with ctx.work() as work:
        held = await visible(work, ctx, exam, lock=True)
        question, _ = held.question(number), held.published
        ctx.require_unchanged(question.current_etag())
        (content,) = await contents_of(work, [(question.item, question.version)])
        if {*body.rekeyed_to} - {*LETTERS[: len(content.options)]}:
            raise Problem(
                422, "invalid-request", f"The question has {len(content.options)} options."
            )
        keys = tuple(sorted(set(body.rekeyed_to)))
        questions = held.with_question(number, dropped=body.dropped, rekeyed_to=keys)
        if all(each.dropped for each in questions):
            raise Problem(409, "last-question", "An exam needs one question that counts.")
        ruling = "dropped" if body.dropped else f"keyed {', '.join(keys)}" if keys else "restored"
        wanted = _marked_again(work, held.changed(questions=questions))
        if held.release.scores:
            await _tell_of_new_scores(work, held, wanted)
        detail = f"question {number} {ruling}: {body.reason}"
        return await described(work, await store.save(work, wanted, "ruled_on", detail))


async def _tell_of_new_scores(work: Work, before: Exam, after: Exam) -> None:
    contents = await contents_of(work, after.editions)
    people = sorted(
        sitting.student
        for sitting in await sittings.where(work, "exam = $1", after.id)
        if score_of(sitting, contents, before) != score_of(sitting, contents, after)
    )
    if people:
        work.publish(
            NotificationRequested(
                kind=NotificationKind.RESULTS_RELEASED,
                people=tuple(people),
                course=after.course,
                title=f"Your result has changed: {after.title}",
                body="A question has been marked again. You can read your new result now.",
                link="/v1/me/exams",
                about=str(after.id),
            )
        )
