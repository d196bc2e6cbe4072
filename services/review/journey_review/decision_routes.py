"""Approving, rejecting and undoing, singly and in bulk."""

from collections.abc import Sequence
from uuid import UUID

from more_itertools import only

from journey_contracts.calls.review import (
    DECIDE_TASKS,
    UNANSWERED_DECISIONS,
    DecisionsReply,
    NewDecisions,
    UnansweredDecisionsRequest,
)
from journey_contracts.reviews import TaskDecided, Verdict
from journey_review import decision_store, task_store
from journey_review.decision_rules import why_forbidden, why_invalid, why_not_open
from journey_review.schemas import BulkOutcome, Decision, NewDecision, Task, TaskStatus, Undecided
from journey_runtime import Problem, Work, forbidden, found
from journey_runtime.http import STAFF, Context, IdempotentContext, RequestContext, Routes
from journey_school.people import names_of

routes = Routes("review")


class _NotOpen(Exception):
    """Leaves the queue's lock before accounts is asked who has decided."""

    def __init__(self, task: Task) -> None:
        self.task = task


@routes.post("/v1/review/tasks/{task}/decisions", STAFF, status=202)
async def decide_task(task: UUID, body: NewDecision, ctx: IdempotentContext) -> Decision:
    """Approve, reject or undo. The decision's status shows when it has reached the graph."""

    async def create(work: Work) -> Decision:
        await task_store.lock_queue(work)
        (current,) = await task_store.visible_tasks(work, ctx.caller, [task])
        if reason := _why_forbidden(current, ctx, body.verdict):
            raise forbidden(reason)
        if why_not_open(current, body):
            raise _NotOpen(current)
        if reason := why_invalid(current, body):
            raise Problem(422, "unfitting-decision", reason)
        return (await _decide(work, [(current, body)]))[0]

    try:
        return await ctx.idempotent(body, create)
    except _NotOpen as refusal:
        current = refusal.task
    deciders = [current.standing.decided_by] if current.standing else []
    names = await names_of(ctx, deciders)
    raise Problem(409, "task-not-open", why_not_open(current, body, *names.values()) or "")


@routes.post("/v1/review/decisions", STAFF, status=202)
async def decide_tasks(body: NewDecisions, ctx: IdempotentContext) -> BulkOutcome:
    """Decides up to 500 tasks. An approval takes each one's preselected choice.

    It leaves a task whose evidence has `not_in_bulk`.
    """

    async def create(work: Work) -> BulkOutcome:
        await task_store.lock_queue(work)
        tasks = await task_store.visible_tasks(work, ctx.caller, set(body.tasks))
        asked = [(task, _single(body, task.id)) for task in tasks]
        reasons = {task.id: _why_left(task, decision, ctx) for task, decision in asked}
        verdicts = [(task, decision) for task, decision in asked if not reasons[task.id]]
        decisions = await _decide(work, verdicts)
        return BulkOutcome(
            decisions=decisions,
            status_url=f"{decisions[0].status_url}/batch" if decisions else None,
            undecided=[
                Undecided(task=task.id, reason=why, standing=_settled_by(task))
                for task in tasks
                if (why := reasons[task.id])
            ],
        )

    return await ctx.idempotent(body, create)


@routes.serve(DECIDE_TASKS, STAFF)
async def decide_for_owner(body: NewDecisions, ctx: IdempotentContext) -> DecisionsReply:
    outcome = await decide_tasks(body, ctx)
    reasons = {left.task: left.reason for left in outcome.undecided}
    return DecisionsReply(undecided=reasons, status_url=outcome.status_url)


@routes.get("/v1/review/decisions/{decision}", STAFF)
async def get_decision(decision: UUID, ctx: Context) -> Decision:
    async with ctx.work() as work:
        stored = await decision_store.decisions_by_id(work, [decision])
        return found(only(await _visible(work, ctx, stored)), "decision")


@routes.get("/v1/review/decisions/{decision}/batch", STAFF)
async def list_decisions_of_batch(decision: UUID, ctx: Context) -> list[Decision]:
    """It, and those that were made in the same request."""
    first = await get_decision(decision, ctx)
    async with ctx.work() as work:
        return await _visible(work, ctx, await decision_store.decisions_made_with(work, first))


async def _visible(work: Work, ctx: RequestContext, decisions: list[Decision]) -> list[Decision]:
    courses = await decision_store.courses_of(work, [decision.task for decision in decisions])
    return [decision for decision in decisions if ctx.caller.may_see(courses[decision.task])]


@routes.serve(UNANSWERED_DECISIONS)
async def list_unanswered_decisions(
    body: UnansweredDecisionsRequest, ctx: Context
) -> list[TaskDecided]:
    owner = ctx.caller.sub.removeprefix("service:")
    async with ctx.work() as work:
        return await decision_store.unanswered(work, owner, body.course)


def _single(bulk: NewDecisions, task: UUID) -> NewDecision:
    version = bulk.versions.get(task)
    if task in bulk.except_rejected:
        return NewDecision(verdict=Verdict.REJECT, reason=bulk.reason, version=version)
    return NewDecision(
        verdict=bulk.verdict,
        reason=None if bulk.except_rejected else bulk.reason,
        version=version,
        choice=bulk.choices.get(task),
        wording=bulk.wordings.get(task),
        undoes=bulk.undoes.get(task),
    )


def _settled_by(task: Task) -> Decision | None:
    return task.standing if task.status in (TaskStatus.APPROVED, TaskStatus.REJECTED) else None


def _why_left(task: Task, decision: NewDecision, ctx: RequestContext) -> str | None:
    return (
        _why_forbidden(task, ctx, decision.verdict)
        or why_not_open(task, decision)
        or why_invalid(task, decision)
        or (task.evidence.not_in_bulk if decision.verdict is Verdict.APPROVE else None)
    )


def _why_forbidden(task: Task, ctx: RequestContext, verdict: Verdict) -> str | None:
    return why_forbidden(task, UUID(ctx.caller.sub), ctx.caller, verdict is Verdict.UNDO)


async def _decide(work: Work, verdicts: Sequence[tuple[Task, NewDecision]]) -> list[Decision]:
    tasks = {task.id: task for task, _ in verdicts}
    decided = await decision_store.add_decisions(work, verdicts)
    await task_store.refresh_statuses(work, tasks)
    for decision in decided:
        task = tasks[decision.task]
        label = task.evidence.label_of(decision.choice)
        work.publish(decision)
        detail = " ".join(filter(None, [label, decision.wording, decision.reason])) or None
        action = f"{decision.kind}.{decision.verdict}"
        work.audit(action, task.id, task.title, course=decision.course, detail=detail)
    return await decision_store.decisions_by_id(work, [event.decision for event in decided])
