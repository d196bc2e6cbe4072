"""One client's view of a thread: a snapshot, what follows it, and why it has stopped."""

from collections.abc import AsyncIterator, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from ag_ui.core import (
    BaseEvent,
    Event,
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
from pydantic import TypeAdapter

from journey_generation.workbench.state import EMPTY
from journey_generation.workbench.threads import Ending
from journey_runtime import Runtime
from journey_runtime.failures.retries import retry_transient, wait_for_wakeup

_POLL_SECONDS = 5
_EVENTS: TypeAdapter[list[Event]] = TypeAdapter(list[Event])
_encode = EventEncoder().encode

# One statement, so that the state, the rows and the ending are of one moment.
_READ = """
    SELECT last_number, ending,
        (SELECT jsonb_object_agg(name, value->0) FROM thread_parts WHERE thread = id AND $3),
        (SELECT jsonb_agg(jsonb_build_array(number, events) ORDER BY number)
         FROM thread_events WHERE thread = id AND number > $2)
    FROM threads WHERE id = $1
"""


class _Read(NamedTuple):
    number: int
    ending: Ending | None
    state: dict[str, Any]
    rows: list[tuple[int, Sequence[BaseEvent]]]


class Stream:
    def __init__(
        self, runtime: Runtime, institution: UUID, thread: UUID, thread_id: str, run_id: str
    ) -> None:
        """The last two are the names that the client knows."""
        self._runtime, self._institution, self._thread = runtime, institution, thread
        self._thread_id, self._run_id = thread_id, run_id
        self._step: str | None = None

    async def frames(self, after: int) -> AsyncIterator[str]:
        """What was said since `after` is told again. The snapshot stands for its deltas."""
        with self._runtime.watchers.watching(self._thread) as wake:
            started = RunStartedEvent(
                thread_id=self._thread_id,
                run_id=self._run_id,
                metadata={"thread": str(self._thread)},
            )
            read = await self._read(after, with_state=True)
            missed = [
                it for _, row in read.rows for it in row if not isinstance(it, StateDeltaEvent)
            ]
            snapshot = StateSnapshotEvent(snapshot=EMPTY | read.state)
            yield self._frames([started, snapshot, *missed], read.number)
            while read.ending is None:
                await wait_for_wakeup(wake, _POLL_SECONDS)
                read = await self._read(read.number, with_state=False)
                yield (
                    "".join(self._frames(row, number) for number, row in read.rows)
                    or ": waiting\n\n"
                )
            yield self._frames([*self._end_step(), self._closing(read.ending)], read.number)

    async def _read(self, after: int, *, with_state: bool) -> _Read:
        return await retry_transient(partial(self._read_once, after, with_state))

    async def _read_once(self, after: int, with_state: bool) -> _Read:
        async with self._runtime.work(self._institution) as work:
            ((number, ending, state, rows),) = await work.db.fetch(
                _READ, self._thread, after, with_state
            )
        told = [(at, _EVENTS.validate_python(row)) for at, row in rows or ()]
        return _Read(number, ending and Ending.model_validate(ending), state or {}, [*told])

    def _frames(self, told: Sequence[BaseEvent], number: int) -> str:
        """Only the last has the number, so a client that is cut off before it gets all again."""
        frames = [_encode(each) for event in told for each in self._paired(event)]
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
        step, self._step = self._step, None
        return [StepFinishedEvent(step_name=step)] if step else []

    def _closing(self, ending: Ending) -> BaseEvent:
        if ending.error is not None:
            return RunErrorEvent(message=ending.error)
        finished = partial(RunFinishedEvent, thread_id=self._thread_id, run_id=self._run_id)
        if ending.interrupts:
            return finished(outcome=RunFinishedInterruptOutcome(interrupts=list(ending.interrupts)))
        outcome = RunFinishedCancelledOutcome() if ending.cancelled else RunFinishedSuccessOutcome()
        return finished(outcome=outcome, result=ending.result)
