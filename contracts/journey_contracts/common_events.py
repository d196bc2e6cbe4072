"""The four events that any service may publish: progress, cost, audit and notification."""

from enum import StrEnum
from typing import Self
from uuid import UUID

from journey_contracts.base import Event, Model
from journey_contracts.roles import Role


class Subject(Model):
    """Something whose status a user watches."""

    kind: str
    """Such as "document", "run" or "decision"."""
    id: UUID
    version: int = 1

    @classmethod
    def document(cls, document: UUID, version: int) -> Self:
        return cls(kind="document", id=document, version=version)


class Progress(StrEnum):
    """A later member outranks an earlier one, so reports may arrive in any order."""

    RUNNING = "running"
    FAILED = "failed"
    DONE = "done"


def graph_stage(service: str) -> str:
    """The stage that is done once a service's patches for a subject are in the graph."""
    return f"{service}.graph"


class ProgressReported(Event):
    """How far one service has come with a subject."""

    event_type = "journey.progress.reported.v1"

    subject: Subject
    stage: str
    """The service's name, or that name followed by ".graph"."""
    state: Progress
    done: int | None = None
    total: int | None = None
    provider: str | None = None
    detail: str | None = None
    """The cause of a wait or of a failure, or a warning."""

    @classmethod
    def failed(cls, subject: Subject, stage: str, cause: str) -> Self:
        return cls(subject=subject, stage=stage, state=Progress.FAILED, detail=cause)

    @property
    def key(self) -> str:
        return str(self.subject.id)


class CostIncurred(Event):
    """One paid call."""

    event_type = "journey.cost.incurred.v1"
    keyed_by = "service"

    subject: Subject | None = None
    service: str
    model: str
    input_tokens: int
    output_tokens: int = 0
    dollars: float | None
    """At the configured price; null for a model that has none."""


class ActionAudited(Event):
    """A decision or a change of rights. The envelope says who and when."""

    event_type = "journey.action.audited.v1"
    keyed_by = "target"

    action: str
    target: UUID
    course: UUID | None = None
    detail: str | None = None
    """In a teacher's words. The log shows a person's id in it as their name."""
    target_name: str | None = None
    """What was acted on, as pages call it: an exam's title, or a question's first words.

    Never a person's name or outside id. Accounts names people, the school and its courses.
    """


class NotificationKind(StrEnum):
    GENERATION_COMPLETE = "generation_complete"
    BATCH_COMPLETE = "batch_complete"
    REVIEW_NEEDED = "review_needed"
    ACTION_NEEDED = "action_needed"
    KEY_CHANGED = "key_changed"
    QUESTION_REJECTED = "question_rejected"
    DATA_LINT = "data_lint"
    QUALITY_REGRESSION = "quality_regression"
    FAILED_SYNC = "failed_sync"
    BUDGET = "budget"
    COVERAGE_GAP = "coverage_gap"
    AT_RISK = "at_risk"
    STUDY_SUPPORT = "study_support"
    EXAM_AVAILABLE = "exam_available"
    RESULTS_RELEASED = "results_released"
    ANNOUNCEMENT = "announcement"


class NotificationRequested(Event):
    """Some people should be told: those named, and those who hold the role."""

    event_type = "journey.notification.requested.v1"
    keyed_by = "kind"

    kind: str
    """A NotificationKind. One that a reader doesn't know is delivered all the same."""
    people: tuple[UUID, ...] = ()
    role: Role | None = None
    course: UUID | None = None
    """It narrows faculty and students to the course's own."""
    directors: bool = False
    """Narrows faculty to the course's directors."""
    title: str
    body: str
    link: str | None = None
    """The path in the API at which to read more."""
    about: str | None = None
    """An unread one of the same kind that is about the same gives way to this one."""
    mentions: tuple[UUID, ...] = ()
    """People whose ids stand in the body. Their names are put in later, to stay out of Kafka."""
