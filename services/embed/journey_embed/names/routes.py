import operator

from journey_contracts.calls.embed import (
    COSINES,
    NEAR_NAMES,
    Cosines,
    CosinesRequest,
    NearNames,
    NearNamesRequest,
)
from journey_embed.costs import report_cost
from journey_embed.names import store
from journey_embed.names.embedding import EmbedNamesAgain
from journey_runtime.http import Context, Routes

routes = Routes("similarity")


@routes.serve(NEAR_NAMES)
async def find_neighbours(asked: NearNamesRequest, ctx: Context) -> NearNames:
    embedder = ctx.deps.embedder
    async with ctx.work() as work:
        new = await store.unembedded(work, asked.names, embedder.model)
    if new:
        embedded = await embedder.embed_texts(new)
        # Committed before the search, so of two callers at once, the later one sees the other's.
        async with ctx.work() as work:
            if not await store.has_any(work):
                # A start looks for outdated names only in institutions that have had a job.
                work.queue(EmbedNamesAgain())
            await store.save(work, embedder, new, embedded.whole)
            report_cost(work, embedded.tokens)
    async with ctx.work() as work:
        pairs = await store.neighbours(work, embedder, asked.names, asked.least_cosine)
    return NearNames(model=embedder.model, pairs=tuple(pairs))


@routes.serve(COSINES)
async def compare_texts(asked: CosinesRequest, ctx: Context) -> Cosines:
    embedder = ctx.deps.embedder
    texts = list(dict.fromkeys(text for pair in asked.pairs for text in pair))
    embedded = await embedder.embed_texts(texts)
    async with ctx.work() as work:
        report_cost(work, embedded.tokens)
    vectors = dict(zip(texts, embedded.whole, strict=True))
    cosines = [_cosine(vectors[one], vectors[other]) for one, other in asked.pairs]
    return Cosines(model=embedder.model, cosines=tuple(cosines))


def _cosine(one: list[float], other: list[float]) -> float:
    # Both have length 1, but for rounding.
    product: float = sum(map(operator.mul, one, other))
    return max(-1.0, min(1.0, product))
