"""Applies what teachers decide about links."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.reviews import Outcome, TaskDecided
from journey_extract.concepts import register, store
from journey_extract.concepts.links import grouped
from journey_extract.concepts.patches import links_patch
from journey_extract.settings import ExtractSettings
from journey_runtime.work import Work


async def on_tasks_decided(decisions: list[TaskDecided], work: Work) -> None:
    if ours := [decision for decision in decisions if decision.owner == "extract"]:
        # Their first answer may have been lost, which is why they were sent again.
        for repeated in await apply(work, ours):
            work.publish(repeated.answer(Outcome.APPLIED), cause=repeated)


async def apply(work: Work, decisions: Sequence[TaskDecided]) -> list[TaskDecided]:
    """Returns those that it had applied before."""
    await store.lock_register(work)
    standing = await store.standing_sequences(work, {each.task for each in decisions})
    fresh, repeated = [], []
    for decision in decisions:
        if decision.sequence > standing.get(decision.task, 0):
            standing[decision.task] = decision.sequence
            fresh.append(decision)
        elif decision.sequence == standing[decision.task]:
            repeated.append(decision)
        else:
            work.publish(decision.answer(Outcome.SUPERSEDED), cause=decision)
    if fresh:
        await store.save_verdicts(work, fresh)
        await _project(work, fresh)
    return repeated


async def _project(work: Work, fresh: Sequence[TaskDecided]) -> None:
    threshold = work.runtime.settings_as(ExtractSettings).teaches_threshold
    links = await store.links_beside(work, fresh)
    patches = {
        chunk: links_patch(chunk, together, threshold)
        for chunk, together in grouped(links, lambda link: link.chunk).items()
    }
    decided_on = grouped(links, lambda link: (link.document, link.concept))
    for decision in fresh:
        for link in decided_on.get((decision.document or UUID(int=0), decision.subject), ()):
            work.project(patches[link.chunk], cause=decision)
        work.report_when_in_graph(decision.watched)
        work.publish(decision.answer(Outcome.APPLIED), cause=decision)
    await register.project_concepts(work, {decision.subject for decision in fresh})
