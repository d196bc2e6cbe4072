"""The vectors of short texts, from embed, and ranking by them."""

from base64 import b64decode
from collections.abc import Awaitable, Callable, Sequence

import numpy
from more_itertools import chunked
from numpy.typing import NDArray

from journey_contracts.calls.embed import MOST_TEXTS, TEXT_VECTORS, VectorsRequest
from journey_runtime import ServiceContext

Matrix = NDArray[numpy.float32]
# Gives a row of length 1 for each text. It is never called with none.
Embed = Callable[[Sequence[str]], Awaitable[Matrix]]


class EmbedClient:
    """It asks for each text only once, so make one for each piece of work."""

    def __init__(self, ctx: ServiceContext) -> None:
        self._ctx = ctx
        self._vectors: dict[str, Matrix] = {}

    async def __call__(self, texts: Sequence[str]) -> Matrix:
        missing = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        for batch in chunked(missing, MOST_TEXTS):
            reply = await self._ctx.call(TEXT_VECTORS, VectorsRequest(texts=tuple(batch)))
            for text, vector in zip(batch, reply.vectors, strict=True):
                self._vectors[text] = numpy.frombuffer(b64decode(vector), numpy.float32)
        return numpy.stack([self._vectors[text] for text in texts])


def top_indexes(scores: Matrix, most: int) -> list[int]:
    return [int(index) for index in numpy.argsort(-scores, kind="stable")[:most]]


def as_confidence(score: float) -> float:
    return round(min(max(float(score), 0), 1), 2)
