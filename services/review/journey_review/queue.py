"""Tasks and decisions as people see them, and when a task may be decided."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from pydantic import computed_field

from journey_contracts.base import Model, Name, Note
from journey_contracts.reviews import Audience, Evidence, TaskFlag, Verdict
from journey_contracts.roles import Rights
from journey_runtime.http import etag_of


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
    """The id of one of the evidence's choices. Without it, the preselected one is taken."""
    wording: Note | None = None
    """Approves with this text in place of the evidence's wording."""

    undoes: UUID | None = None
    """The decision that you mean to undo. If another stands by now, nothing is undone."""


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
    parts: tuple[str, ...]
    """What a decision covers, such as the item's version."""
    title: str
    evidence: Evidence
    audience: Audience
    barred: tuple[UUID, ...]
    """Those who may not decide it, because it checks their own work."""
    flag: TaskFlag | None
    assignee: UUID | None
    comments: int
    decisions: tuple[Decision, ...]
    """Oldest first."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        """For assigning it. A decision names the `version`."""
        return etag_of(self.assignee)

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
        return "That is none of the task's choices. Choose one of those that it offers."
    if ruling.verdict is Verdict.APPROVE and task.evidence.needs_choice and not ruling.choice:
        return "No suggestion fits well enough to be taken unasked. Choose one, or reject the task."
    if ruling.wording and task.evidence.wording is None:
        return "This kind of task has no wording to replace."
    return None


def chosen(task: Task, ruling: NewDecision) -> str | None:
    if ruling.verdict is not Verdict.APPROVE or not task.evidence.choices:
        return None
    return ruling.choice or task.evidence.choices[0].id


def objection(task: Task, ruling: NewDecision, decider: str = "Someone") -> str | None:
    """Why the task can't be decided in this way now, if it can't."""
    if task.status is TaskStatus.CLOSED:
        return "The task is closed, because its subject has gone or was replaced."
    if ruling.version not in (None, task.version):
        return "The task has changed since you read it. Read it again."
    if ruling.verdict is Verdict.UNDO:
        if task.standing is None:
            return "There is no decision to undo."
        if ruling.undoes not in (None, task.standing.id):
            return f"{decider} has decided it again since you read it. Read it again."
    elif task.status is not TaskStatus.OPEN and task.standing:
        return f"{decider} has already {task.status} it. Undo that to decide again."
    return task.evidence.obstacle if ruling.verdict is Verdict.APPROVE else None
