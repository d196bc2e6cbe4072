"""Tasks and their comments."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from uuid import UUID

from journey_contracts.reviews import LINK_KINDS, SAME_CONCEPT, MergeTaskChanged, TaskStated
from journey_contracts.roles import Role
from journey_review.decision_store import DECISIONS
from journey_review.schemas import Comment, Task, TaskCount, TaskFilter, TaskStatus
from journey_runtime import Work, not_found
from journey_runtime.auth.tokens import Caller
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_column, fetch_mapping
from journey_runtime.read_models import publish_changed

_TASKS = f"""
    SELECT *, (
        SELECT coalesce(jsonb_agg(made ORDER BY sequence), '[]')
        FROM ({DECISIONS} WHERE task = tasks.id) AS made
    ) AS decisions, (SELECT count(*) FROM comments WHERE task = tasks.id) AS comments
    FROM tasks
"""


async def lock_queue(work: Work) -> None:
    """Of two people who decide at once, the second then sees what the first did."""
    await work.lock("queue")


async def save_tasks(work: Work, tasks: Sequence[TaskStated]) -> None:
    columns = """
        version, owner, kind, course, document, subject, parts, title, evidence, priority,
        audience, barred, flag
    """
    query = f"""
        INSERT INTO tasks AS kept (id, closed, {columns})
        SELECT DISTINCT ON (id) id, closed, {columns} FROM jsonb_populate_recordset(NULL::tasks, $1)
        ORDER BY id, version DESC
        ON CONFLICT (institution, id) DO UPDATE
        SET version = excluded.version, subject = excluded.subject, parts = excluded.parts,
            title = excluded.title, evidence = excluded.evidence, priority = excluded.priority,
            closed = excluded.closed, audience = excluded.audience, barred = excluded.barred,
            flag = excluded.flag, document = excluded.document
        WHERE kept.version < excluded.version
    """
    await work.db.execute(query, [{"id": task.task, **dict(task)} for task in tasks])


async def refresh_statuses(work: Work, tasks: Collection[UUID]) -> None:
    """The last decision that wasn't refused stands, if it covers all that the task now shows.

    A link's task is decided once each of its parts is, by whichever decision.
    """
    query = """
        UPDATE tasks SET status = CASE WHEN closed THEN 'closed'
        WHEN kind = ANY($2) AND parts <> '{}' THEN (
            SELECT CASE WHEN bool_or(verdict IS NULL OR verdict = 'undo') THEN 'open'
                        WHEN bool_or(verdict = 'approve') THEN 'approved' ELSE 'rejected' END
            FROM unnest(tasks.parts) AS part LEFT JOIN LATERAL (
                SELECT verdict FROM decisions
                WHERE task = tasks.id AND part = ANY(decisions.parts)
                  AND coalesce(outcome, 'applied') = 'applied'
                ORDER BY sequence DESC LIMIT 1
            ) AS last ON true
        ) ELSE coalesce((
            SELECT CASE WHEN NOT decisions.parts @> tasks.parts THEN 'open'
                        WHEN verdict = 'approve' THEN 'approved'
                        WHEN verdict = 'reject' THEN 'rejected' END
            FROM decisions WHERE task = tasks.id AND outcome IS DISTINCT FROM 'refused'
            ORDER BY sequence DESC LIMIT 1
        ), 'open') END
        WHERE id = ANY($1)
    """
    await work.db.execute(query, list(tasks), LINK_KINDS)
    await publish_merge_tasks(work, tasks)


async def publish_merge_tasks(work: Work, tasks: Collection[UUID] | None = None) -> None:
    """Those among the given tasks, or else all. Hold the queue's lock."""
    where = WhereClause(SAME_CONCEPT)
    where.add("id = ANY(?)", None if tasks is None else list(tasks))
    query = f"""
        SELECT id AS task, 0 AS version, course, title, status = 'open' AS is_open
        FROM tasks WHERE kind = $1 AND {where}
    """
    if states := await fetch_all(work.db, MergeTaskChanged, query, *where.values):
        await publish_changed(work, MergeTaskChanged, states)


async def open_among(work: Work, tasks: Collection[UUID]) -> set[UUID]:
    rows = await work.db.fetch("SELECT id, status FROM tasks WHERE id = ANY($1)", list(tasks))
    return {row["id"] for row in rows if row["status"] == "open"}


async def flags_among(work: Work, tasks: Collection[UUID]) -> set[tuple[UUID, tuple[str, ...]]]:
    """The open ones, each with its parts, so that a flag which is raised again is another."""
    query = (
        "SELECT id, parts FROM tasks WHERE id = ANY($1) AND status = 'open' AND flag IS NOT NULL"
    )
    return {(row["id"], tuple(row["parts"])) for row in await work.db.fetch(query, list(tasks))}


