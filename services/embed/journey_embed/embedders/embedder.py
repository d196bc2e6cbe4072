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


class Embedder(Protocol):
    model: str
    dimensions: int

    async def embed_passages(self, passages: Sequence[tuple[str, str]]) -> Embedded:
        """Each passage is its heading path and its text."""

    async def embed_query(self, text: str) -> Embedded:
        """One passage with one window."""


def normalised(vector: Sequence[float]) -> list[float]:
    length = math.hypot(*vector)
    if not 0 < length < math.inf:
        raise ValueError("the vector has no direction")
    return [value / length for value in vector]
