"""Tasks and decisions as people see them, and when a task may be decided."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model, Name, Note
from journey_contracts.reviews import Audience, Evidence, Verdict
from journey_contracts.roles import Rights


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


class Ruling(Model):
    verdict: Verdict
    reason: Note | None = None


class NewDecision(Ruling):
    version: int | None = None
    """The version of the task that you read. If it has changed since, nothing is decided."""
    choice: Name | None = None
    """The id of one of the evidence's choices. Without it, an approval takes the first."""
    wording: Note | None = None
    """Approves with this text in place of the evidence's wording."""


class Comment(Model):
    id: UUID
    text: str
    written_by: UUID
    written_at: datetime


class Decision(Model):
    id: UUID
    status_url: str
    task: UUID
    verdict: Verdict
    reason: str | None
    choice: str | None
    wording: str | None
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
    """Such as the concept, the objective or the item."""
    title: str
    evidence: Evidence
    audience: Audience
    barred: tuple[UUID, ...]
    """Those who may not decide it, because it checks their own work."""
    assignee: UUID | None
    comments: int
    decisions: tuple[Decision, ...]
    """Oldest first."""

    @property
    def standing(self) -> Decision | None:
        """The last decision that wasn't refused, unless that undid the one before it."""
        made = [each for each in self.decisions if each.status is not DecisionStatus.REFUSED]
        return made[-1] if made and made[-1].verdict is not Verdict.UNDO else None


def prohibition(task: Task, person: UUID, rights: Rights, undoing: bool = False) -> str | None:
    """Why this person may not decide the task, if they may not."""
    if not task.audience.includes(rights, task.course):
        return f"This task is for the course's {task.audience} to decide."
    if person in task.barred:
        return "The one who mapped it may not verify it. Another director or admin must."
    is_anothers = task.standing is not None and task.standing.decided_by != person
    if undoing and is_anothers and not rights.manages(task.course):
        return "Only a course director or an admin may undo another person's decision."
    return None


def misfit(task: Task, ruling: NewDecision) -> str | None:
    """What is wrong with the choice or the wording, if anything."""
    if ruling.verdict is not Verdict.APPROVE and (ruling.choice or ruling.wording):
        return "Only an approval takes a choice or a wording."
    if ruling.choice and all(each.id != ruling.choice for each in task.evidence.choices):
        return "That is none of the task's choices. Give the id of one in its evidence."
    if ruling.wording and task.evidence.wording is None:
        return "This kind of task has no wording to replace."
    return None


def objection(task: Task, verdict: Verdict, version_seen: int | None = None) -> str | None:
    """Why the task can't be decided in this way now, if it can't."""
    if task.status is TaskStatus.CLOSED:
        return "The task is closed, because its subject has gone or was replaced."
    if version_seen not in (None, task.version):
        return "The task has changed since you read it. Read it again."
    if verdict is Verdict.UNDO:
        return None if task.standing else "There is no decision to undo."
    if task.status is not TaskStatus.OPEN and (last := task.standing):
        return (
            f"The task was {task.status} by {last.decided_by} at "
            f"{last.decided_at:%Y-%m-%d %H:%M} UTC. Undo that to decide again."
        )
    return None
