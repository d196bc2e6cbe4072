"""Scores a text for each system and discipline, by a ridge regression on the shipped examples."""

import json
import tomllib
from contextlib import suppress
from importlib.resources import files

import numpy
from numpy.typing import NDArray

from journey_contracts.base import derived_id
from journey_runtime.filesystem import cache_folder, write_durably
from journey_text.minilm import REPOSITORY, Encoder

_RIDGE = 2.0


def _examples(name: str) -> dict[str, list[str]]:
    """By code."""
    written = tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))
    return {code: lines.splitlines() for code, lines in written.items()}


EXAMPLES = [_examples("systems.toml"), _examples("disciplines.toml")]
_CODES = [code for axis in EXAMPLES for code in axis]


class MeaningModel:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._weights = self._cached_weights()

    def scores(self, text: str) -> dict[str, float]:
        return dict(zip(_CODES, (self._vector(text) @ self._weights).tolist(), strict=True))

    def _vector(self, text: str) -> NDArray[numpy.float64]:
        windows = self._encoder.windows("", text)
        total: NDArray[numpy.float64] = numpy.sum(list(map(self._encoder.vector, windows)), axis=0)
        return total / numpy.linalg.norm(total)

    def _cached_weights(self) -> NDArray[numpy.float64]:
        """Embedding the examples takes a second, so the result is kept if the cache allows."""
        name = f"models/usmle-{derived_id(REPOSITORY, _RIDGE, json.dumps(EXAMPLES))}.json"
        with suppress(OSError, ValueError):
            return numpy.array(json.loads((cache_folder() / name).read_text("utf-8")))
        weights = numpy.hstack(list(map(self._fitted, EXAMPLES)))
        with suppress(OSError):
            write_durably(cache_folder() / name, json.dumps(weights.tolist()))
        return weights

    def _fitted(self, examples: dict[str, list[str]]) -> NDArray[numpy.float64]:
        """A column for each code."""
        vectors = numpy.array([self._vector(line) for lines in examples.values() for line in lines])
        counts = list(map(len, examples.values()))
        labels = numpy.repeat(numpy.eye(len(examples)), counts, axis=0)
        similarities = vectors @ vectors.T + _RIDGE * numpy.eye(len(vectors))
        return vectors.T @ numpy.linalg.solve(similarities, labels)
