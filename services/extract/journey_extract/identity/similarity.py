"""Asks embed, which keeps every vector, how alike texts are."""

from collections.abc import Sequence

from journey_contracts.calls.embed import (
    MOST_TEXTS,
    Cosines,
    CosinesRequest,
    NearNames,
    NearNamesRequest,
)
from journey_runtime import JobRun, Problem


async def near_names(run: JobRun, names: Sequence[str], least_cosine: float) -> list[NearNames]:
    return [
        await run.runtime.client.ask(
            run.institution,
            "embed",
            "/internal/names/neighbours",
            NearNames,
            body=NearNamesRequest(
                names=tuple(names[at : at + MOST_TEXTS]), least_cosine=least_cosine
            ),
        )
        for at in range(0, len(names), MOST_TEXTS)
    ]


async def cosines(run: JobRun, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, str]]:
    """Each with the model that measured it."""
    measured = []
    for at in range(0, len(pairs), MOST_TEXTS // 2):
        body = CosinesRequest(pairs=tuple(pairs[at : at + MOST_TEXTS // 2]))
        path = "/internal/texts/cosines"
        reply = await run.runtime.client.ask(run.institution, "embed", path, Cosines, body=body)
        measured += [(cosine, reply.model) for cosine in reply.cosines]
    return measured


def not_compared(problem: Problem) -> str:
    """One wording, so that a document shows it once however many comparisons failed."""
    return f"Its concepts were not compared by meaning. {problem.detail}"
