"""Tasks and decisions as people see them, and when a task may be decided."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.reviews import Evidence, Verdict


class TaskStatus(StrEnum):
    OPEN = "open"
    APPROVED = "approved"
    REJECTED = "rejected"
    CLOSED = "closed"


class DecisionStatus(StrEnum):
    PENDING = "pending"
    APPLIED = "applied"
    IN_GRAPH = "in_graph"
    REFUSED = "refused"
    SUPERSEDED = "superseded"


class Decision(Model):
    id: UUID
    status_url: str
    task: UUID
    verdict: Verdict
    reason: str | None
    decided_by: UUID
    decided_at: datetime
    status: DecisionStatus
    problem: str | None
    """Why its owner refused it, or why it has not reached the graph."""


class Task(Model):
    id: UUID
    version: int
    kind: str
    status: TaskStatus
    course: UUID
    document: UUID | None
    subject: UUID
    """The concept or the item."""
    title: str
    evidence: Evidence
    decisions: tuple[Decision, ...]
    """Oldest first."""


def objection(task: Task, verdict: Verdict, version_seen: int | None = None) -> str | None:
    """Why the task can't be decided in this way now, if it can't."""
    standing = [each for each in task.decisions if each.status is not DecisionStatus.REFUSED]
    if task.status is TaskStatus.CLOSED:
        return "The task is closed, because its subject has gone or was replaced."
    if version_seen not in (None, task.version):
        return "The task has changed since you read it. Read it again."
    if verdict is Verdict.UNDO:
        decided = standing and standing[-1].verdict is not Verdict.UNDO
        return None if decided else "There is no decision to undo."
    if task.status is not TaskStatus.OPEN:
        last = standing[-1]
        return (
            f"The task was {task.status} by {last.decided_by} at "
            f"{last.decided_at:%Y-%m-%d %H:%M} UTC. Undo that to decide again."
        )
    return None
