"""Tasks and decisions as people see them."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Annotated
from uuid import UUID

from fastapi import Query
from pydantic import Field, computed_field

from journey_contracts.base import Model, Name, Note
from journey_contracts.calls.review import MOST_TASKS_AT_ONCE
from journey_contracts.reviews import Audience, Evidence, TaskFlag, Verdict
from journey_contracts.rich_text import omitted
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


class NewDecision(Model):
    verdict: Verdict
    reason: Note | None = None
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
        """The last decision that wasn't refused, unless that undid the one before it.

        A link may owe its status to an earlier one, if later ones were on passages that have gone.
        """
        accepted = [made for made in self.decisions if made.status is not DecisionStatus.REFUSED]
        if self.status in (TaskStatus.APPROVED, TaskStatus.REJECTED):
            verdict = Verdict.APPROVE if self.status is TaskStatus.APPROVED else Verdict.REJECT
            accepted = [made for made in accepted if made.verdict is verdict]
        return accepted[-1] if accepted and accepted[-1].verdict is not Verdict.UNDO else None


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
    with_decided: Annotated[bool, Query(description="Adds the approved and the rejected.")] = False
    kinds: Annotated[list[Name] | None, Query(max_length=20, description="Any of these.")] = None
    subjects: Annotated[list[UUID] | None, Query(max_length=100, description="Any of these.")] = (
        None
    )


class TaskCount(Model):
    course: UUID
    kind: str
    tasks: int
    document: UUID | None = omitted(None)
    """Only with `by_document`."""


class Undecided(Model):
    task: UUID
    reason: str
    standing: Decision | None = None
    """If it is decided already, the decision that stands."""


class BulkOutcome(Model):
    decisions: list[Decision]
    undecided: list[Undecided]
    """Those that are decided already, changed, closed, not yours, or not for approving in bulk."""
    status_url: str | None = None
    """Lists these decisions as they are now. Null if none was made."""


class Assignment(Model):
    tasks: list[UUID] = Field(min_length=1, max_length=MOST_TASKS_AT_ONCE)
    assignee: UUID | None
    """Null hands them back to everyone."""


class NewComment(Model):
    text: Note