async def open_flags(work: Work, course: UUID, kind: str) -> list[Task]:
    query = f"""
        {_TASKS} WHERE course = $1 AND kind = $2 AND status = 'open' AND flag IS NOT NULL
        ORDER BY priority DESC, title
    """
    return await fetch_all(work.db, Task, query, course, kind)


async def assign(work: Work, tasks: Collection[UUID], assignee: UUID | None) -> None:
    query = "UPDATE tasks SET assignee = $2 WHERE id = ANY($1)"
    await work.db.execute(query, list(tasks), assignee)


async def tasks_by_id(work: Work, tasks: Collection[UUID]) -> list[Task]:
    return await fetch_all(work.db, Task, f"{_TASKS} WHERE id = ANY($1)", list(tasks))


async def visible_tasks(work: Work, caller: Caller, wanted: Collection[UUID]) -> list[Task]:
    tasks = [task for task in await tasks_by_id(work, wanted) if caller.may_see(task.course)]
    if len(tasks) < len(wanted):
        raise not_found("task")
    return tasks


async def task_page(work: Work, where: WhereClause, window: Window) -> list[Task]:
    order = window.falling("priority", "tasks", where)
    return await fetch_all(work.db, Task, f"{_TASKS} WHERE {where} {order}", *where.values)


async def task_counts(work: Work, where: WhereClause, *, by_document: bool) -> list[TaskCount]:
    columns = "course, document, kind" if by_document else "course, kind"
    query = f"""
        SELECT {columns}, count(*) AS tasks FROM tasks WHERE {where}
        GROUP BY {columns} ORDER BY {columns}
    """
    return await fetch_all(work.db, TaskCount, query, *where.values)


async def task_kinds(work: Work, where: WhereClause, *, whole_school: bool) -> list[str]:
    query = f"SELECT DISTINCT kind FROM tasks WHERE {where} ORDER BY 1"
    if whole_school:
        # It steps through the index from kind to kind, and reads no more of a whole school's tasks.
        query = f"""
            WITH RECURSIVE kinds (name) AS (
                SELECT min(kind) FROM tasks UNION ALL
                SELECT (SELECT min(kind) FROM tasks WHERE kind > name) FROM kinds
                WHERE name IS NOT NULL)
            SELECT name FROM kinds, LATERAL (
                SELECT FROM tasks WHERE kind = name AND {where} ORDER BY priority LIMIT 1) AS first
        """
    return await fetch_column(work.db, query, *where.values)


def task_conditions(
    caller: Caller, wanted: TaskFilter, courses: Collection[UUID] | None
) -> WhereClause:
    where = WhereClause()
    decided = {TaskStatus.APPROVED, TaskStatus.REJECTED} if wanted.with_decided else set()
    where.among("status", sorted({wanted.status, *decided}))
    for column in ("kind", "document", "subject", "assignee"):
        where.add(f"{column} = ?", getattr(wanted, column))
    where.among("kind", wanted.kinds)
    where.among("subject", wanted.subjects)
    where.among("course", courses)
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


async def add_comment(work: Work, task: UUID, text: str) -> Comment:
    query = "INSERT INTO comments (task, text, written_by) VALUES ($1, $2, $3) RETURNING *"
    (comment,) = await fetch_all(work.db, Comment, query, task, text, work.actor)
    return comment


async def comments(work: Work, task: UUID, window: Window) -> list[Comment]:
    where = WhereClause(task)
    order = window.rising("written_at", "comments", where)
    query = f"SELECT * FROM comments WHERE task = $1 AND {where} {order}"
    return await fetch_all(work.db, Comment, query, *where.values)


async def add_arrivals(work: Work, courses: Collection[UUID]) -> list[UUID]:
    """Notes that these courses have new tasks. Returns those for which it is the first."""
    query = """
        INSERT INTO arrivals (course) SELECT unnest($1::uuid[])
        ON CONFLICT (institution, course) DO UPDATE SET last_at = now()
        RETURNING course, first_at = last_at
    """
    return [course for course, is_first in await work.db.fetch(query, list(courses)) if is_first]


async def time_until_quiet(
    work: Work, course: UUID, quiet: timedelta, longest: timedelta
) -> timedelta | None:
    query = "SELECT least(last_at + $2, first_at + $3) - now() FROM arrivals WHERE course = $1"
    left: timedelta | None = await work.db.fetchval(query, course, quiet, longest)
    return left


async def take_arrivals(work: Work, course: UUID) -> dict[str, int]:
    """The number of open tasks of each kind that the course's directors may decide."""
    await work.db.execute("DELETE FROM arrivals WHERE course = $1", course)
    query = """
        SELECT kind, count(*) FROM tasks
        WHERE course = $1 AND status = 'open' AND audience <> 'admins'
        GROUP BY kind ORDER BY max(priority) DESC, kind
    """
    return await fetch_mapping(work.db, query, course)
