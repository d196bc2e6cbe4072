"""What the owners of review tasks ask review."""

from typing import Self
from uuid import UUID

from pydantic import Field, model_validator

from journey_contracts.base import Model, Name, Note
from journey_contracts.calls.endpoint import Endpoint
from journey_contracts.reviews import Evidence, TaskDecided, Verdict

MOST_TASKS_AT_ONCE = 500


class UnansweredDecisionsRequest(Model):
    course: UUID


class TaskEvidenceRequest(Model):
    tasks: tuple[UUID, ...]


class TaskEvidence(Model):
    task: UUID
    version: int
    evidence: Evidence


class NewDecisions(Model):
    verdict: Verdict
    reason: Note | None = None
    tasks: list[UUID] = Field(min_length=1, max_length=MOST_TASKS_AT_ONCE)
    versions: dict[UUID, int] = Field(default_factory=dict, max_length=MOST_TASKS_AT_ONCE)
    """The version of each task that you read. One that has changed since is left undecided."""
    choices: dict[UUID, Name] = Field(default_factory=dict, max_length=MOST_TASKS_AT_ONCE)
    """By task, the choice that an approval takes in place of the first."""
    wordings: dict[UUID, Note] = Field(default_factory=dict, max_length=MOST_TASKS_AT_ONCE)
    """By task, the text that an approval takes in place of the evidence's wording."""
    except_rejected: list[UUID] = Field(default_factory=list, max_length=MOST_TASKS_AT_ONCE)
    """Those among `tasks` to reject, while the others are approved. `reason` is then for these."""
    undoes: dict[UUID, UUID] = Field(default_factory=dict, max_length=MOST_TASKS_AT_ONCE)
    """By task, the decision that you mean to undo. If another stands by now, it is left."""

    @model_validator(mode="after")
    def _check_rejected(self) -> Self:
        if self.except_rejected and self.verdict is not Verdict.APPROVE:
            raise ValueError("only an approval can reject some of its tasks")
        if not set(self.except_rejected) <= set(self.tasks):
            raise ValueError("each task to reject must also be among the tasks")
        return self


class DecisionsReply(Model):
    undecided: dict[UUID, str]
    """By task, why it was left."""
    status_url: str | None
    """Lists the decisions that were made. Null if none was."""


# Those on the calling service's own tasks.
UNANSWERED_DECISIONS = Endpoint(
    "review",
    "/internal/decisions/unanswered",
    UnansweredDecisionsRequest,
    list[TaskDecided],
    callers=("extract",),
)
# These two are made in a person's name, and answer 404 if any task is not one that they may see.
TASK_EVIDENCE = Endpoint(
    "review",
    "/internal/tasks/evidence",
    TaskEvidenceRequest,
    list[TaskEvidence],
    callers=("extract",),
)
DECIDE_TASKS = Endpoint(
    "review",
    "/internal/decisions",
    NewDecisions,
    DecisionsReply,
    callers=("extract", "item-bank"),
)
