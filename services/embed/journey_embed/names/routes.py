from journey_contracts.calls.embed import NEAR_NAMES, NearNames, NearNamesRequest
from journey_embed.costs import report_cost
from journey_embed.deps import Deps
from journey_embed.names import store
from journey_embed.names.jobs import EmbedNamesAgain
from journey_runtime.http import Context, Routes

routes = Routes("similarity")


@routes.serve(NEAR_NAMES)
async def find_neighbours(body: NearNamesRequest, ctx: Context[Deps]) -> NearNames:
    embedder = ctx.deps.embedder
    async with ctx.work() as work:
        new = await store.unembedded(work, body.names, embedder.model)
    if new:
        embedded = await embedder.embed_texts(new)
        # Committed before the search, so of two callers at once, the later one sees the other's.
        async with ctx.work() as work:
            if not await store.has_any(work):
                # A start looks for outdated names only in institutions that have had a job.
                work.queue(EmbedNamesAgain())
            await store.save(work, embedder, new, embedded.per_text)
            report_cost(work, embedded.tokens)
    async with ctx.work() as work:
        pairs = await store.neighbours(work, embedder, body.names, body.least_cosine)
    return NearNames(model=embedder.model, pairs=tuple(pairs))
