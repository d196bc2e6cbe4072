from base64 import b64decode
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from uuid import UUID

import numpy
from numpy.typing import NDArray

from journey_contracts.calls.embed import MOST_TEXTS, Vectors, VectorsRequest
from journey_runtime import Runtime

Matrix = NDArray[numpy.float32]
Marks = NDArray[numpy.bool_]
# Gives a row of length 1 for each text. It is never called with none.
Embed = Callable[[Sequence[str]], Awaitable[Matrix]]


class EmbedService:
    def __init__(self, runtime: Runtime, institution: UUID) -> None:
        self._ask = partial(runtime.client.ask, institution, "embed", "/internal/texts/vectors")
        self._known: dict[str, Matrix] = {}

    async def __call__(self, texts: Sequence[str]) -> Matrix:
        new = [text for text in dict.fromkeys(texts) if text not in self._known]
        for start in range(0, len(new), MOST_TEXTS):
            asked = VectorsRequest(texts=tuple(new[start : start + MOST_TEXTS]))
            reply = await self._ask(Vectors, body=asked)
            for text, vector in zip(asked.texts, reply.vectors, strict=True):
                self._known[text] = numpy.frombuffer(b64decode(vector), numpy.float32)
        return numpy.stack([self._known[text] for text in texts])


def best(scores: Matrix, most: int) -> list[int]:
    return [int(at) for at in numpy.argsort(-scores, kind="stable")[:most]]


def confidence(score: float) -> float:
    return round(min(max(float(score), 0), 1), 2)
