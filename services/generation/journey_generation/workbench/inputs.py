"""From an AG-UI request to what it asks of a thread."""

from typing import Literal, TypeVar
from uuid import UUID

from ag_ui.core import Interrupt, ResumeEntry, RunAgentInput, UserMessage
from pydantic import BaseModel, ValidationError

from journey_contracts.base import Model, derived_id, storable
from journey_contracts.items import Edit
from journey_generation.batches import lifecycle as batches
from journey_generation.batches import store as batch_store
from journey_generation.parameters import Parameters
from journey_generation.runs import actions, store
from journey_generation.runs.run import CONFIRMATION
from journey_generation.runs.schemas import RunAction
from journey_generation.workbench import store as threads
from journey_generation.workbench.jobs import PARAMETERS, TakeTurn
from journey_generation.workbench.schemas import StatePart, View
from journey_generation.workbench.state_updates import ESTIMATE
from journey_generation.workbench.store import Ending, Thread
from journey_runtime import Problem, Work, found
from journey_runtime.failures.validation import invalid_fields

M = TypeVar("M", bound=BaseModel)

_LONGEST_MESSAGE = 4000


class ClientState(Model):
    """The parts that a client may change. It may send the others back, and they are passed over."""

    view: View | None = None
    parameters: Parameters | None = None


class ClientCommand(Model):
    """What `forwardedProps` may hold."""

    action: Literal["generate", "review", "cancel", "resume"] | None = None
    item: UUID | None = None
    version: int | None = None
    edit: Edit | None = None


class PauseAnswer(RunAction):
    """The payload that answers a pause."""

    parameters: Parameters | None = None


def _read(kind: type[M], value: object, name: str) -> M:
    try:
        return kind.model_validate(value or {})
    except ValidationError as error:
        raise Problem(422, "invalid-request", f"{name}: {invalid_fields(error)}") from None


class WorkbenchInput:
    def __init__(self, sent: RunAgentInput) -> None:
        self.id = derived_id("run", storable(sent.run_id))
        self.state = _read(ClientState, sent.state, "state")
        self.command = _read(ClientCommand, sent.forwarded_props, "forwardedProps")
        self.answers = {entry.interrupt_id: _answer(entry) for entry in sent.resume or ()}
        last = sent.messages[-1] if sent.messages else None
        self.message = derived_id("message", storable(last.id)) if last else None
        self.words = _words(last) if isinstance(last, UserMessage) else None


def _answer(entry: ResumeEntry) -> PauseAnswer:
    if entry.status == "cancelled":
        return PauseAnswer(action="cancel")
    return _read(PauseAnswer, entry.payload, "resume")


def _words(message: UserMessage) -> str | None:
    text = message.content
    if not isinstance(text, str):
        text = " ".join(getattr(part, "text", "") for part in text)
    if len(text) > _LONGEST_MESSAGE:
        detail = f"A message has at most {_LONGEST_MESSAGE} characters."
        raise Problem(422, "invalid-request", detail)
    return storable(text).strip() or None


def run_of(interrupt: Interrupt) -> UUID | None:
    return UUID(interrupt.metadata["run"]) if interrupt.metadata else None


class InputHandler:
    """Acts on one input, under the thread's lock."""

    def __init__(self, work: Work, thread: Thread, sent: WorkbenchInput, manages: bool) -> None:
        self._work = work
        self._thread = thread
        self._sent = sent
        self._manages = manages
        interrupts = thread.ending.interrupts if thread.ending else ()
        self._open = {interrupt.id: interrupt for interrupt in interrupts}

    async def handle(self) -> None:
        work = self._work
        key = self._thread.id
        sent = self._sent
        if not await threads.is_new_input(work, key, sent.id):
            return
        # Clients send the whole conversation each time, and again after each tool call.
        is_new = sent.message is not None and await threads.is_new_input(work, key, sent.message)
        words = sent.words if is_new else None
        if changed := {StatePart(name): value for name, value in sent.state if value is not None}:
            await threads.show(work, key, changed)
        if sent.command.action in ("cancel", "resume"):
            await self._steer(sent.command.action)
        elif sent.answers:
            for interrupt, answer in sent.answers.items():
                await self._answer(self._open.get(interrupt), answer)
        elif sent.command.action or words:
            await self._begin(words)
        elif self._thread.ending and not self._open:
            await self._queue("look")

    async def _steer(self, action: Literal["cancel", "resume"]) -> None:
        work = self._work
        subject = self._thread.subject
        if subject is None:
            raise Problem(409, "not-in-that-state", f"There is no run or batch to {action}.")
        if run := await store.get(work, subject):
            await actions.act(work, run, RunAction(action=action))
        else:
            await batches.act(work, await batch_store.get(work, subject), action)

    async def _answer(self, interrupt: Interrupt | None, answer: PauseAnswer) -> None:
        work = self._work
        is_cancelled = answer.action == "cancel"
        if interrupt is None:
            # Confirming its passages may have set the run going already.
            if not answer.tasks:
                raise Problem(409, "not-in-that-state", "That pause is over. Connect to see why.")
        elif interrupt.reason == PARAMETERS and is_cancelled:
            await threads.show(work, self._thread.id, ending=Ending(cancelled=True))
        elif interrupt.reason == PARAMETERS:
            if answer.parameters:
                await threads.show(work, self._thread.id, {StatePart.PARAMETERS: answer.parameters})
            await self._queue("generate", amends=True)
        elif interrupt.reason == ESTIMATE:
            batch = await batch_store.get(work, UUID(interrupt.id))
            await batches.act(work, batch, "cancel" if is_cancelled else "start")
        elif key := run_of(interrupt):
            await actions.act(work, found(await store.get(work, key), "run"), answer)

    async def _begin(self, words: str | None) -> None:
        command = self._sent.command
        pause = next(iter(self._open.values()), None)
        if self._thread.ending is None:
            detail = "It is at work. Wait, cancel it, or use a new thread."
            raise Problem(409, "thread-busy", detail)
        if pause and run_of(pause):
            if command.action or pause.reason == CONFIRMATION:
                raise Problem(409, "thread-busy", "It is paused. Answer that, or cancel it.")
            await self._answer(pause, PauseAnswer(action="redo", instruction=words))
            return
        review = await threads.part_of(self._work, self._thread.id, StatePart.REVIEW)
        if command.action == "review" or (review and command.action is None):
            item = command.item or (review and review["item"])
            await self._queue(
                "review", item=item, version=command.version, edit=command.edit, words=words
            )
        elif words:
            await self._queue("ask", words=words, amends=pause is not None)
        else:
            await self._queue("generate")

    async def _queue(self, kind: str, **more: object) -> None:
        work = self._work
        thread = self._thread
        turn = {
            "id": derived_id(work.institution, thread.id, self._sent.id),
            "thread": thread.id,
            "course": thread.course,
            "kind": kind,
            "parameters": await threads.part_of(work, thread.id, StatePart.PARAMETERS),
            "manages": self._manages,
        }
        work.queue(TakeTurn.model_validate(turn | more))
        await threads.show(work, thread.id, ending=None)
