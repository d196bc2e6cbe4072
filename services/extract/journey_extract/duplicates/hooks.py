"""A known name with a definition unlike those it already has goes to review."""

from collections.abc import Sequence

from journey_contracts.documents import Chunk
from journey_contracts.reviews import DIVERGING_DEFINITION, SAME_CONCEPT
from journey_extract.concepts.links import group_links
from journey_extract.deps import Deps
from journey_extract.document_hooks import ConceptChange, FeatureHooks, Findings
from journey_extract.duplicates import review_tasks, store
from journey_extract.duplicates.same_concept import without_its_name
from journey_extract.duplicates.similarity import cosines, not_compared
from journey_extract.duplicates.store import IdentityDoubt
from journey_extract.reading.store import CopiedDocument
from journey_runtime import JobRun, Problem, Work

# Less sure statements are seldom definitions, and differ for that reason alone.
_SURE_DEFINITION = 0.8


async def _read(run: JobRun[Deps], document: CopiedDocument, chunks: Sequence[Chunk]) -> Findings:
    found = []
    warnings = []
    try:
        found = await _diverging(run, document)
    except Problem as problem:
        warnings = [not_compared(problem)]

    async def save(work: Work[Deps]) -> None:
        await store.add_doubts(work, found)
        await review_tasks.publish_doubt_tasks(work)

    return Findings(save, warnings)


async def _diverging(run: JobRun[Deps], document: CopiedDocument) -> list[IdentityDoubt]:
    async with run.work() as work:
        own, elsewhere = await store.definitions(work, document.id, _SURE_DEFINITION)
    rivals = group_links(elsewhere, lambda link: link.concept)
    pairs = [
        (link, rival)
        for link in own
        if all(rival.definition != link.definition for rival in rivals.get(link.concept, ()))
        for rival in rivals.get(link.concept, ())
    ]
    measured = await cosines(run, [(without_its_name(a), without_its_name(b)) for a, b in pairs])
    compared = [
        IdentityDoubt.between(DIVERGING_DEFINITION, link, rival, model, cosine)
        for (link, rival), (cosine, model) in zip(pairs, measured, strict=True)
    ]
    nearest = {doubt.proposed: doubt for doubt in sorted(compared, key=lambda doubt: doubt.cosine)}
    floor = run.deps.settings.same_definition_cosine
    return [doubt for doubt in nearest.values() if doubt.cosine < floor]


async def _follow(work: Work[Deps], change: ConceptChange) -> None:
    await review_tasks.publish_doubt_tasks(work)


feature = FeatureHooks(
    read=_read,
    follow=_follow,
    decides={
        SAME_CONCEPT: review_tasks.decide_same_concept,
        DIVERGING_DEFINITION: review_tasks.decide_diverging_definition,
    },
)
