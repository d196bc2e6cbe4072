from collections.abc import AsyncIterator, Sequence
from uuid import UUID

from journey_contracts.base import Event
from journey_contracts.common_events import ProgressReported
from journey_contracts.reviews import DecisionAnswered, TaskStated
from journey_review import decision_store, task_store
from journey_review.jobs import queue_director_notices, queue_flag_notices
from journey_review.settings import ReviewSettings
from journey_runtime import Work
from journey_runtime.read_models import published_state


async def on_tasks_stated(tasks: list[TaskStated], work: Work[ReviewSettings]) -> None:
    await task_store.lock_queue(work)
    stated = {task.task for task in tasks}
    open_before = await task_store.open_among(work, stated)
    flags_before = await task_store.flags_among(work, stated)
    await task_store.save_tasks(work, tasks)
    await task_store.refresh_statuses(work, stated)
    if opened := await task_store.open_among(work, stated) - open_before:
        await queue_director_notices(work, {task.course for task in tasks if task.task in opened})
    if raised := await task_store.flags_among(work, stated) - flags_before:
        flagged = await task_store.tasks_by_id(work, [key for key, _ in raised])
        await queue_flag_notices(work, flagged)


async def on_decisions_answered(answers: list[DecisionAnswered], work: Work) -> None:
    await task_store.lock_queue(work)
    await task_store.refresh_statuses(work, await decision_store.record_answers(work, answers))


async def on_progress_reported(reports: list[ProgressReported], work: Work) -> None:
    if ours := [report for report in reports if report.subject.kind == "decision"]:
        await task_store.lock_queue(work)
        await decision_store.record_graph_progress(work, ours)


async def republish(work: Work) -> AsyncIterator[Event]:
    for decision in await decision_store.standing_decisions(work):
        yield decision
    await task_store.lock_queue(work)
    await task_store.publish_merge_tasks(work)
    async for event in published_state(work):
        yield event


async def resend_decisions(work: Work, decisions: Sequence[UUID]) -> None:
    """An owner answers again for a decision that it has seen."""
    for decision in await decision_store.unanswered_among(work, decisions):
        work.publish(decision)
