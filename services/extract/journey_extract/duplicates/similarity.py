"""Asks embed, which keeps every vector, how alike texts are."""

from collections.abc import Sequence

from more_itertools import chunked

from journey_contracts.calls.embed import (
    COSINES,
    MOST_TEXTS,
    NEAR_NAMES,
    CosinesRequest,
    NearNames,
    NearNamesRequest,
)
from journey_runtime import JobRun, Problem


async def near_names(run: JobRun, names: Sequence[str], least_cosine: float) -> list[NearNames]:
    return [
        await run.call(NEAR_NAMES, NearNamesRequest(names=tuple(batch), least_cosine=least_cosine))
        for batch in chunked(names, MOST_TEXTS)
    ]


async def cosines(run: JobRun, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, str]]:
    """Each with the model that measured it."""
    measured = []
    for batch in chunked(pairs, MOST_TEXTS // 2):
        reply = await run.call(COSINES, CosinesRequest(pairs=tuple(batch)))
        measured += [(cosine, reply.model) for cosine in reply.cosines]
    return measured


def not_compared(problem: Problem) -> str:
    """One wording, so that a document shows it once however many comparisons failed."""
    return f"Its concepts were not compared by meaning. {problem.detail}"
