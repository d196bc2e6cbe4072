from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.common_events import ProgressReported
from journey_contracts.reviews import (
    SAME_CONCEPT,
    DecisionAnswered,
    MergeTaskChanged,
    TaskDecided,
    TaskStated,
    Verdict,
)
from journey_review.queue import Decision, NewDecision, Task, chosen
from journey_runtime import Work
from journey_runtime.postgres import WhereClause, fetch_all
from journey_runtime.read_models import publish_changed

_DECISIONS = """
    SELECT *, '/v1/review/decisions/' || id AS status_url,
           CASE WHEN in_graph THEN 'in_graph' ELSE coalesce(outcome, 'pending') END AS status
    FROM decisions
"""

LONG_UNANSWERED = """
    SELECT id FROM decisions WHERE outcome IS NULL AND decided_at < now() - $1::interval
"""

TASKS = f"""
    SELECT *, (
        SELECT coalesce(jsonb_agg(made ORDER BY sequence), '[]')
        FROM ({_DECISIONS} WHERE task = tasks.id) AS made
    ) AS decisions, (SELECT count(*) FROM comments WHERE task = tasks.id) AS comments
    FROM tasks
"""

_AS_EVENTS = """
    SELECT decisions.*, decisions.id AS decision, owner, kind, course, document, subject
    FROM decisions JOIN tasks ON (tasks.institution, tasks.id) = (decisions.institution, task)
"""


async def lock_queue(work: Work) -> None:
    """Of two people who decide at once, the second then sees what the first did."""
    await work.lock("queue")


async def save_tasks(work: Work, tasks: Sequence[TaskStated]) -> None:
    columns = """
        version, owner, kind, course, document, subject, parts, title, evidence, priority,
        audience, barred, flag
    """
    await work.db.execute(
        f"""
        INSERT INTO tasks AS kept (id, closed, {columns})
        SELECT DISTINCT ON (id) id, closed, {columns} FROM jsonb_populate_recordset(NULL::tasks, $1)
        ORDER BY id, version DESC
        ON CONFLICT (institution, id) DO UPDATE
        SET version = excluded.version, subject = excluded.subject, parts = excluded.parts,
            title = excluded.title, evidence = excluded.evidence, priority = excluded.priority,
            closed = excluded.closed, audience = excluded.audience, barred = excluded.barred,
            flag = excluded.flag
        WHERE kept.version < excluded.version
        """,
        [{"id": task.task, **dict(task)} for task in tasks],
    )


