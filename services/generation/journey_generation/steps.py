"""The steps of a run. Each takes the run as it stands and returns its state with more in it."""

import asyncio
from collections.abc import Awaitable, Callable

from journey_claude.paid import PaidAsk, claude_if_keyed
from journey_claude.questions import Question, T
from journey_contracts.base import BUILTIN
from journey_generation.evidence import still_holds, verified_teaching
from journey_generation.recall.drafter import draft_recall
from journey_generation.runs import RunState, StoredRun
from journey_generation.settings import GenerationSettings
from journey_generation.vignette.writer import write_vignette
from journey_runtime.failures import Hopeless, HopelessInPrivate
from journey_runtime.http.problems import Problem
from journey_runtime.jobs import JobRun
from journey_terminology.shared import open_vocabulary

OPTIONS = 5


class EvidenceRevoked(Exception):
    """A link that the run had gathered is no longer verified, so it starts over."""


async def gather_evidence(run: StoredRun, job: JobRun) -> RunState:
    try:
        teaching = await verified_teaching(job.runtime, job.institution, run.course, run.concept)
    except Problem as problem:
        raise HopelessInPrivate(problem.detail) from None
    return RunState(teaching=teaching)


async def write_item(run: StoredRun, job: JobRun) -> RunState:
    teaching, seed = run.state.teaching, str(run.id)
    assert teaching is not None
    claude = job.runtime.use(claude_if_keyed)
    if claude is None:
        vocabulary = job.runtime.use(open_vocabulary)
        content = await asyncio.to_thread(draft_recall, teaching, vocabulary, seed)
        return RunState(teaching=teaching, content=content, provider=BUILTIN)

    paid = PaidAsk(claude, job, run.subject)

    async def ask(question: Question[T]) -> T:
        await _require_still_verified(run, job)
        return await paid(question)

    model = job.runtime.settings_as(GenerationSettings).writing_model
    content = await write_vignette(teaching, ask, model, seed)
    return RunState(teaching=teaching, content=content, provider=model)


async def check_item(run: StoredRun, job: JobRun) -> RunState:
    """Whoever wrote it, the item must quote passages that are verified at this moment."""
    teaching, content = run.state.teaching, run.state.content
    assert teaching is not None
    assert content is not None
    await _require_still_verified(run, job)
    texts = {passage.chunk: passage.text for passage in teaching.concept.passages}
    quoted = [source.quote in texts.get(source.chunk, "") for source in content.sources]
    if not quoted or not all(quoted):
        raise Hopeless("The draft does not quote the verified passages, so it was thrown away.")
    if len(content.options) != OPTIONS or not all(option.reason for option in content.options):
        raise Hopeless(f"The draft lacks {OPTIONS} options with reasons, so it was thrown away.")
    drawn_on = [each for each in teaching.related if content.mentions(each.name)]
    related = tuple(link for each in drawn_on for link in each.links)
    return run.state.model_copy(update={"related": related})


STEPS: dict[str, Callable[[StoredRun, JobRun], Awaitable[RunState]]] = {
    "evidence": gather_evidence,
    "draft": write_item,
    "check": check_item,
}


async def _require_still_verified(run: StoredRun, job: JobRun) -> None:
    assert run.state.teaching is not None
    if not await still_holds(job.runtime, job.institution, run.course, run.state.teaching):
        raise EvidenceRevoked
