"""The built-in ranking of ILOs for a course's objectives.

Objectives are ranked together. Those that are alike tend to share an ILO, and no one ILO, however
broad its wording, is the best fit for them all. docs/reference/evaluation.md has the figures.
"""

import asyncio
from collections import Counter
from collections.abc import Sequence
from math import log
from typing import Any

import numpy
from numpy.typing import NDArray

from journey_school.vectors import Embed, Matrix
from journey_terminology.bloom.levels import bloom_level
from journey_terminology.objectives import opens_with_verb, topic_of
from journey_terminology.prose.stems import content_words

# How much of what all of a course's texts share is taken out of each.
_CENTRING = 0.5
_NEIGHBOURS = 0.5
# Neighbours that are less alike than this have little say.
_STRANGER = 0.3
_TEMPERATURE = 0.1
_BALANCE = 0.7
_BALANCE_ROUNDS = 30
# For each Bloom level by which an objective asks more than the ILO does.
_OVERREACH = 0.02
_FITTING_COSINE = 0.45


async def rank_ilos(
    objectives: Sequence[str], levels: Sequence[int], ilos: Sequence[str], embed: Embed
) -> Matrix:
    """A row for each objective, with a share for each ILO. A row's shares add up to 1."""
    topics = [topic_of(text) for text in objectives]
    words = [set(content_words(topic)) or {topic} for topic in topics]
    used = Counter(word for topic_words in words for word in topic_words)
    weight = {word: log((len(topics) + 1) / (count + 0.5)) for word, count in used.items()}
    by_word = dict(zip(used, await embed(list(used)), strict=True))
    # A whole sentence's vector blurs the one rare word that says what it is about.
    rare = numpy.stack(
        [
            numpy.average(
                [by_word[word] for word in topic_words],
                axis=0,
                weights=[weight[word] for word in topic_words],
            )
            for topic_words in map(sorted, words)
        ]
    )
    ilo_levels = [bloom_level(text) if opens_with_verb(text) else max(levels) for text in ilos]
    overreach = numpy.maximum(numpy.subtract.outer(levels, ilo_levels), 0)
    vectors = await embed(topics), await embed([topic_of(text) for text in ilos])
    return await asyncio.to_thread(_shares, *vectors, rare, overreach)


async def fitting_ilos(
    objectives: Sequence[str], ilos: Sequence[str], embed: Embed
) -> NDArray[numpy.bool_]:
    """Shares add up to 1 even where no ILO is on the subject, so fit is judged pair by pair."""
    topics = await embed([topic_of(text) for text in objectives])
    cosines = topics @ (await embed([topic_of(text) for text in ilos])).T
    is_nearest = cosines == cosines.max(axis=1, keepdims=True)
    return numpy.asarray(is_nearest & (cosines >= _FITTING_COSINE))


def _shares(objectives: Matrix, ilos: Matrix, rare: Matrix, overreach: Matrix) -> Matrix:
    centre = _CENTRING * numpy.vstack([objectives, ilos]).mean(axis=0)
    centred_objectives = _unit(objectives - centre)
    centred_ilos = _unit(ilos - centre)
    scores = centred_objectives @ centred_ilos.T + rare @ ilos.T
    alike = numpy.exp(centred_objectives @ centred_objectives.T / _TEMPERATURE)
    numpy.fill_diagonal(alike, 0)
    alike /= alike.sum(axis=1, keepdims=True) + numpy.exp(_STRANGER / _TEMPERATURE)
    scores = scores + _NEIGHBOURS * alike @ scores - _OVERREACH * overreach
    return _balanced(numpy.exp(scores / _TEMPERATURE))


def _balanced(odds: Matrix) -> Matrix:
    """Part of the way to an equal number of objectives for each ILO, once there are enough."""
    objectives, ilos = odds.shape
    strength = _BALANCE * min(1, max(0, objectives / ilos - 1))
    lift = numpy.ones(ilos)
    for _ in range(_BALANCE_ROUNDS):
        lift = (lift / (_rows_of_one(odds * lift).mean(axis=0) * ilos)) ** strength
    return _rows_of_one(odds * lift)


def _unit(vectors: Matrix) -> Matrix:
    return numpy.asarray(vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True))


def _rows_of_one(odds: NDArray[Any]) -> Matrix:
    return numpy.asarray(odds / odds.sum(axis=1, keepdims=True), numpy.float32)
