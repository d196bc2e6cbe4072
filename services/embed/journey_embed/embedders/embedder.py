"""What every embedder does."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Embedded:
    vectors: list[list[list[float]]]
    """For each passage, one vector of length 1 for each of its windows."""
    tokens: int
    """Those that were billed."""

    @property
    def per_text(self) -> list[list[float]]:
        """The vectors of texts that have one window each."""
        return [vector for (vector,) in self.vectors]


class Embedder(Protocol):
    model: str
    dimensions: int
    is_paid: bool

    async def embed_passages(self, passages: Sequence[tuple[str, str]]) -> Embedded:
        """Each passage is its heading path and its text."""

    async def embed_query(self, text: str) -> Embedded:
        """One passage with one window."""

    async def embed_texts(self, texts: Sequence[str]) -> Embedded:
        """For comparing texts with each other: one window each, and nothing put in front."""


def normalised(vector: Sequence[float]) -> list[float]:
    length = math.hypot(*vector)
    if not 0 < length < math.inf:
        raise ValueError("the vector has no direction")
    return [value / length for value in vector]
