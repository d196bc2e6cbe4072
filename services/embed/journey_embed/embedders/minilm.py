"""MiniLM as an embedder, on a thread of its own."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from journey_embed.embedders.embedder import Embedded, normalised
from journey_text.minilm import Encoder

if TYPE_CHECKING:
    from journey_terminology.usmle.meaning import MeaningModel

T = TypeVar("T")


class MiniLM:
    def __init__(self, folder: Path | None = None) -> None:
        self.model = "all-MiniLM-L6-v2"
        self.dimensions = 384
        self.is_paid = False
        self._folder = folder
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="minilm")

    async def embed_passages(self, passages: Sequence[tuple[str, str]]) -> Embedded:
        return Embedded([await self._vectors(heading, text) for heading, text in passages], 0)

    async def embed_query(self, text: str) -> Embedded:
        return await self.embed_texts([text])

    async def embed_texts(self, texts: Sequence[str]) -> Embedded:
        return Embedded([[await self._mean(text)] for text in texts], 0)

    async def usmle_scores(self, text: str) -> dict[str, float]:
        return await self._compute(lambda: self._meaning.scores(text))

    async def _mean(self, text: str) -> list[float]:
        """A text longer than a window is the mean of its windows, so all of it counts."""
        vectors = await self._vectors("", text)
        return normalised([sum(axis) for axis in zip(*vectors, strict=True)])

    async def _vectors(self, heading: str, text: str) -> list[list[float]]:
        runs = await self._compute(lambda: self._encoder.windows(heading, text))
        # One window at a time: a query then waits for one window, not for a document. Batches
        # are also slower, and make a quantized vector depend on the rest of its batch.
        return [await self._compute(self._encoder.vector, run) for run in runs]

    async def _compute(self, function: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, function, *arguments)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._folder)

    @cached_property
    def _meaning(self) -> "MeaningModel":
        # It loads numpy.
        from journey_terminology.usmle.meaning import MeaningModel

        return MeaningModel(self._encoder)
