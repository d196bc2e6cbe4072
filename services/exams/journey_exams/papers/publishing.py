"""Setting an exam, and releasing its results."""

from datetime import datetime, timedelta
from uuid import UUID

from pydantic import Field

from journey_contracts.attempts import Letter
from journey_contracts.base import Model, Note, next_version
from journey_contracts.items import LETTERS
from journey_contracts.reports import NotificationKind, NotificationRequested
from journey_exams.copies import contents_of
from journey_exams.papers import store
from journey_exams.papers.audiences import audience_of, members_of, students_of
from journey_exams.papers.closing import CloseExam, closed
from journey_exams.papers.exam import Exam, ExamAudience, Publication, Release, Window
from journey_exams.papers.routes import ExamView, described, visible
from journey_exams.sittings import store as sittings
from journey_exams.sittings.ending import SendAttempts, end_sitting, set_deadline
from journey_runtime.http.calls import Call
from journey_runtime.http.problems import Problem, not_found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF
from journey_runtime.work import Work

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
async def publish_exam(exam: UUID, body: Window, call: Call) -> ExamView:
    """Sets or changes its window. Sittings that are under way follow. None is opened again."""
    async with call.work() as work:
        course = (await visible(work, call, exam)).course
    audience = await audience_of(call, course, body.section)
    async with call.work() as work:
        held, now = await store.locked(work, exam), await store.now(work)
        before = held.publication
        if before is None:
            await _require_fit(work, held, body.closes_at <= now)
        elif before.audience != audience and await _has_sittings(work, exam):
            raise Problem(
                409, "exam-was-sat", "Students have begun it, so its section can't change."
            )
        signed = dict(before) if before else {"published_by": call.caller.sub, "published_at": now}
        publication = Publication(**signed | dict(body) | {"audience": audience})
        detail = (
            f"{body.opens_at.isoformat()} to {body.closes_at.isoformat()}, {body.minutes} minutes"
        )
        saved = await _retimed(work, held.changed(publication=publication), "published", detail)
        if before is None:
            await _tell(
                work,
                saved,
                NotificationKind.EXAM_AVAILABLE,
                f"It opens at {body.opens_at:%Y-%m-%d %H:%M %Z}.",
            )
        return await described(work, saved)


async def _require_fit(work: Work, exam: Exam, is_past: bool) -> None:
    if is_past:
        raise Problem(422, "invalid-request", "closes_at has passed.")
    for each in (await described(work, exam)).questions:
        if not each.is_approved:
            raise Problem(
                409, "unfit-item", f"Question {each.number} is no longer approved. Swap it."
            )


async def _has_sittings(work: Work, exam: UUID) -> bool:
    return bool(await work.db.fetchval("SELECT true FROM sittings WHERE exam = $1 LIMIT 1", exam))


async def _retimed(work: Work, exam: Exam, action: str, detail: str) -> Exam:
    if exam.release.scores:
        raise Problem(
            409, "results-are-released", "Its results are out, so its times can't change."
        )
    for sitting in await sittings.where(work, "exam = $1 AND ended_at IS NULL", exam.id, lock=True):
        await set_deadline(work, sitting, exam.deadline_for(sitting.student, sitting.started_at))
    left = exam.closes_for_all - await store.now(work)
    work.queue(CloseExam(exam=exam.id), delay=left + _MARGIN)
    return await store.save(work, exam.changed(students=None), action, detail)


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
async def withdraw_exam(exam: UUID, call: Call) -> ExamView:
    """Makes it a draft again, if no one has begun it."""
    async with call.work() as work:
        held = await visible(work, call, exam, lock=True)
        if await _has_sittings(work, exam):
            raise Problem(409, "exam-was-sat", "Students have begun it. Close it early instead.")
        draft = held.changed(publication=None, students=None, release=Release())
        return await described(work, await store.save(work, draft, "withdrawn"))


@routes.put("/v1/exams/{exam}/extra-time/{student}", STAFF)
async def give_extra_time(exam: UUID, student: UUID, body: ExtraTime, call: Call) -> ExamView:
    """It lengthens both their time limit and their window, also while they are sitting it."""
    async with call.work() as work:
        held = await visible(work, call, exam, lock=True)
        if not await members_of(work, held.course, ExamAudience(), student):
            raise not_found("student")
        minutes = {key: it for key, it in (held.extra_time | {student: body.minutes}).items() if it}
        wanted, said = (
            held.changed(extra_time=minutes),
            ("extra_time_given", f"{body.minutes} minutes for {student}"),
        )
        saved = await (_retimed if held.publication else store.save)(work, wanted, *said)
        return await described(work, saved)


@routes.put("/v1/exams/{exam}/release", STAFF)
async def release_results(exam: UUID, body: Release, call: Call) -> ExamView:
    """Once everyone has finished, or the window has closed. Change the window to close early."""
    async with call.work() as work:
        held, now = await visible(work, call, exam, lock=True), await store.now(work)
        if body.scores and not held.release.scores:
            await _require_over(work, held, now)
            held = await closed(work, held)
            await _tell(work, held, NotificationKind.RESULTS_RELEASED, "You can read it now.")
        if body.scores != held.release.scores:
            held = _marked_again(work, held)
        detail = ", ".join(name for name, is_out in body if is_out) or "nothing"
        return await described(
            work, await store.save(work, held.changed(release=body), "released", detail)
        )


async def _require_over(work: Work, exam: Exam, now: datetime) -> None:
    sat = {
        each.student: each for each in await sittings.where(work, "exam = $1", exam.id, lock=True)
    }
    absent = await students_of(work, exam) - sat.keys()
    waiting = sum(now < exam.closes_for(each) for each in absent) + sum(
        it.is_open(now) for it in sat.values()
    )
    if waiting or (not sat and now < exam.published.closes_at):
        raise Problem(
            409, "exam-is-open", f"{waiting} students may still answer. Wait, or close it early."
        )
    for sitting in sat.values():
        await end_sitting(work, sitting, exam)


def _marked_again(work: Work, exam: Exam) -> Exam:
    work.queue(SendAttempts(exam=exam.id))
    return exam.changed(marking=next_version(exam.marking))


@routes.put("/v1/exams/{exam}/questions/{number}/ruling", STAFF)
async def rule_on_question(exam: UUID, number: int, body: Ruling, call: Call) -> ExamView:
    """Drops or rekeys it in this exam, and not in the bank. Scores and mastery follow."""
    async with call.work() as work:
        held = await visible(work, call, exam, lock=True)
        question, _ = held.question(number), held.published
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
        detail = f"question {number} {ruling}: {body.reason}"
        return await described(work, await store.save(work, wanted, "ruled_on", detail))
