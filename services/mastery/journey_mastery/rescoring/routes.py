from datetime import date
from uuid import UUID

from pydantic import Field

from journey_contracts.attempts import Letter
from journey_contracts.base import Model
from journey_contracts.common_events import ActionAudited
from journey_contracts.items import LETTERS
from journey_mastery import follow_up_store
from journey_mastery.attempts.scoring import attempts_where
from journey_mastery.read_models.items import ItemFacts
from journey_mastery.read_models.items import items_by_id
from journey_mastery.rescoring import store
from journey_mastery.rescoring.changed_keys import ChangedKey
from journey_mastery.rescoring.changed_keys import changed_keys_of_item
from journey_mastery.rescoring.changed_keys import rescoring_etag
from journey_runtime import Problem, Work, not_found
from journey_runtime.http import STAFF, ConditionalContext, Context, RequestContext, Routes

routes = Routes("item statistics")


class Rescoring(Model):
    item_version: int = Field(ge=1, lt=2**31)
    """The one that the exam used."""
    key: Letter | None
    """Among that version's options. Null goes back to how the exam was first marked."""


async def _visible(work: Work, ctx: RequestContext, item: UUID) -> ItemFacts:
    facts = (await items_by_id(work, [item])).get(item)
    if facts is None or not ctx.caller.may_see(facts.course):
        raise not_found("item")
    return facts


@routes.get("/v1/items/{item}/changed-keys", STAFF)
async def list_changed_keys(item: UUID, ctx: Context) -> list[ChangedKey]:
    """The exams that have a key which the bank has changed since, and those that were rescored."""
    async with ctx.work() as work:
        await _visible(work, ctx, item)
        return await changed_keys_of_item(work, item)


@routes.put("/v1/item-analyses/{exam}/keys/{item}", STAFF, status=204)
async def rescore_question(
    exam: UUID, item: UUID, body: Rescoring, ctx: ConditionalContext
) -> None:
    """Marks an exam from elsewhere again. Its analysis, mastery and alerts follow."""
    async with ctx.work() as work:
        await follow_up_store.lock_attempts(work)
        facts = await _visible(work, ctx, item)
        attempts = await attempts_where(work, "exam = $1 AND what.target = $2", exam, item)
        answers = [attempt for attempt in attempts if attempt.edition.version == body.item_version]
        if not answers:
            raise not_found("question in this exam")
        (held,) = await store.exams_among(work, [exam])
        if held.is_ours:
            detail = "This exam was sat here. Rekey the question in the exam, and all else follows."
            raise Problem(409, "exam-is-ours", detail)
        if not any(answer.option for answer in answers):
            detail = "Only scores were sent, and not the options chosen. Import corrected scores."
            raise Problem(409, "options-not-known", detail)
        letters = LETTERS[: answers[0].edition.options]
        if body.key and body.key not in letters:
            detail = f"The question has the options A to {letters[-1]}."
            raise Problem(422, "invalid-request", detail)
        keying = (await store.keys_of_exams(work, [exam]))[exam]
        before = keying.rescored.get((item, body.item_version))
        ctx.require_unchanged(rescoring_etag(before))
        if before == body.key:
            return
        await store.set_rescoring(work, exam, item, body.item_version, body.key)
        since: dict[UUID, date | None] = {
            answer.student: answer.at.date() for answer in reversed(answers)
        }
        await follow_up_store.replay(work, since)
        await follow_up_store.analyse(work, [exam])
        await follow_up_store.reassess_alerts(work, since)
        marked = f"with the key {body.key}" if body.key else "as it first was"
        work.publish(
            ActionAudited(
                action="exam.rescored",
                target=exam,
                target_name=held.title,
                course=facts.course,
                detail=f"One question is now marked {marked}",
            )
        )
