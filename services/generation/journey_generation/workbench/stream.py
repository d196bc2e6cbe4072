"""One client's view of a thread: a snapshot, what follows it, and why it has stopped."""

from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from uuid import UUID

from ag_ui.core import (
    BaseEvent,
    RunErrorEvent,
    RunFinishedCancelledOutcome,
    RunFinishedEvent,
    RunFinishedInterruptOutcome,
    RunFinishedSuccessOutcome,
    RunStartedEvent,
    StateDeltaEvent,
    StateSnapshotEvent,
    StepFinishedEvent,
    StepStartedEvent,
)
from ag_ui.encoder import EventEncoder

from journey_generation.workbench import store
from journey_generation.workbench.schemas import EMPTY
from journey_generation.workbench.store import Ending
from journey_runtime import ServiceContext
from journey_runtime.failures.retries import retry_transient, wait_for_wakeup

_POLL_SECONDS = 5
_encode = EventEncoder().encode


@dataclass
class ThreadStream:
    ctx: ServiceContext
    thread: UUID
    thread_id: str
    """With `run_id`, the names that the client knows."""
    run_id: str
    _step: str | None = None

    async def frames(self, after: int) -> AsyncIterator[str]:
        """What was said since `after` is told again. The snapshot stands for its deltas."""
        with self.ctx.runtime.watchers.watching(self.thread) as wake:
            started = RunStartedEvent(
                thread_id=self.thread_id, run_id=self.run_id, metadata={"thread": str(self.thread)}
            )
            updates = await retry_transient(partial(self._read, after, with_state=True))
            missed = chain.from_iterable(updates.events.values())
            repeated = [event for event in missed if not isinstance(event, StateDeltaEvent)]
            snapshot = StateSnapshotEvent(snapshot=EMPTY | updates.state)
            yield self._frames([started, snapshot, *repeated], updates.last_number)
            while updates.ending is None:
                await wait_for_wakeup(wake, _POLL_SECONDS)
                updates = await retry_transient(partial(self._read, updates.last_number))
                frames = (self._frames(events, number) for number, events in updates.events.items())
                yield "".join(frames) or ": waiting\n\n"
            closing = [*self._end_step(), self._closing(updates.ending)]
            yield self._frames(closing, updates.last_number)

    async def _read(self, after: int, *, with_state: bool = False) -> store.ThreadUpdates:
        async with self.ctx.work() as work:
            return await store.updates_since(work, self.thread, after, with_state)

    def _frames(self, events: Sequence[BaseEvent], number: int) -> str:
        """Only the last has the number, so a client that is cut off before it gets all again."""
        frames = [_encode(paired) for event in events for paired in self._paired(event)]
        return "".join([*frames[:-1], f"id: {number}\n", *frames[-1:]]) if frames else ""

    def _paired(self, event: BaseEvent) -> Iterator[BaseEvent]:
        """A step ends where the next starts, and a client never sees the end without the start."""
        if isinstance(event, StepStartedEvent):
            if event.step_name == self._step:
                return
            yield from self._end_step()
            self._step = event.step_name
        yield event

    def _end_step(self) -> list[BaseEvent]:
        step = self._step
        self._step = None
        return [StepFinishedEvent(step_name=step)] if step else []

    def _closing(self, ending: Ending) -> BaseEvent:
        if ending.error is not None:
            return RunErrorEvent(message=ending.error)
        finished = partial(RunFinishedEvent, thread_id=self.thread_id, run_id=self.run_id)
        if ending.interrupts:
            return finished(outcome=RunFinishedInterruptOutcome(interrupts=list(ending.interrupts)))
        outcome = RunFinishedCancelledOutcome() if ending.cancelled else RunFinishedSuccessOutcome()
        return finished(outcome=outcome, result=ending.result)
