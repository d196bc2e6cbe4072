"""The state that the server and a workbench share."""

from enum import StrEnum
from typing import Literal
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.courses import Course, Objective
from journey_contracts.items import ItemCounts
from journey_generation.batches.schemas import BatchStatus, Estimate, QueueEntry
from journey_generation.parameters import Parameters
from journey_generation.runs.run import Change, Context, Pause, RunStatus
from journey_generation.runs.schemas import DraftView, StepProgress

View = Literal["syllabus", "question", "queue", "coverage"]


class StatePart(StrEnum):
    MODE = "mode"
    VIEW = "view"
    COURSE = "course"
    OBJECTIVES = "objectives"
    PARAMETERS = "parameters"
    ESTIMATE = "estimate"
    CONTEXT = "context"
    DRAFT = "draft"
    STEPS = "steps"
    PAUSE = "pause"
    BATCH = "batch"
    QUEUE = "queue"
    REVIEW = "review"


class CountedObjective(Objective, ItemCounts):
    pass


class BatchState(Model):
    id: UUID
    status: BatchStatus
    left_out: tuple[str, ...]


class Revised(Model):
    run: UUID
    version: int
    """The one that was edited."""
    instruction: str | None
    status: RunStatus


class ReviewState(Model):
    item: UUID
    history: list[Revised]
    """Every revision of the item, oldest first."""
    diff: tuple[Change, ...]


class WorkbenchState(Model):
    """Its members are the parts. A client may change `view` and `parameters`."""

    mode: Literal["generate", "bulk", "review"] = "generate"
    view: View = "syllabus"
    course: Course | None = None
    objectives: tuple[CountedObjective, ...] = ()
    parameters: Parameters = Parameters()
    estimate: Estimate | None = None
    context: Context | None = None
    draft: DraftView | None = None
    steps: tuple[StepProgress, ...] = ()
    pause: Pause | None = None
    batch: BatchState | None = None
    queue: tuple[QueueEntry, ...] = ()
    review: ReviewState | None = None


EMPTY = WorkbenchState().model_dump(mode="json")