async def refresh_statuses(work: Work, tasks: Collection[UUID]) -> None:
    """The last decision that wasn't refused stands, if it covers all that the task now shows."""
    await work.db.execute(
        """
        UPDATE tasks SET status = CASE WHEN closed THEN 'closed' ELSE coalesce((
            SELECT CASE WHEN NOT decisions.parts @> tasks.parts THEN 'open'
                        WHEN verdict = 'approve' THEN 'approved'
                        WHEN verdict = 'reject' THEN 'rejected' END
            FROM decisions WHERE task = tasks.id AND outcome IS DISTINCT FROM 'refused'
            ORDER BY sequence DESC LIMIT 1
        ), 'open') END
        WHERE id = ANY($1)
        """,
        list(tasks),
    )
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
        {TASKS} WHERE course = $1 AND kind = $2 AND status = 'open' AND flag IS NOT NULL
        ORDER BY priority DESC, title
    """
    return await fetch_all(work.db, Task, query, course, kind)


async def assign(work: Work, tasks: Collection[UUID], assignee: UUID | None) -> None:
    await work.db.execute(
        "UPDATE tasks SET assignee = $2 WHERE id = ANY($1)", list(tasks), assignee
    )


async def tasks_by_id(work: Work, tasks: Collection[UUID]) -> list[Task]:
    return await fetch_all(work.db, Task, f"{TASKS} WHERE id = ANY($1)", list(tasks))


async def add_decisions(
    work: Work, rulings: Sequence[tuple[Task, NewDecision]]
) -> list[TaskDecided]:
    """The sequence follows the clock, so it still rises after a restore from an older backup."""
    made = []
    for task, ruling in rulings:
        choice = chosen(task, ruling)
        shown = task.evidence.digest(choice) if ruling.verdict is Verdict.APPROVE else None
        made.append(dict(ruling) | {"task": task.id, "choice": choice, "shown": shown})
    rows = await work.db.fetch(
        """
        INSERT INTO decisions
            (task, sequence, parts, verdict, reason, decided_by, wording, choice, shown)
        SELECT tasks.id, greatest(last + 1, extract(epoch FROM now()) * 1000), tasks.parts,
               verdict, reason, $2, wording, choice, shown
        FROM jsonb_populate_recordset(NULL::decisions, $1) AS made
        JOIN tasks ON tasks.id = made.task,
             LATERAL (SELECT max(sequence) AS last FROM decisions WHERE task = tasks.id) AS s
        RETURNING id
        """,
        made,
        work.actor,
    )
    query = f"{_AS_EVENTS} WHERE decisions.id = ANY($1)"
    return await fetch_all(work.db, TaskDecided, query, [row["id"] for row in rows])


async def decisions_by_id(work: Work, decisions: Collection[UUID]) -> list[Decision]:
    return await fetch_all(work.db, Decision, f"{_DECISIONS} WHERE id = ANY($1)", list(decisions))


async def decisions_made_with(work: Work, decision: Decision) -> list[Decision]:
    query = f"{_DECISIONS} WHERE decided_by = $1 AND decided_at = $2"
    return await fetch_all(work.db, Decision, query, decision.decided_by, decision.decided_at)


async def courses_of(work: Work, tasks: Collection[UUID]) -> dict[UUID, UUID]:
    rows = await work.db.fetch("SELECT id, course FROM tasks WHERE id = ANY($1)", list(tasks))
    return {row["id"]: row["course"] for row in rows}


async def record_answers(work: Work, answers: Sequence[DecisionAnswered]) -> set[UUID]:
    """Returns those decisions' tasks. A retried dead letter may overturn a refusal."""
    rows = await work.db.fetch(
        """
        UPDATE decisions SET outcome = answer.outcome, problem = answer.reason
        FROM jsonb_to_recordset($1) AS answer (decision uuid, outcome text, reason text)
        WHERE id = answer.decision AND (
            decisions.outcome IS NULL
            OR decisions.outcome <> 'applied' AND answer.outcome = 'applied')
        RETURNING task
        """,
        answers,
    )
    return {row["task"] for row in rows}


async def record_graph_progress(work: Work, reports: Sequence[ProgressReported]) -> None:
    await work.db.executemany(
        "UPDATE decisions SET in_graph = $2 = 'done', problem = $3 WHERE id = $1 AND NOT in_graph",
        [(report.subject.id, report.state, report.detail) for report in reports],
    )


async def unanswered(work: Work, owner: str, course: UUID) -> list[TaskDecided]:
    query = f"{_AS_EVENTS} WHERE outcome IS NULL AND owner = $1 AND course = $2 ORDER BY sequence"
    return await fetch_all(work.db, TaskDecided, query, owner, course)


async def unanswered_among(work: Work, decisions: Collection[UUID]) -> list[TaskDecided]:
    query = f"{_AS_EVENTS} WHERE outcome IS NULL AND decisions.id = ANY($1) ORDER BY sequence"
    return await fetch_all(work.db, TaskDecided, query, list(decisions))


async def standing_decisions(work: Work) -> list[TaskDecided]:
    query = f"""
        SELECT DISTINCT ON (task) * FROM ({_AS_EVENTS}) AS made
        WHERE outcome IS DISTINCT FROM 'refused' ORDER BY task, sequence DESC
    """
    return await fetch_all(work.db, TaskDecided, query)
