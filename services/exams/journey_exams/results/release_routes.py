"""Releasing an exam's results, and dropping or rekeying a question in it."""

from uuid import UUID

from journey_contracts.base import next_version
from journey_contracts.common_events import NotificationKind
from journey_contracts.formatting import counted
from journey_contracts.items import LETTERS
from journey_exams.deps import Deps
from journey_exams.exams import store as exam_store
from journey_exams.exams.audiences import students_of
from journey_exams.exams.closing_jobs import with_final_roster
from journey_exams.exams.events import notify_students
from journey_exams.exams.exam import Exam, Release
from journey_exams.exams.schemas import ExamView
from journey_exams.exams.views import exam_view, visible_exam
from journey_exams.outages.store import accounted_until, database_time
from journey_exams.read_models.store import contents_of
from journey_exams.results.schemas import Ruling
from journey_exams.results.scoring import score_of
from journey_exams.sittings import store as sitting_store
from journey_exams.sittings.deadline_jobs import SendAttempts, end_sitting
from journey_runtime import Problem, Work
from journey_runtime.http import STAFF, ConditionalContext, Routes

routes = Routes("exams")

_RELEASED = NotificationKind.RESULTS_RELEASED


@routes.put("/v1/exams/{exam}/release", STAFF)
async def release_results(exam: UUID, body: Release, ctx: ConditionalContext[Deps]) -> ExamView:
    """Once everyone has finished, or the window has closed. Change the window to close early."""
    await ctx.deps.heartbeat.try_to_beat(ctx.runtime)
    async with ctx.work() as work:
        stored = await visible_exam(work, ctx, exam, lock=True)
        ctx.require_unchanged(stored.current_etag())
        if body.scores and not stored.release.scores:
            await _require_over(work, stored)
            stored = await with_final_roster(work, stored)
            students = stored.students or ()
            notify_students(
                work, students, stored, _RELEASED, "Your result is out", "You can read it now."
            )
        if body.scores != stored.release.scores:
            stored = _with_attempts_resent(work, stored)
        detail = ", ".join(name for name, is_out in body if is_out) or "nothing"
        saved = await exam_store.save(work, stored.changed(release=body), "released", detail)
        return await exam_view(work, saved)


async def _require_over(work: Work, exam: Exam) -> None:
    now = await accounted_until(work)
    sittings = await sitting_store.of_exam(work, exam.id, lock=True)
    absent = await students_of(work, exam) - {sitting.student for sitting in sittings}
    waiting = sum(now < exam.closes_for(student) for student in absent)
    waiting += sum(sitting.is_open for sitting in sittings)
    if waiting or (not sittings and now < exam.published.closes_at):
        detail = f"{counted(waiting, 'student')} may still answer. Wait, or close it early."
        if exam.closes_for_all <= await database_time(work):
            detail = "Students are getting back the time of an outage. Try again after it."
        raise Problem(409, "exam-is-open", detail)
    for sitting in sittings:
        await end_sitting(work, sitting, exam)


def _with_attempts_resent(work: Work, exam: Exam) -> Exam:
    work.queue(SendAttempts(exam=exam.id))
    return exam.changed(marking=next_version(exam.marking))


@routes.put("/v1/exams/{exam}/questions/{number}/ruling", STAFF)
async def rule_on_question(
    exam: UUID, number: int, body: Ruling, ctx: ConditionalContext
) -> ExamView:
    """Drops or rekeys it in this exam, and not in the bank. Scores and mastery follow."""
    async with ctx.work() as work:
        stored = await visible_exam(work, ctx, exam, lock=True)
        question = stored.question(number)
        stored.require_published()
        ctx.require_unchanged(question.current_etag())
        (content,) = await contents_of(work, [(question.item, question.version)])
        if {*body.rekeyed_to} - {*LETTERS[: len(content.options)]}:
            detail = f"The question has {len(content.options)} options."
            raise Problem(422, "invalid-request", detail)
        keys = tuple(sorted(set(body.rekeyed_to)))
        questions = stored.with_question(number, dropped=body.dropped, rekeyed_to=keys)
        if all(other.dropped for other in questions):
            raise Problem(409, "last-question", "An exam needs one question that counts.")
        ruling = "dropped" if body.dropped else f"keyed {', '.join(keys)}" if keys else "restored"
        wanted = _with_attempts_resent(work, stored.changed(questions=questions))
        if stored.release.scores:
            await _notify_of_new_scores(work, stored, wanted)
        detail = f"question {number} {ruling}: {body.reason}"
        return await exam_view(work, await exam_store.save(work, wanted, "ruled_on", detail))


async def _notify_of_new_scores(work: Work, before: Exam, after: Exam) -> None:
    contents = await contents_of(work, after.item_versions)
    students = [
        sitting.student
        for sitting in await sitting_store.of_exam(work, after.id)
        if score_of(sitting, contents, before) != score_of(sitting, contents, after)
    ]
    body = "A question has been marked again. You can read your new result now."
    notify_students(work, students, after, _RELEASED, "Your result has changed", body)
