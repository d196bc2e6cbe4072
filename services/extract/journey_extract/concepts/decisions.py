"""Applies what teachers decide about links."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.reviews import Outcome, TaskDecided
from journey_extract.concepts import register, store
from journey_extract.concepts.links import grouped
from journey_extract.concepts.patches import links_patch
from journey_extract.settings import ExtractSettings
from journey_runtime.http.calls import RouteCall
from journey_runtime.work import Work


async def on_tasks_decided(decisions: list[TaskDecided], work: Work) -> None:
    if ours := [decision for decision in decisions if decision.owner == "extract"]:
        await _apply(work, ours)


async def catch_up(call: RouteCall, course: UUID) -> None:
    """Applies decisions that are still on their way, so a link just revoked is never served."""
    on_their_way = await call.runtime.peers.ask(
        call.caller.institution,
        "review",
        "/internal/decisions/unanswered",
        list[TaskDecided],
        query={"course": str(course)},
    )
    if on_their_way:
        async with call.work() as work:
            await _apply(work, on_their_way)


async def _apply(work: Work, decisions: Sequence[TaskDecided]) -> None:
    await store.lock_register(work)
    standing = await store.standing_sequences(work, {each.task for each in decisions})
    fresh = []
    for decision in decisions:
        if decision.sequence > standing.get(decision.task, 0):
            standing[decision.task] = decision.sequence
            fresh.append(decision)
        elif decision.sequence < standing[decision.task]:
            work.publish(decision.answer(Outcome.SUPERSEDED), cause=decision)
    if not fresh:
        return
    await store.save_verdicts(work, fresh)

    threshold = work.runtime.settings_as(ExtractSettings).teaches_threshold
    links = await store.links_of_documents(work, {each.document for each in fresh if each.document})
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
