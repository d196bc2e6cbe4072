"""Sharing the queue out, and talking a task over."""

from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Note
from journey_contracts.phrasing import counted
from journey_contracts.reports import ActionAudited, NotificationKind, NotificationRequested
from journey_contracts.roles import Rights
from journey_review import store
from journey_review.deciding import MOST_AT_ONCE
from journey_review.listing import visible
from journey_review.queue import Comment, Task, prohibition
from journey_runtime.conditions import Conditions
from journey_runtime.database import fetch_all
from journey_runtime.http.calls import Call, CreatingCall
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.problems import Problem, forbidden
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF
from journey_runtime.http.versions import UpdatingCall
from journey_runtime.work import Work

routes = Routes("review")

_MOST_NAMED = 10


class Assignment(Model):
    tasks: list[UUID] = Field(min_length=1, max_length=MOST_AT_ONCE)
    assignee: UUID | None
    """Null hands them back to everyone."""


class NewComment(Model):
    text: Note


@routes.put("/v1/review/assignments", STAFF, status=204)
async def assign_tasks(body: Assignment, call: UpdatingCall) -> None:
    """Faculty take free tasks and hand back their own. A director or admin assigns any.

    An assignment says who is expected to decide, and stops no one else from deciding.
    """
    me, assignee = UUID(call.caller.sub), body.assignee
    rights: Rights = call.caller
    if assignee not in (me, None):
        path = f"/internal/people/{assignee}/rights"
        rights = await call.runtime.peers.ask(call.caller.institution, "accounts", path, Rights)
    async with call.work() as work:
        await store.lock_queue(work)
        tasks = await visible(work, call, set(body.tasks))
        for task in tasks:
            call.require_unchanged(task.etag)
            if not call.caller.manages(task.course) and {assignee, task.assignee} - {me, None}:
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
async def add_comment(task: UUID, body: NewComment, call: CreatingCall) -> Comment:
    async def create(work: Work) -> Comment:
        await visible(work, call, [task])
        query = "INSERT INTO comments (task, text, written_by) VALUES ($1, $2, $3) RETURNING *"
        return (await fetch_all(work.db, Comment, query, task, body.text, work.actor))[0]

    return await call.once(body, create)


@routes.get("/v1/review/tasks/{task}/comments", STAFF)
async def list_comments(task: UUID, call: Call, window: Paging) -> Page[Comment]:
    """Oldest first."""
    where = Conditions(task)
    order = window.rising("written_at", "comments", where)
    query = f"SELECT * FROM comments WHERE task = $1 AND {where} {order}"
    async with call.work() as work:
        await visible(work, call, [task])
        return window.page(await fetch_all(work.db, Comment, query, *where.values))
