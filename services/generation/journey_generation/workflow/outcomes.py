"""What a step gives back."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ag_ui.core import BaseEvent

from journey_generation.parameters import Checkpoint
from journey_generation.runs.run import Pause, RunState, RunStatus, Step, StoredRun

if TYPE_CHECKING:
    from journey_generation.workflow.tools import Tools


class EvidenceRevoked(Exception):
    """A link that the run had gathered is no longer verified, so it starts over."""


@dataclass(frozen=True)
class Outcome:
    state: RunState
    said: str = ""
    """The narration. For a run that ends badly, this is why."""
    next: Step | None = None
    """Where that is not the step that follows."""
    pause: Pause | None = None
    ends: RunStatus | None = None
    events: Sequence[BaseEvent] = ()


StepTaker = Callable[[StoredRun, "Tools"], Awaitable[Outcome]]


def pause_at(run: StoredRun, checkpoint: Checkpoint, message: str) -> Pause | None:
    return Pause(at=checkpoint, message=message) if run.specification.stops_at(checkpoint) else None
