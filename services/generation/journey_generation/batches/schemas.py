from datetime import datetime
from enum import StrEnum
from typing import Literal
from uuid import UUID

from journey_contracts.appraisals import Route
from journey_contracts.base import Model, Name
from journey_generation.parameters import Parameters
from journey_generation.runs.run import Pause, RunStatus, Step
from journey_runtime import Job

AT_ONCE = 5
TRIES_IN_A_BATCH = 3

BatchAction = Literal["start", "cancel", "resume"]


class BatchStatus(StrEnum):
    PROPOSED = "proposed"
    """Planned and priced. Nothing is spent until it is started."""
    RUNNING = "running"
    CANCELLED = "cancelled"
    FINISHED = "finished"


class Estimate(Model):
    """At the configured prices. Null if a model has none."""

    items: int
    dollars: float | None
    """If each item passes at its first try."""
    dollars_with_retries: float | None
    """If each takes all its tries and corrections."""
    warning: str | None = None
    """Why far fewer items may come of it."""


class StoredBatch(Model):
    id: UUID
    course: UUID | None
    thread: UUID
    requested_by: str
    status: BatchStatus
    parameters: Parameters
    estimate: Estimate
    left_out: tuple[str, ...]
    """What was asked for and gets no item, with the reason."""
    created_at: datetime


class QueueEntry(Model):
    run: UUID
    concept_name: str
    objective: UUID | None
    status: RunStatus
    step: Step | None
    epoch: int
    tries: int
    """How many drafts it has finished."""
    item: UUID | None = None
    route: Route | None
    pause: Pause | None
    error: str | None
    waiting: str | None
    dollars: float | None


class Batch(StoredBatch):
    status_url: str
    events_url: str
    queue: list[QueueEntry]
    dollars: float | None
    """Spent so far."""


class NewBatchAction(Model):
    action: BatchAction
    """`resume` takes up what was cancelled, and what failed on its way."""


class _Named(Model):
    name: Name
    parameters: Parameters


class NewTemplate(_Named):
    replace: bool = True
    """False refuses a name that one of the course's templates has."""


class Template(_Named):
    id: UUID
    saved_by: str


class ConcludeScoring(Job):
    """A batch for the golden set has ended."""

    batch: UUID
