from collections.abc import AsyncIterator, Sequence
from uuid import UUID

from journey_contracts.base import Event
from journey_contracts.common_events import ProgressReported
from journey_contracts.reviews import DecisionAnswered, TaskStated
from journey_review import store
from journey_review.telling import note_arrivals, note_flags
from journey_runtime import Work
from journey_runtime.jobs.stalls import Stall
from journey_runtime.read_models import published_state


async def on_tasks_stated(tasks: list[TaskStated], work: Work) -> None:
    await store.lock_queue(work)
    stated = {task.task for task in tasks}
    open_before = await store.open_among(work, stated)
    flags_before = await store.flags_among(work, stated)
    await store.save_tasks(work, tasks)
    await store.refresh_statuses(work, stated)
    opened = await store.open_among(work, stated) - open_before
    await note_arrivals(work, {task.course for task in tasks if task.task in opened})
    if raised := await store.flags_among(work, stated) - flags_before:
        await note_flags(work, await store.tasks_by_id(work, [task for task, _ in raised]))


async def on_decisions_answered(answers: list[DecisionAnswered], work: Work) -> None:
    await store.lock_queue(work)
    await store.refresh_statuses(work, await store.record_answers(work, answers))


async def on_progress_reported(reports: list[ProgressReported], work: Work) -> None:
    if ours := [report for report in reports if report.subject.kind == "decision"]:
        await store.lock_queue(work)
        await store.record_graph_progress(work, ours)


async def republish(work: Work) -> AsyncIterator[Event]:
    for decision in await store.standing_decisions(work):
        yield decision
    await store.lock_queue(work)
    await store.publish_merge_tasks(work)
    async for event in published_state(work):
        yield event


async def _ask_again(work: Work, decisions: Sequence[UUID]) -> None:
    """An owner answers again for a decision that it has seen."""
    for decision in await store.unanswered_among(work, decisions):
        work.publish(decision)


STALLED_DECISIONS = Stall("decision", store.LONG_UNANSWERED, _ask_again)
