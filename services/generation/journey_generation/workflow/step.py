"""What one step of a run works with, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass

from ag_ui.core import BaseEvent

from journey_contracts.calls.extract import CHECK_LINKS, LinkCheckRequest
from journey_generation.deps import Deps
from journey_generation.parameters import Checkpoint
from journey_generation.runs.run import Pause, RunState, RunStatus, Step, StoredRun
from journey_runtime import JobRun


class EvidenceRevoked(Exception):
    """A link that the run had gathered is no longer verified, so it starts over."""


@dataclass(frozen=True)
class StepResult:
    state: RunState
    narration: str = ""
    """For a run that ends badly, this is why."""
    next: Step | None = None
    """Where that is not the step that follows."""
    pause: Pause | None = None
    ends: RunStatus | None = None
    events: Sequence[BaseEvent] = ()


class StepContext:
    def __init__(self, job: JobRun[Deps], run: StoredRun) -> None:
        self.job = job
        self.writer, self.judges, self.prompts_sent = job.deps.authors.for_step(job, run)
        self._run = run

    async def require_verified(self) -> None:
        """Only extract says what is verified, as the graph and every read model may lag."""
        if links := tuple(self._run.links):
            check = LinkCheckRequest(course=self._run.course, links=links)
            if (await self.job.call(CHECK_LINKS, check)).unverified:
                raise EvidenceRevoked

    async def require_verified_for_prompt(self) -> None:
        """Before each prompt that shows passages. With no model, no passage leaves the service."""
        if self.judges:
            await self.require_verified()


def pause_at(run: StoredRun, checkpoint: Checkpoint, message: str) -> Pause | None:
    return Pause(at=checkpoint, message=message) if run.specification.stops_at(checkpoint) else None
