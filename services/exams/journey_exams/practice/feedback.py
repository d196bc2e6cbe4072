"""The feedback that follows each answer in adaptive practice."""

import asyncio
from contextlib import suppress
from uuid import UUID

from journey_contracts.calls.mastery import RECORD_PRACTICE_ANSWER
from journey_contracts.practice import MasteryChange
from journey_exams.read_models.store import contents_of
from journey_exams.results.feedback import feedback_of, hidden_items, released_for
from journey_exams.results.schemas import Feedback
from journey_exams.sittings import store as sitting_store
from journey_exams.sittings.attempts import attempts_event
from journey_exams.sittings.sitting import Sitting
from journey_runtime import Unavailable, found
from journey_runtime.http import RequestContext

# How long a student is kept waiting for mastery.
_PATIENCE_SECONDS = 3


async def practice_feedback(ctx: RequestContext, key: UUID, number: int) -> Feedback | None:
    """None if the item has been made secure, or set in one of the student's exams, meanwhile."""
    async with ctx.work() as work:
        sitting = found(await sitting_store.get(work, key), "sitting")
        answer = sitting.chosen[number]
        if sitting.items[number - 1] in await hidden_items(work, sitting):
            return None
        (content,) = await contents_of(work, [sitting.item_versions[number - 1]])
    changes = answer.changes
    if changes is None:
        changes = await _mastery_changes(ctx, sitting, number)
    released = await released_for(ctx, sitting.course, [content])
    feedback = feedback_of(sitting, content, [content.key_letter], answer.option, released)
    return feedback.model_copy(update={"mastery": changes})


async def _mastery_changes(
    ctx: RequestContext, sitting: Sitting, number: int
) -> tuple[MasteryChange, ...] | None:
    event = found(attempts_event(sitting, None, [number]), "answer")
    with suppress(Unavailable, TimeoutError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            changes = await ctx.call(RECORD_PRACTICE_ANSWER, event.attempts[0])
        async with ctx.work() as work:
            await sitting_store.save_mastery_changes(work, sitting.id, number, changes)
        return tuple(changes)
    return None
