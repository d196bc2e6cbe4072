"""Gives each name its vector once, and again after a change of model."""

from journey_contracts.calls.embed import MOST_TEXTS
from journey_embed.costs import report_cost
from journey_embed.names import store
from journey_runtime import Job, JobRun, Runtime


class EmbedNamesAgain(Job):
    """Does one batch and queues the next, so other schools get their turn in between."""


async def embed_names_again(job: EmbedNamesAgain, run: JobRun) -> None:
    embedder = run.deps.embedder
    async with run.work() as work:
        names = await store.outdated(work, embedder.model, MOST_TEXTS)
    if not names:
        return
    embedded = await embedder.embed_texts(names)
    async with run.finish() as work:
        await store.save(work, embedder, names, embedded.whole)
        report_cost(work, embedded.tokens)
        work.queue(job)


async def find_outdated_names(runtime: Runtime) -> None:
    """At each start, so that a change of model reaches the names from before it."""
    model = runtime.deps.embedder.model
    for institution in await runtime.active_institutions():
        async with runtime.work(institution) as work:
            await work.lock(EmbedNamesAgain.__name__)
            under_way = await work.db.fetchval(
                "SELECT true FROM jobs WHERE institution = $1 AND name = $2 AND failure IS NULL",
                institution,
                EmbedNamesAgain.__name__,
            )
            if not under_way and await store.outdated(work, model, 1):
                work.queue(EmbedNamesAgain())
