"""Finding tasks, sharing them out, and talking one over."""

from typing import Annotated
from uuid import UUID

from fastapi import Depends

from journey_contracts.calls.accounts import RIGHTS, RightsRequest
from journey_contracts.calls.review import TASK_EVIDENCE, TaskEvidence, TaskEvidenceRequest
from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.formatting import counted
from journey_contracts.roles import Rights
from journey_review import task_store
from journey_review.decision_rules import why_forbidden
from journey_review.schemas import Assignment, Comment, NewComment, Task, TaskCount, TaskFilter
from journey_runtime import Problem, Work, forbidden
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    Context,
    IdempotentContext,
    Page,
    Paging,
    RequestContext,
    Routes,
)
from journey_runtime.postgres import WhereClause
from journey_school.courses import visible_courses

routes = Routes("review")
Filtering = Annotated[TaskFilter, Depends()]
_MOST_NAMED = 10


async def _conditions(ctx: RequestContext, wanted: TaskFilter) -> WhereClause:
    return task_store.task_conditions(ctx.caller, wanted, await visible_courses(ctx, wanted.course))


@routes.get("/v1/review/tasks", STAFF)
async def list_tasks(ctx: Context, window: Paging, wanted: Filtering) -> Page[Task]:
    """Those that you may decide, the most useful first."""
    where = await _conditions(ctx, wanted)
    async with ctx.work() as work:
        return window.page(await task_store.task_page(work, where, window))


@routes.get("/v1/review/counts", STAFF)
async def count_tasks(
    ctx: Context, wanted: Filtering, by_document: bool = False
) -> list[TaskCount]:
    """By course and kind, for the same filters as the queue."""
    where = await _conditions(ctx, wanted)
    async with ctx.work() as work:
        return await task_store.task_counts(work, where, by_document=by_document)


@routes.get("/v1/review/kinds", STAFF)
async def list_task_kinds(ctx: Context, wanted: Filtering) -> list[str]:
    """Those that the queue has with the same filters. It is quicker than counting them."""
    where = await _conditions(ctx, wanted)
    whole_school = ctx.caller.visible_courses is None and not (wanted.course or wanted.document)
    async with ctx.work() as work:
        return await task_store.task_kinds(work, where, whole_school=whole_school)


@routes.get("/v1/review/tasks/{task}", STAFF)
async def get_task(task: UUID, ctx: Context) -> Task:
    async with ctx.work() as work:
        return (await task_store.visible_tasks(work, ctx.caller, [task]))[0]


@routes.serve(TASK_EVIDENCE, STAFF)
async def get_task_evidence(body: TaskEvidenceRequest, ctx: Context) -> list[TaskEvidence]:
    async with ctx.work() as work:
        tasks = await task_store.visible_tasks(work, ctx.caller, set(body.tasks))
    return [
        TaskEvidence(task=task.id, version=task.version, evidence=task.evidence) for task in tasks
    ]


@routes.put("/v1/review/assignments", STAFF, status=204)
async def assign_tasks(body: Assignment, ctx: ConditionalContext) -> None:
    """Faculty take free tasks and hand back their own. A director or admin assigns any.

    An assignment says who is expected to decide, and stops no one else from deciding.
    """
    me = UUID(ctx.caller.sub)
    assignee = body.assignee
    rights: Rights = ctx.caller
    if assignee not in (me, None):
        rights = await ctx.call(RIGHTS, RightsRequest(person=assignee))
    async with ctx.work() as work:
        await task_store.lock_queue(work)
        tasks = await task_store.visible_tasks(work, ctx.caller, set(body.tasks))
        for task in tasks:
            ctx.require_unchanged(task.etag)
            if not ctx.caller.manages(task.course) and {assignee, task.assignee} - {me, None}:
                raise forbidden("Only a course director or an admin assigns for other people.")
            if assignee and (reason := why_forbidden(task, assignee, rights)):
                raise Problem(409, "unfit-assignee", f'"{task.title}": {reason}')
            if task.assignee != assignee:
                detail = f"To {assignee or 'everyone'}"
                work.audit("task.assigned", task.id, task.title, course=task.course, detail=detail)
        await task_store.assign(work, body.tasks, assignee)
        moved = [task for task in tasks if task.assignee != assignee]
        if assignee and assignee != me and moved:
            work.publish(_assignment_notice(moved, assignee))


def _assignment_notice(tasks: list[Task], assignee: UUID) -> NotificationRequested:
    return NotificationRequested(
        kind=NotificationKind.REVIEW_NEEDED,
        people=(assignee,),
        title=f"{counted(len(tasks), 'task was', 'tasks were')} assigned to you",
        body="\n".join(task.title for task in tasks[:_MOST_NAMED]),
        link=f"/v1/review/tasks?assignee={assignee}",
    )


@routes.post("/v1/review/tasks/{task}/comments", STAFF, status=201)
async def add_comment(task: UUID, body: NewComment, ctx: IdempotentContext) -> Comment:
    async def create(work: Work) -> Comment:
        await task_store.visible_tasks(work, ctx.caller, [task])
        return await task_store.add_comment(work, task, body.text)

    return await ctx.idempotent(body, create)


@routes.get("/v1/review/tasks/{task}/comments", STAFF)
async def list_comments(task: UUID, ctx: Context, window: Paging) -> Page[Comment]:
    """Oldest first."""
    async with ctx.work() as work:
        await task_store.visible_tasks(work, ctx.caller, [task])
        return window.page(await task_store.comments(work, task, window))
