"""Finding tasks: the queue, its counts, and single tasks."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from fastapi import Depends, Query

from journey_contracts.base import Model, Name
from journey_contracts.reviews import OpenTask
from journey_contracts.roles import Role
from journey_review import store
from journey_review.queue import Task, TaskStatus
from journey_runtime import Work, not_found
from journey_runtime.http import STAFF, Context, Page, Paging, RequestContext, Routes
from journey_runtime.http.rules import services
from journey_runtime.postgres import WhereClause, fetch_all
from journey_school.courses import visible_courses

routes = Routes("review")


@dataclass(frozen=True)
class TaskFilter:
    status: TaskStatus = TaskStatus.OPEN
    kind: Name | None = None
    course: UUID | None = None
    document: UUID | None = None
    subject: UUID | None = None
    assignee: UUID | None = None
    unassigned: bool = False
    flagged: Annotated[bool, Query(description="Only those that have a `flag`.")] = False
    q: Annotated[Name | None, Query(description="Text in the title.")] = None
    detail: Annotated[Name | None, Query(description="The label of one of its details.")] = None
    for_others: Annotated[bool, Query(description="Adds those that you may not decide.")] = False


Filtering = Annotated[TaskFilter, Depends()]


class TaskCount(Model):
    course: UUID
    kind: str
    tasks: int


@routes.get("/v1/review/tasks", STAFF)
async def list_tasks(ctx: Context, window: Paging, wanted: Filtering) -> Page[Task]:
    """Those that you may decide, the most useful first."""
    where = await _conditions(ctx, wanted)
    order = window.falling("priority", "tasks", where)
    query = f"{store.TASKS} WHERE {where} {order}"
    async with ctx.work() as work:
        return window.page(await fetch_all(work.db, Task, query, *where.values))


@routes.get("/v1/review/counts", STAFF)
async def count_tasks(ctx: Context, wanted: Filtering) -> list[TaskCount]:
    """By course and kind, for the same filters as the queue."""
    where = await _conditions(ctx, wanted)
    query = f"""
        SELECT course, kind, count(*) AS tasks FROM tasks WHERE {where}
        GROUP BY course, kind ORDER BY course, kind
    """
    async with ctx.work() as work:
        return await fetch_all(work.db, TaskCount, query, *where.values)


@routes.get("/v1/review/kinds", STAFF)
async def list_task_kinds(ctx: Context, wanted: Filtering) -> list[str]:
    """Those that the queue has with the same filters. It is quicker than counting them."""
    where = await _conditions(ctx, wanted)
    query = f"SELECT DISTINCT kind FROM tasks WHERE {where} ORDER BY 1"
    if ctx.caller.visible_courses is None and not (wanted.course or wanted.document):
        # It steps through the index from kind to kind, and reads no more of a whole school's tasks.
        query = f"""
            WITH RECURSIVE kinds (name) AS (
                SELECT min(kind) FROM tasks UNION ALL
                SELECT (SELECT min(kind) FROM tasks WHERE kind > name) FROM kinds
                WHERE name IS NOT NULL)
            SELECT name FROM kinds, LATERAL (
                SELECT FROM tasks WHERE kind = name AND {where} ORDER BY priority LIMIT 1) AS first
        """
    async with ctx.work() as work:
        return [row[0] for row in await work.db.fetch(query, *where.values)]


@routes.get("/internal/tasks/open", services("insights"))
async def list_open_tasks(kind: Name, ctx: Context) -> list[OpenTask]:
    query = "SELECT id, course, title FROM tasks WHERE kind = $1 AND status = 'open'"
    async with ctx.work() as work:
        return await fetch_all(work.db, OpenTask, query, kind)


@routes.get("/v1/review/tasks/{task}", STAFF)
async def get_task(task: UUID, ctx: Context) -> Task:
    async with ctx.work() as work:
        return (await visible(work, ctx, [task]))[0]


async def visible(work: Work, ctx: RequestContext, wanted: Collection[UUID]) -> list[Task]:
    found = await store.tasks_by_id(work, wanted)
    tasks = [each for each in found if ctx.caller.may_see(each.course)]
    if len(tasks) < len(wanted):
        raise not_found("task")
    return tasks


async def _conditions(ctx: RequestContext, wanted: TaskFilter) -> WhereClause:
    where, caller = WhereClause(), ctx.caller
    for column in ("status", "kind", "document", "subject", "assignee"):
        where.add(f"{column} = ?", getattr(wanted, column))
    where.among("course", await visible_courses(ctx, wanted.course))
    where.add("(assignee IS NULL) = ?", wanted.unassigned or None)
    where.add("flag IS NOT NULL AND ?", wanted.flagged or None)
    where.add("strpos(lower(title), lower(?)) > 0", wanted.q)
    where.add("evidence -> 'details' @> ?", wanted.detail and [{"label": wanted.detail}])
    if not wanted.for_others:
        where.add("? <> ALL(barred)", caller.sub)
    if not wanted.for_others and caller.role is not Role.ADMIN:
        routed = "(audience = 'teachers' OR audience = 'directors' AND course = ANY(?))"
        where.add(routed, caller.directs)
    return where
