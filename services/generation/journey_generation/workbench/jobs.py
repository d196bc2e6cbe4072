"""What a client's message or command sets going. It may call other services, so it is a job."""

from typing import Literal
from uuid import UUID

from ag_ui.core import Interrupt
from more_itertools import only

from journey_contracts.calls.item_bank import FIND_ITEMS, ItemsRequest
from journey_contracts.common_events import Subject
from journey_contracts.formatting import counted
from journey_contracts.items import Edit
from journey_generation.batches import lifecycle as batches
from journey_generation.deps import Deps
from journey_generation.item_design.store import enabled_shells, require_shell
from journey_generation.parameters import BatchScope, Parameters
from journey_generation.runs import lifecycle as runs
from journey_generation.runs.run import Revision
from journey_generation.runs.store import lock_thread
from journey_generation.workbench import events, store
from journey_generation.workbench.schemas import EMPTY, StatePart, View
from journey_generation.workbench.state_updates import show_course
from journey_generation.workbench.store import Ending
from journey_generation.workflow.revision_steps import revision_specification
from journey_runtime import Hopeless, Job, JobRun, Problem, Work, not_found

PARAMETERS = "parameters"
_OF_THE_LAST_WORK = (
    StatePart.CONTEXT,
    StatePart.DRAFT,
    StatePart.STEPS,
    StatePart.PAUSE,
    StatePart.BATCH,
    StatePart.QUEUE,
    StatePart.REVIEW,
)


class TakeTurn(Job):
    id: UUID
    """Of the run or the batch that it starts."""
    thread: UUID
    course: UUID
    kind: Literal["look", "ask", "generate", "review"]
    parameters: Parameters
    manages: bool
    words: str | None = None
    amends: bool = False
    """Whether it follows on from parameters that were put to the teacher."""
    item: UUID | None = None
    version: int | None = None
    edit: Edit | None = None

    @property
    def watched(self) -> Subject:
        return Subject(kind="thread", id=self.thread)


async def take_turn(turn: TakeTurn, job: JobRun[Deps]) -> None:
    take = {"look": _look, "ask": _ask, "generate": _generate, "review": _review}[turn.kind]
    try:
        await take(turn, job)
    except (Problem, Hopeless) as refusal:
        async with job.finish() as work:
            await store.show(work, turn.thread, ending=Ending(error=str(refusal)))


async def _look(turn: TakeTurn, job: JobRun[Deps]) -> None:
    outline, coverage = await batches.outline_and_coverage(job, turn.course)
    async with job.finish() as work:
        await show_course(work, turn.thread, outline, coverage)
        await store.show(work, turn.thread, ending=Ending())


async def _ask(turn: TakeTurn, job: JobRun[Deps]) -> None:
    """Ends in a pause, at which the teacher sees the parameters and the cost, and can edit them."""
    async with job.work() as work:
        shells = await enabled_shells(work)
    parser = job.deps.request_parser
    reply = await parser.parse(job, turn.watched, turn.course, turn.words or "", shells)
    parameters = reply.applied_to(turn.parameters, amends=turn.amends)
    proposal = None
    try:
        proposal = await batches.propose(job, turn.course, parameters, turn.manages)
        message = " ".join([_summary(proposal), *proposal.left_out[:3]])
    except (Problem, Hopeless) as refusal:
        message = str(refusal)
    async with job.finish() as work:
        await lock_thread(work, turn.thread)
        await store.set_subject(work, turn.thread, None)
        if proposal:
            await show_course(work, turn.thread, proposal.outline, proposal.coverage)
        narration = events.say(message)
        narration += events.highlight(PARAMETERS, "Check these, and then press Generate.")
        if parameters.scope is BatchScope.GAPS:
            narration += events.switch_view("coverage")
        asking = Interrupt(id=str(turn.id), reason=PARAMETERS, message=message)
        parts = {
            StatePart.PARAMETERS: parameters,
            StatePart.ESTIMATE: proposal and proposal.estimate,
        }
        await store.show(work, turn.thread, parts, narration, ending=Ending(interrupts=(asking,)))


def _summary(proposal: batches.BatchProposal) -> str:
    estimate = proposal.estimate
    names = list(dict.fromkeys(slot.concept.name for slot in proposal.slots))
    topics = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
    cost = f", for about ${estimate.dollars:.2f}" if estimate.dollars else ""
    return f"{counted(estimate.items, 'question')} on {topics}{cost}."


async def _generate(turn: TakeTurn, job: JobRun[Deps]) -> None:
    proposal = await batches.propose(job, turn.course, turn.parameters, turn.manages)
    is_single = len(proposal.slots) == 1
    async with job.finish() as work:
        await require_shell(work, turn.parameters.shell)
        await _show_new_work(work, turn, "question" if is_single else "queue")
        await show_course(work, turn.thread, proposal.outline, proposal.coverage)
        if is_single:
            spec = proposal.specification(0)
            await runs.begin(work, runs.new_run(work, turn.id, turn.course, spec, turn.thread))
            return
        shown = await store.part_of(work, turn.thread, StatePart.ESTIMATE)
        batch = await batches.create(work, turn.id, turn.thread, proposal)
        # It starts only at a price that the teacher has seen.
        if turn.amends and shown == batch.estimate.model_dump(mode="json"):
            await batches.act(work, batch, "start")


async def _review(turn: TakeTurn, job: JobRun[Deps]) -> None:
    item = only(await job.call(FIND_ITEMS, ItemsRequest(items=(turn.item,)))) if turn.item else None
    if item is None or item.course != turn.course:
        raise not_found("item")
    version = turn.version or item.version
    revision = Revision(item=item.id, version=version, edit=turn.edit, instruction=turn.words)
    spec = revision_specification(item, revision, turn.parameters)
    async with job.finish() as work:
        await _show_new_work(work, turn, "question")
        await runs.begin(work, runs.new_run(work, turn.id, turn.course, spec, turn.thread))


async def _show_new_work(work: Work, turn: TakeTurn, view: View) -> None:
    await lock_thread(work, turn.thread)
    await store.set_subject(work, turn.thread, turn.id)
    parts = {part: EMPTY[part] for part in _OF_THE_LAST_WORK} | {StatePart.VIEW: view}
    await store.show(work, turn.thread, parts, events.switch_view(view))
