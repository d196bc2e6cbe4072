"""Weighs the meaning and the medical terms of several texts into one system and one discipline."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

from more_itertools import chunked

from journey_contracts.base import BUILTIN
from journey_contracts.calls.embed import MOST_TEXTS, USMLE_SCORES, VectorsRequest
from journey_contracts.usmle import CELL_AXES, OUTLINE, Axis, UsmleTag
from journey_runtime import ServiceContext
from journey_terminology.usmle.term_votes import term_votes
from journey_terminology.vocabulary_store import Vocabulary

# Gives each text's score for every code, as `MeaningModel.scores` does.
ScoreTexts = Callable[[Sequence[str]], Awaitable[list[dict[str, float]]]]

_TERM_WEIGHT = 0.2
# Makes a confidence about the share of such tags that are right.
_SHARPNESS = {Axis.SYSTEM: 18, Axis.DISCIPLINE: 11}


class Clue(NamedTuple):
    """A text that says what something is about, with its weight for each axis."""

    text: str
    system: float
    discipline: float


def scored_by_embed(ctx: ServiceContext) -> ScoreTexts:
    """It raises a `Problem` if embed has no model to tag with."""

    async def score(texts: Sequence[str]) -> list[dict[str, float]]:
        return await ctx.call(USMLE_SCORES, VectorsRequest(texts=tuple(texts)))

    return score


async def tag_all(
    subjects: Sequence[Sequence[Clue]], score: ScoreTexts, vocabulary: Vocabulary
) -> list[tuple[UsmleTag, ...]]:
    """Each subject's system and discipline."""
    texts = dict.fromkeys(clue.text for clues in subjects for clue in clues if clue.text.strip())
    scores: dict[str, dict[str, float]] = {}
    for batch in chunked(texts, MOST_TEXTS // 4):
        scores |= await asyncio.to_thread(_with_votes, batch, await score(batch), vocabulary)
    return [tuple(_likeliest(axis, clues, scores) for axis in CELL_AXES) for clues in subjects]


def _with_votes(
    texts: Sequence[str], meanings: Sequence[Mapping[str, float]], vocabulary: Vocabulary
) -> dict[str, dict[str, float]]:
    scores = {}
    for text, meaning in zip(texts, meanings, strict=True):
        votes = term_votes(text, vocabulary)
        scores[text] = {code: meaning[code] + _TERM_WEIGHT * votes.get(code, 0) for code in meaning}
    return scores


def _likeliest(
    axis: Axis, clues: Sequence[Clue], scores: Mapping[str, Mapping[str, float]]
) -> UsmleTag:
    weighted = [
        (clue.system if axis is Axis.SYSTEM else clue.discipline, scores[clue.text])
        for clue in clues
        if clue.text in scores
    ]
    total = sum(weight for weight, _ in weighted) or 1
    odds = {
        code: math.exp(_SHARPNESS[axis] * sum(weight * of[code] for weight, of in weighted) / total)
        for code in OUTLINE[axis]
    }
    code = max(odds, key=odds.__getitem__)
    # Only a person is certain.
    confidence = min(round(odds[code] / sum(odds.values()), 2), 0.99)
    return UsmleTag(axis=axis, code=code, confidence=confidence, provider=BUILTIN)
