"""Decisions, and their owners' answers to them."""

from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.common_events import ProgressReported
from journey_contracts.reviews import LINK_KINDS, DecisionAnswered, TaskDecided, Verdict
from journey_review.decision_rules import approved_choice
from journey_review.schemas import Decision, NewDecision, Task
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column, fetch_mapping

DECISIONS = """
    SELECT *, '/v1/review/decisions/' || id AS status_url,
           CASE WHEN in_graph THEN 'in_graph' ELSE coalesce(outcome, 'pending') END AS status
    FROM decisions
"""
LONG_UNANSWERED = """
    SELECT id FROM decisions WHERE outcome IS NULL AND decided_at < now() - $1::interval
"""
_AS_EVENTS = """
    SELECT decisions.*, decisions.id AS decision, owner, kind, course, document, subject
    FROM decisions JOIN tasks ON (tasks.institution, tasks.id) = (decisions.institution, task)
"""


async def add_decisions(
    work: Work, decisions: Sequence[tuple[Task, NewDecision]]
) -> list[TaskDecided]:
    """The sequence follows the clock, so it still rises after a restore from an older backup."""
    made = []
    for task, decision in decisions:
        choice = approved_choice(task, decision)
        shown = task.evidence.digest(choice) if decision.verdict is Verdict.APPROVE else None
        made.append(dict(decision) | {"task": task.id, "choice": choice, "shown": shown})
    query = """
        INSERT INTO decisions
            (task, sequence, parts, verdict, reason, decided_by, wording, choice, shown)
        SELECT tasks.id, greatest(last + 1, extract(epoch FROM now()) * 1000), tasks.parts,
               verdict, reason, $2, wording, choice, shown
        FROM jsonb_populate_recordset(NULL::decisions, $1) AS made
        JOIN tasks ON tasks.id = made.task,
             LATERAL (SELECT max(sequence) AS last FROM decisions WHERE task = tasks.id) AS s
        RETURNING id
    """
    ids = await fetch_column(work.db, query, made, work.actor)
    return await fetch_all(work.db, TaskDecided, f"{_AS_EVENTS} WHERE decisions.id = ANY($1)", ids)


async def decisions_by_id(work: Work, decisions: Collection[UUID]) -> list[Decision]:
    return await fetch_all(work.db, Decision, f"{DECISIONS} WHERE id = ANY($1)", list(decisions))


async def decisions_made_with(work: Work, decision: Decision) -> list[Decision]:
    query = f"{DECISIONS} WHERE decided_by = $1 AND decided_at = $2"
    return await fetch_all(work.db, Decision, query, decision.decided_by, decision.decided_at)


async def courses_of(work: Work, tasks: Collection[UUID]) -> dict[UUID, UUID]:
    query = "SELECT id, course FROM tasks WHERE id = ANY($1)"
    return await fetch_mapping(work.db, query, list(tasks))


async def record_answers(work: Work, answers: Sequence[DecisionAnswered]) -> set[UUID]:
    """Returns those decisions' tasks. A retried dead letter may overturn a refusal."""
    query = """
        UPDATE decisions SET outcome = answer.outcome, problem = answer.reason
        FROM jsonb_to_recordset($1) AS answer (decision uuid, outcome text, reason text)
        WHERE id = answer.decision AND (
            decisions.outcome IS NULL
            OR decisions.outcome <> 'applied' AND answer.outcome = 'applied')
        RETURNING task
    """
    return set(await fetch_column(work.db, query, answers))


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
    """Each task's last, after the earlier ones on a link, which may stand for other passages."""
    query = f"""
        SELECT * FROM (
            SELECT *, max(sequence) OVER (PARTITION BY task) AS last
            FROM ({_AS_EVENTS}) AS made WHERE outcome IS DISTINCT FROM 'refused'
        ) AS accepted
        WHERE sequence = last OR kind = ANY($1) AND outcome IS DISTINCT FROM 'superseded'
        ORDER BY task, sequence
    """
    return await fetch_all(work.db, TaskDecided, query, LINK_KINDS)
