"""What a client's message or command sets going. It may call other services, so it is a job."""

import asyncio
from typing import Literal
from uuid import UUID

from ag_ui.core import Interrupt

from journey_contracts.common_events import Subject
from journey_contracts.items import Edit, ItemsRequest
from journey_generation.batches import life as batches
from journey_generation.batches.batch import Estimate
from journey_generation.design.routes import require_shell
from journey_generation.design.shells import shells_of
from journey_generation.parameters import BatchScope, Parameters
from journey_generation.peers import Others
from journey_generation.runs import life as runs
from journey_generation.runs.run import Revision
from journey_generation.runs.store import lock_thread
from journey_generation.workbench import events, threads
from journey_generation.workbench.requests import question_for, read_request
from journey_generation.workbench.showing import show_course
from journey_generation.workbench.state import EMPTY, Part, View
from journey_generation.workbench.threads import Ending
from journey_generation.workflow.review import specification_of
from journey_llm.metering import MeteredLlm
from journey_runtime import Hopeless, Job, JobRun, Problem, Work, not_found

PARAMETERS = "parameters"
_OF_THE_LAST_WORK = (
    Part.CONTEXT,
    Part.DRAFT,
    Part.STEPS,
    Part.PAUSE,
    Part.BATCH,
    Part.QUEUE,
    Part.REVIEW,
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


async def take_turn(turn: TakeTurn, job: JobRun) -> None:
    others = Others(job.runtime, job.institution)
    take = {"look": _look, "ask": _ask, "generate": _generate, "review": _review}[turn.kind]
    try:
        await take(turn, job, others)
    except (Problem, Hopeless) as refusal:
        async with job.finish() as work:
            await threads.show(work, turn.thread, ending=Ending(error=str(refusal)))


async def _look(turn: TakeTurn, job: JobRun, others: Others) -> None:
    outline, coverage = await asyncio.gather(
        others.outline(turn.course), others.coverage(turn.course)
    )
    async with job.finish() as work:
        await show_course(work, turn.thread, outline, coverage)
        await threads.show(work, turn.thread, ending=Ending())


async def _ask(turn: TakeTurn, job: JobRun, others: Others) -> None:
    """Ends in a pause, at which the teacher sees the parameters and the cost, and can edit them."""
    asked = await _understood(turn, job, others)
    proposal, said = None, ""
    try:
        proposal = await batches.propose(
            job.runtime, job.institution, turn.course, asked, turn.manages
        )
    except (Problem, Hopeless) as refusal:
        said = str(refusal)
    async with job.finish() as work:
        await lock_thread(work, turn.thread)
        await threads.turn_to(work, turn.thread, None)
        estimate = proposal and proposal.estimate(work)
        if proposal and estimate:
            await show_course(work, turn.thread, proposal.outline, proposal.coverage)
            said = " ".join([_summary(proposal, estimate), *proposal.left_out[:3]])
        told = [*events.say(said), *events.highlight(PARAMETERS, "Check these, and then go on.")]
        if asked.scope is BatchScope.GAPS:
            told += events.switch_view("coverage")
        asking = Interrupt(id=str(turn.id), reason=PARAMETERS, message=said)
        parts = {Part.PARAMETERS: asked, Part.ESTIMATE: estimate}
        await threads.show(work, turn.thread, parts, told, ending=Ending(interrupts=(asking,)))


async def _understood(turn: TakeTurn, job: JobRun, others: Others) -> Parameters:
    async with job.work() as work:
        shells = {name: shell for name, shell in (await shells_of(work)).items() if shell.enabled}
    if claude := job.deps.llm:
        model = job.deps.settings.tagging_model
        reply = await MeteredLlm(claude, job, turn.watched)(
            question_for(turn.words or "", shells, model)
        )
    else:
        names = [each.name for each in (await others.outline(turn.course)).concepts]
        reply = read_request(turn.words or "", shells, names)
    return reply.over(turn.parameters, amends=turn.amends)


def _summary(proposal: batches.Proposal, estimate: Estimate) -> str:
    names = list(dict.fromkeys(slot.concept.name for slot in proposal.slots))
    topics = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
    cost = f", for about ${estimate.dollars:.2f}" if estimate.dollars else ""
    return f"{estimate.items} question{'s' * (estimate.items != 1)} on {topics}{cost}."


async def _generate(turn: TakeTurn, job: JobRun, others: Others) -> None:
    proposal = await batches.propose(
        job.runtime, job.institution, turn.course, turn.parameters, turn.manages
    )
    is_single = len(proposal.slots) == 1
    async with job.finish() as work:
        await require_shell(work, turn.parameters.shell)
        await _turn_to(work, turn, "question" if is_single else "queue")
        await show_course(work, turn.thread, proposal.outline, proposal.coverage)
        if is_single:
            wanted = proposal.specification(0)
            await runs.begin(work, runs.new_run(work, turn.id, turn.course, wanted, turn.thread))
            return
        shown = await threads.part_of(work, turn.thread, Part.ESTIMATE)
        batch = await batches.create(work, turn.id, turn.thread, proposal)
        # It starts only at a price that the teacher has seen.
        if turn.amends and shown == batch.estimate.model_dump(mode="json"):
            await batches.act(work, batch, "start")


async def _review(turn: TakeTurn, job: JobRun, others: Others) -> None:
    held = await others.items(ItemsRequest(items=(turn.item,))) if turn.item else []
    if not held or held[0].course != turn.course:
        raise not_found("item")
    revision = Revision(
        item=held[0].id,
        version=turn.version or held[0].version,
        edit=turn.edit,
        instruction=turn.words,
    )
    wanted = specification_of(held[0], revision, turn.parameters)
    async with job.finish() as work:
        await _turn_to(work, turn, "question")
        await runs.begin(work, runs.new_run(work, turn.id, turn.course, wanted, turn.thread))


async def _turn_to(work: Work, turn: TakeTurn, view: View) -> None:
    await lock_thread(work, turn.thread)
    await threads.turn_to(work, turn.thread, turn.id)
    parts = {part: EMPTY[part] for part in _OF_THE_LAST_WORK} | {Part.VIEW: view}
    await threads.show(work, turn.thread, parts, events.switch_view(view))
