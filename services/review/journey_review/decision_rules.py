"""Who may decide a task, and when."""

from uuid import UUID

from journey_contracts.reviews import Verdict
from journey_contracts.roles import Rights
from journey_review.schemas import NewDecision, Task, TaskStatus


def why_forbidden(task: Task, person: UUID, rights: Rights, undoing: bool = False) -> str | None:
    """Why this person may not decide the task, if they may not."""
    if not task.audience.includes(rights, task.course):
        return f"This task is for the course's {task.audience} to decide."
    if person in task.barred:
        return "The one who mapped it may not verify it. Another director or admin must."
    is_anothers = task.standing is not None and task.standing.decided_by != person
    if undoing and is_anothers and not rights.manages(task.course):
        return "Only a course director or an admin may undo another person's decision."
    return None


def why_invalid(task: Task, decision: NewDecision) -> str | None:
    """What is wrong with the choice or the wording, if anything."""
    if decision.verdict is not Verdict.APPROVE and (decision.choice or decision.wording):
        return "Only an approval takes a choice or a wording."
    if decision.choice and task.evidence.label_of(decision.choice) is None:
        return "That is none of the task's choices. Choose one of those that it offers."
    if decision.verdict is Verdict.APPROVE and task.evidence.needs_choice and not decision.choice:
        return "No suggestion fits well enough to be taken unasked. Choose one, or reject the task."
    if decision.wording and task.evidence.wording is None:
        return "This kind of task has no wording to replace."
    return None


def approved_choice(task: Task, decision: NewDecision) -> str | None:
    if decision.verdict is not Verdict.APPROVE:
        return None
    return decision.choice or next((choice.id for choice in task.evidence.choices), None)


def why_not_open(task: Task, decision: NewDecision, decider: str = "Someone") -> str | None:
    """Why the task can't be decided in this way now, if it can't."""
    if task.status is TaskStatus.CLOSED:
        return "The task is closed, because its subject has gone or was replaced."
    if decision.version not in (None, task.version):
        return "The task has changed since you read it. Read it again."
    if decision.verdict is Verdict.UNDO:
        if task.standing is None:
            return "There is no decision to undo."
        if decision.undoes not in (None, task.standing.id):
            return f"{decider} has decided it again since you read it. Read it again."
    elif task.status is not TaskStatus.OPEN and task.standing:
        return f"{decider} has already {task.status} it. Undo that to decide again."
    return task.evidence.obstacle if decision.verdict is Verdict.APPROVE else None
