"""From an AG-UI request to what it asks of a thread."""

from typing import Literal, TypeVar
from uuid import UUID

from ag_ui.core import Interrupt, ResumeEntry, RunAgentInput, UserMessage
from pydantic import BaseModel, ValidationError

from journey_contracts.base import Model, derived_id, storable
from journey_contracts.items import Edit
from journey_generation.batches import life as batches
from journey_generation.batches import store as stored_batches
from journey_generation.parameters import Parameters
from journey_generation.runs import actions, store
from journey_generation.runs.actions import RunAction
from journey_generation.runs.run import CONFIRMATION
from journey_generation.workbench import threads
from journey_generation.workbench.showing import ESTIMATE
from journey_generation.workbench.state import Part, View
from journey_generation.workbench.threads import Ending, Thread
from journey_generation.workbench.turns import PARAMETERS, TakeTurn
from journey_runtime import Problem, Work, found
from journey_runtime.failures.validation import invalid_fields

M = TypeVar("M", bound=BaseModel)

_LONGEST_MESSAGE = 4000


class ClientState(Model):
    """The parts that a client may change. It may send the others back, and they are passed over."""

    view: View | None = None
    parameters: Parameters | None = None


class Command(Model):
    """What `forwardedProps` may hold."""

    action: Literal["generate", "review", "cancel", "resume"] | None = None
    item: UUID | None = None
    version: int | None = None
    edit: Edit | None = None


class Answer(RunAction):
    """The payload that answers a pause."""

    parameters: Parameters | None = None


def _read(kind: type[M], value: object, name: str) -> M:
    try:
        return kind.model_validate(value or {})
    except ValidationError as error:
        raise Problem(422, "invalid-request", f"{name}: {invalid_fields(error)}") from None


class Input:
    def __init__(self, sent: RunAgentInput) -> None:
        self.id = derived_id("run", storable(sent.run_id))
        self.state = _read(ClientState, sent.state, "state")
        self.command = _read(Command, sent.forwarded_props, "forwardedProps")
        self.answers = {entry.interrupt_id: _answer(entry) for entry in sent.resume or ()}
        last = sent.messages[-1] if sent.messages else None
        self.message = derived_id("message", storable(last.id)) if last else None
        self.words = _words(last) if isinstance(last, UserMessage) else None


def _answer(entry: ResumeEntry) -> Answer:
    is_cancelled = entry.status == "cancelled"
    return Answer(action="cancel") if is_cancelled else _read(Answer, entry.payload, "resume")


def _words(message: UserMessage) -> str | None:
    content = message.content
    text = (
        content if isinstance(content, str) else " ".join(getattr(it, "text", "") for it in content)
    )
    if len(text) > _LONGEST_MESSAGE:
        raise Problem(
            422, "invalid-request", f"A message has at most {_LONGEST_MESSAGE} characters."
        )
    return storable(text).strip() or None


def run_of(interrupt: Interrupt) -> UUID | None:
    return UUID(interrupt.metadata["run"]) if interrupt.metadata else None


class Driver:
    """Acts on one input, under the thread's lock."""

    def __init__(self, work: Work, thread: Thread, sent: Input, manages: bool) -> None:
        self._work, self._thread, self._sent, self._manages = work, thread, sent, manages
        self._open = {each.id: each for each in thread.ending.interrupts} if thread.ending else {}

    async def drive(self) -> None:
        work, key, sent = self._work, self._thread.id, self._sent
        if not await threads.is_new_input(work, key, sent.id):
            return
        # Clients send the whole conversation each time, and again after each tool call.
        is_new = sent.message is not None and await threads.is_new_input(work, key, sent.message)
        words = sent.words if is_new else None
        if changed := {Part(name): value for name, value in sent.state if value is not None}:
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
        work, subject = self._work, self._thread.subject
        if subject is None:
            raise Problem(409, "not-in-that-state", f"There is no run or batch to {action}.")
        if run := await store.get(work, subject):
            await actions.act(work, run, RunAction(action=action))
        else:
            await batches.act(work, await stored_batches.get(work, subject), action)

    async def _answer(self, interrupt: Interrupt | None, answer: Answer) -> None:
        work, is_cancelled = self._work, answer.action == "cancel"
        if interrupt is None:
            # Confirming its passages may have set the run going already.
            if not answer.tasks:
                raise Problem(409, "not-in-that-state", "That pause is over. Connect to see why.")
        elif interrupt.reason == PARAMETERS and is_cancelled:
            await threads.show(work, self._thread.id, ending=Ending(cancelled=True))
        elif interrupt.reason == PARAMETERS:
            if answer.parameters:
                await threads.show(work, self._thread.id, {Part.PARAMETERS: answer.parameters})
            await self._queue("generate", amends=True)
        elif interrupt.reason == ESTIMATE:
            batch = await stored_batches.get(work, UUID(interrupt.id))
            await batches.act(work, batch, "cancel" if is_cancelled else "start")
        elif key := run_of(interrupt):
            await actions.act(work, found(await store.get(work, key), "run"), answer)

    async def _begin(self, words: str | None) -> None:
        command, pause = self._sent.command, next(iter(self._open.values()), None)
        if self._thread.ending is None:
            raise Problem(
                409, "thread-busy", "It is at work. Wait, cancel it, or use a new thread."
            )
        if pause and run_of(pause):
            if command.action or pause.reason == CONFIRMATION:
                raise Problem(409, "thread-busy", "It is paused. Answer that, or cancel it.")
            await self._answer(pause, Answer(action="redo", instruction=words))
            return
        review = await threads.part_of(self._work, self._thread.id, Part.REVIEW)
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
        work, thread = self._work, self._thread
        turn = {
            "id": derived_id(work.institution, thread.id, self._sent.id),
            "thread": thread.id,
            "course": thread.course,
            "kind": kind,
            "parameters": await threads.part_of(work, thread.id, Part.PARAMETERS),
            "manages": self._manages,
        }
        work.queue(TakeTurn.model_validate(turn | more))
        await threads.show(work, thread.id, ending=None)
