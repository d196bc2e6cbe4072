import operator
from base64 import b64encode

from journey_contracts.calls.embed import (
    COSINES,
    TEXT_VECTORS,
    Cosines,
    CosinesRequest,
    Vectors,
    VectorsRequest,
)
from journey_embed.costs import report_cost
from journey_embed.deps import Deps
from journey_embed.texts.store import cached_vectors
from journey_runtime.http import Context, Routes

routes = Routes("similarity")


@routes.serve(TEXT_VECTORS)
async def embed_texts(body: VectorsRequest, ctx: Context[Deps]) -> Vectors:
    by_text = await cached_vectors(ctx, body.texts)
    vectors = tuple(b64encode(by_text[text]).decode() for text in body.texts)
    return Vectors(model=ctx.deps.embedder.model, vectors=vectors)


@routes.serve(COSINES)
async def compare_texts(body: CosinesRequest, ctx: Context[Deps]) -> Cosines:
    embedder = ctx.deps.embedder
    texts = list(dict.fromkeys(text for pair in body.pairs for text in pair))
    embedded = await embedder.embed_texts(texts)
    async with ctx.work() as work:
        report_cost(work, embedded.tokens)
    vectors = dict(zip(texts, embedded.per_text, strict=True))
    cosines = [_cosine(vectors[first], vectors[second]) for first, second in body.pairs]
    return Cosines(model=embedder.model, cosines=tuple(cosines))


def _cosine(first: list[float], second: list[float]) -> float:
    # Both have length 1, but for rounding.
    product: float = sum(map(operator.mul, first, second))
    return max(-1.0, min(1.0, product))
