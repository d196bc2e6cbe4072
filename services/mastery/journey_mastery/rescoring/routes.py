from uuid import UUID

from journey_contracts.items import LETTERS
from journey_mastery import job_queue_store
from journey_mastery.access import visible_item
from journey_mastery.attempts.store import counted_attempts, keys_of_exams
from journey_mastery.deps import Deps
from journey_mastery.read_models.store import exams_by_id
from journey_mastery.rescoring import store
from journey_mastery.rescoring.changed_keys import changed_keys_of_item
from journey_mastery.rescoring.schemas import ChangedKey, Rescoring
from journey_runtime import Problem, not_found
from journey_runtime.http import STAFF, ConditionalContext, Context, Routes, etag_of

routes = Routes("item statistics")


@routes.get("/v1/items/{item}/changed-keys", STAFF)
async def list_changed_keys(item: UUID, ctx: Context) -> list[ChangedKey]:
    """The exams that have a key which the bank has changed since, and those that were rescored."""
    async with ctx.work() as work:
        await visible_item(work, ctx, item)
        return await changed_keys_of_item(work, item)


@routes.put("/v1/item-analyses/{exam}/keys/{item}", STAFF, status=204)
async def rescore_question(
    exam: UUID, item: UUID, body: Rescoring, ctx: ConditionalContext[Deps]
) -> None:
    """Marks an exam from elsewhere again. Its analysis, mastery and alerts follow."""
    async with ctx.work() as work:
        await job_queue_store.lock_attempts(work)
        facts = await visible_item(work, ctx, item)
        attempts = await counted_attempts(work, exam=exam, item=item)
        answers = [attempt for attempt in attempts if attempt.version.number == body.item_version]
        if not answers:
            raise not_found("question in this exam")
        stored = (await exams_by_id(work, [exam]))[exam]
        if stored.is_ours:
            detail = "This exam was sat here. Rekey the question in the exam, and all else follows."
            raise Problem(409, "exam-is-ours", detail)
        if not any(answer.option for answer in answers):
            detail = "Only scores were sent, and not the options chosen. Import corrected scores."
            raise Problem(409, "options-not-known", detail)
        letters = LETTERS[: answers[0].version.options]
        if body.key and body.key not in letters:
            detail = f"The question has the options A to {letters[-1]}."
            raise Problem(422, "invalid-request", detail)
        keys = (await keys_of_exams(work, [exam]))[exam]
        before = keys.rescored.get((item, body.item_version))
        ctx.require_unchanged(etag_of(before))
        if before == body.key:
            return
        await store.set_rescoring(work, exam, item, body.item_version, body.key)
        since = {answer.student: answer.at.date() for answer in reversed(answers)}
        await job_queue_store.queue_replay(work, since)
        await job_queue_store.queue_item_analysis(work, [exam])
        await job_queue_store.queue_alert_reassessment(work, since)
        marked = f"with the key {body.key}" if body.key else "as it first was"
        detail = f"One question is now marked {marked}"
        work.audit("exam.rescored", exam, stored.title, course=facts.course, detail=detail)
