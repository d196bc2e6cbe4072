"""Gives each name its vector once, and again after a change of model."""

from journey_contracts.calls.embed import MOST_TEXTS
from journey_embed.costs import report_cost
from journey_embed.deps import Deps
from journey_embed.names import store
from journey_runtime import Job, JobRun, Runtime
from journey_runtime.jobs.store import job_status


class EmbedNamesAgain(Job):
    """Does one batch and queues the next, so other schools get their turn in between."""


async def embed_names_again(job: EmbedNamesAgain, run: JobRun[Deps]) -> None:
    embedder = run.deps.embedder
    async with run.work() as work:
        names = await store.outdated(work, embedder.model, MOST_TEXTS)
    if not names:
        return
    embedded = await embedder.embed_texts(names)
    async with run.finish() as work:
        await store.save(work, embedder, names, embedded.per_text)
        report_cost(work, embedded.tokens)
        work.queue(job)


async def find_outdated_names(runtime: Runtime[Deps]) -> None:
    """At each start, so that a change of model reaches the names from before it."""
    model = runtime.deps.embedder.model
    for institution in await runtime.active_institutions():
        async with runtime.work(institution) as work:
            await work.lock(EmbedNamesAgain.__name__)
            under_way, _ = await job_status(work, EmbedNamesAgain)
            if not under_way and await store.outdated(work, model, 1):
                work.queue(EmbedNamesAgain())
