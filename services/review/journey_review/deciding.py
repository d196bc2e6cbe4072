"""Approving, rejecting and undoing, singly and in bulk."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.calls.review import (
    DECIDE_TASKS,
    TASK_EVIDENCE,
    UNANSWERED_DECISIONS,
    DecisionsReply,
    NewDecisions,
    TaskEvidence,
    TaskEvidenceRequest,
    UnansweredDecisionsRequest,
)
from journey_contracts.common_events import ActionAudited
from journey_contracts.ontology import OWNERS
from journey_contracts.reviews import TaskDecided, Verdict
from journey_review import store
from journey_review.listing import visible
from journey_review.people import names_of
from journey_review.queue import Decision, NewDecision, Ruling, Task, misfit, objection, prohibition
from journey_runtime import Problem, Work, forbidden, not_found
from journey_runtime.http import STAFF, Context, IdempotentContext, RequestContext, Routes
from journey_runtime.http.rules import services

routes = Routes("review")


class _NotOpen(Exception):
    """Leaves the queue's lock before accounts is asked who has decided."""

    def __init__(self, task: Task) -> None:
        self.task = task


class Undecided(Model):
    task: UUID
    reason: str


class BulkOutcome(Model):
    decisions: list[Decision]
    undecided: list[Undecided]
    """Those that are decided already, changed, closed, not yours, or not for approving in bulk."""
    status_url: str | None = None
    """Lists these decisions as they are now. Null if none was made."""


@routes.post("/v1/review/tasks/{task}/decisions", STAFF, status=202)
async def decide_task(task: UUID, body: NewDecision, ctx: IdempotentContext) -> Decision:
    """Approve, reject or undo. The decision's status shows when it has reached the graph."""

    async def create(work: Work) -> Decision:
        await store.lock_queue(work)
        (current,) = await visible(work, ctx, [task])
        if reason := _prohibition(current, ctx, body):
            raise forbidden(reason)
        if objection(current, body):
            raise _NotOpen(current)
        if reason := misfit(current, body):
            raise Problem(422, "unfitting-decision", reason)
        return (await _decide(work, [(current, body)]))[0]

    try:
        return await ctx.idempotent(body, create)
    except _NotOpen as refusal:
        current = refusal.task
    deciders = [current.standing.decided_by] if current.standing else []
    names = await names_of(ctx.runtime, ctx.caller.institution, deciders)
    raise Problem(409, "task-not-open", objection(current, body, *names.values()) or "")


@routes.post("/v1/review/decisions", STAFF, status=202)
async def decide_tasks(body: NewDecisions, ctx: IdempotentContext) -> BulkOutcome:
    """The same verdict on up to 500 tasks. An approval takes each one's preselected choice.

    It leaves a task whose evidence has `not_in_bulk`.
    """

    async def create(work: Work) -> BulkOutcome:
        await store.lock_queue(work)
        tasks = await visible(work, ctx, set(body.tasks))
        reasons = {
            task.id: _prohibition(task, ctx, body)
            or objection(task, _single(body, task.id))
            or misfit(task, _single(body, task.id))
            or (task.evidence.not_in_bulk if body.verdict is Verdict.APPROVE else None)
            for task in tasks
        }
        rulings = [(task, _single(body, task.id)) for task in tasks if not reasons[task.id]]
        decisions = await _decide(work, rulings)
        return BulkOutcome(
            decisions=decisions,
            status_url=f"{decisions[0].status_url}/batch" if decisions else None,
            undecided=[Undecided(task=task, reason=why) for task, why in reasons.items() if why],
        )

    return await ctx.idempotent(body, create)


@routes.get("/v1/review/decisions/{decision}", STAFF)
async def get_decision(decision: UUID, ctx: Context) -> Decision:
    async with ctx.work() as work:
        for made in await store.decisions_by_id(work, [decision]):
            (task,) = await store.tasks_by_id(work, [made.task])
            if ctx.caller.may_see(task.course):
                return made
    raise not_found("decision")


@routes.get("/v1/review/decisions/{decision}/batch", STAFF)
async def list_decisions_of_batch(decision: UUID, ctx: Context) -> list[Decision]:
    """It, and those that were made in the same request."""
    first = await get_decision(decision, ctx)
    async with ctx.work() as work:
        batch = await store.decisions_made_with(work, first)
        courses = await store.courses_of(work, [made.task for made in batch])
    return [made for made in batch if ctx.caller.may_see(courses[made.task])]


@routes.serve(DECIDE_TASKS, STAFF)
async def decide_for_owner(body: NewDecisions, ctx: IdempotentContext) -> DecisionsReply:
    outcome = await decide_tasks(body, ctx)
    reasons = {left.task: left.reason for left in outcome.undecided}
    return DecisionsReply(undecided=reasons, status_url=outcome.status_url)


@routes.serve(TASK_EVIDENCE, STAFF)
async def get_task_evidence(body: TaskEvidenceRequest, ctx: Context) -> list[TaskEvidence]:
    async with ctx.work() as work:
        tasks = await visible(work, ctx, set(body.tasks))
    return [
        TaskEvidence(task=task.id, version=task.version, evidence=task.evidence) for task in tasks
    ]


@routes.serve(UNANSWERED_DECISIONS)
async def get_unanswered(body: UnansweredDecisionsRequest, ctx: Context) -> list[TaskDecided]:
    return await list_unanswered_decisions(body.course, ctx)


@routes.get("/internal/decisions/unanswered", services(*OWNERS))
async def list_unanswered_decisions(course: UUID, ctx: Context) -> list[TaskDecided]:
    """Those on the calling service's own tasks."""
    async with ctx.work() as work:
        return await store.unanswered(work, ctx.caller.sub.removeprefix("service:"), course)


def _single(bulk: NewDecisions, task: UUID) -> NewDecision:
    return NewDecision(
        verdict=bulk.verdict,
        reason=bulk.reason,
        version=bulk.versions.get(task),
        choice=bulk.choices.get(task),
    )


def _prohibition(task: Task, ctx: RequestContext, ruling: Ruling | NewDecisions) -> str | None:
    return prohibition(task, UUID(ctx.caller.sub), ctx.caller, ruling.verdict is Verdict.UNDO)


async def _decide(work: Work, rulings: Sequence[tuple[Task, NewDecision]]) -> list[Decision]:
    tasks = {task.id: task for task, _ in rulings}
    decided = await store.add_decisions(work, rulings)
    await store.refresh_statuses(work, tasks)
    for decision in decided:
        task = tasks[decision.task]
        labels = [choice.label for choice in task.evidence.choices if choice.id == decision.choice]
        work.publish(decision)
        work.publish(
            ActionAudited(
                action=f"{decision.kind}.{decision.verdict}",
                target=decision.task,
                target_name=task.title,
                course=decision.course,
                detail=" ".join(filter(None, [*labels, decision.wording, decision.reason])) or None,
            )
        )
    return await store.decisions_by_id(work, [each.decision for each in decided])
