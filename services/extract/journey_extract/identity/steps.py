"""A known name with a definition unlike those it already has goes to review."""

from collections.abc import Sequence

from journey_contracts.documents import Chunk
from journey_contracts.reviews import SAME_CONCEPT
from journey_extract.concepts.links import grouped
from journey_extract.features import Change, Feature, Findings
from journey_extract.identity import doubts, store
from journey_extract.identity.sameness import without_its_name
from journey_extract.identity.similarity import cosines, not_compared
from journey_extract.identity.store import Doubt
from journey_extract.reading.store import Document
from journey_runtime import JobRun, Problem, Work

# Less sure statements are seldom definitions, and differ for that reason alone.
_SURE_DEFINITION = 0.8


async def _read(run: JobRun, document: Document, chunks: Sequence[Chunk]) -> Findings:
    try:
        found, warnings = await _diverging(run, document), []
    except Problem as problem:
        found, warnings = [], [not_compared(problem)]

    async def save(work: Work) -> None:
        await store.add_doubts(work, found)
        await doubts.restate_doubts(work)

    return Findings(save, warnings)


async def _diverging(run: JobRun, document: Document) -> list[Doubt]:
    async with run.work() as work:
        own, elsewhere = await store.definitions(work, document.id, _SURE_DEFINITION)
    rivals = grouped(elsewhere, lambda link: link.concept)
    pairs = [
        (link, rival)
        for link in own
        if all(rival.definition != link.definition for rival in rivals.get(link.concept, ()))
        for rival in rivals.get(link.concept, ())
    ]
    measured = await cosines(run, [(without_its_name(a), without_its_name(b)) for a, b in pairs])
    compared = [
        Doubt.between(doubts.DIVERGING_DEFINITION, link, rival, model, cosine)
        for (link, rival), (cosine, model) in zip(pairs, measured, strict=True)
    ]
    nearest = {each.proposed: each for each in sorted(compared, key=lambda each: each.cosine)}
    floor = run.deps.settings.same_definition_cosine
    return [each for each in nearest.values() if each.cosine < floor]


async def _follow(work: Work, change: Change) -> None:
    await doubts.restate_doubts(work)


feature = Feature(
    read=_read,
    follow=_follow,
    decides={
        SAME_CONCEPT: doubts.decide_same_concept,
        doubts.DIVERGING_DEFINITION: doubts.decide_diverging_definition,
    },
)
