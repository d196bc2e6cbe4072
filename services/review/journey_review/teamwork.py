"""Sharing the queue out, and talking a task over."""

from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Note
from journey_contracts.calls.accounts import RIGHTS, RightsRequest
from journey_contracts.calls.review import MOST_TASKS_AT_ONCE
from journey_contracts.common_events import ActionAudited, NotificationKind, NotificationRequested
from journey_contracts.formatting import counted
from journey_contracts.roles import Rights
from journey_review import store
from journey_review.listing import visible
from journey_review.queue import Comment, Task, prohibition
from journey_runtime import Problem, Work, forbidden
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    Context,
    IdempotentContext,
    Page,
    Paging,
    Routes,
)
from journey_runtime.postgres import WhereClause, fetch_all

routes = Routes("review")

_MOST_NAMED = 10


class Assignment(Model):
    tasks: list[UUID] = Field(min_length=1, max_length=MOST_TASKS_AT_ONCE)
    assignee: UUID | None
    """Null hands them back to everyone."""


class NewComment(Model):
    text: Note


@routes.put("/v1/review/assignments", STAFF, status=204)
async def assign_tasks(body: Assignment, ctx: ConditionalContext) -> None:
    """Faculty take free tasks and hand back their own. A director or admin assigns any.

    An assignment says who is expected to decide, and stops no one else from deciding.
    """
    me, assignee = UUID(ctx.caller.sub), body.assignee
    rights: Rights = ctx.caller
    if assignee not in (me, None):
        rights = await ctx.call(RIGHTS, RightsRequest(person=assignee))
    async with ctx.work() as work:
        await store.lock_queue(work)
        tasks = await visible(work, ctx, set(body.tasks))
        for task in tasks:
            ctx.require_unchanged(task.etag)
            if not ctx.caller.manages(task.course) and {assignee, task.assignee} - {me, None}:
                raise forbidden("Only a course director or an admin assigns for other people.")
            if assignee and (reason := prohibition(task, assignee, rights)):
                raise Problem(409, "unfit-assignee", f'"{task.title}": {reason}')
            if task.assignee != assignee:
                work.publish(
                    ActionAudited(
                        action="task.assigned",
                        target=task.id,
                        target_name=task.title,
                        course=task.course,
                        detail=f"To {assignee or 'everyone'}",
                    )
                )
        await store.assign(work, body.tasks, assignee)
        if assignee and assignee != me and (new := [it for it in tasks if it.assignee != assignee]):
            work.publish(_assigned(new, assignee))


def _assigned(tasks: list[Task], assignee: UUID) -> NotificationRequested:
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
        await visible(work, ctx, [task])
        query = "INSERT INTO comments (task, text, written_by) VALUES ($1, $2, $3) RETURNING *"
        return (await fetch_all(work.db, Comment, query, task, body.text, work.actor))[0]

    return await ctx.idempotent(body, create)


@routes.get("/v1/review/tasks/{task}/comments", STAFF)
async def list_comments(task: UUID, ctx: Context, window: Paging) -> Page[Comment]:
    """Oldest first."""
    where = WhereClause(task)
    order = window.rising("written_at", "comments", where)
    query = f"SELECT * FROM comments WHERE task = $1 AND {where} {order}"
    async with ctx.work() as work:
        await visible(work, ctx, [task])
        return window.page(await fetch_all(work.db, Comment, query, *where.values))
