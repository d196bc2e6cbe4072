"""The job that grounds a school's concepts, and the watch that notices a new source."""

import asyncio

from journey_contracts.standard_terms import MOST_CONCEPTS_ASKED, ConceptEvidence
from journey_lod_enricher.concepts import store
from journey_lod_enricher.concepts.concept import Concept, Looked, Stated
from journey_lod_enricher.concepts.restating import restate
from journey_lod_enricher.concepts.store import GroundConcepts
from journey_lod_enricher.lookup.grounding import ground
from journey_lod_enricher.lookup.terminology import Terminology
from journey_lod_enricher.settings import LodSettings
from journey_lod_enricher.sources.installed import installed_terminology, sources_mark
from journey_runtime import JobRun, Runtime
from journey_school.concepts import evidence_of

_WATCH_SECONDS = 3
# With UMLS each takes a second, and what is done should show.
_AT_ONCE_WITH_UMLS = 10

_Result = tuple[Concept, Looked | None, Stated | None]


async def ground_concepts(job: GroundConcepts, run: JobRun) -> None:
    settings = run.deps.settings
    most = _AT_ONCE_WITH_UMLS if settings.umls_api_key else MOST_CONCEPTS_ASKED
    while True:
        async with run.work() as work:
            due = await store.due(work, most)
        if not due:
            return
        asked = tuple(concept.id for concept in due)
        taught = {it.concept: it for it in await evidence_of(run.runtime, run.institution, asked)}
        mark, results = sources_mark(settings), []
        with installed_terminology(run.runtime) as terminology:
            for concept in due:
                evidence = taught.get(concept.id)
                looked = await _look_up(terminology, concept, evidence, settings)
                results.append((concept, looked, await _described(terminology, concept.stated)))
                await asyncio.sleep(0)
        await _save(run, results, mark)


async def watch_sources(runtime: Runtime) -> None:
    """A loaded file, or a key to UMLS, upgrades the terms that concepts already have."""
    settings, seen = runtime.deps.settings, None
    while True:
        if (mark := sources_mark(settings)) != seen:
            for institution in await runtime.active_institutions():
                async with runtime.work(institution) as work:
                    await store.lock_concepts(work)
                    await store.make_due(work, "sources IS DISTINCT FROM $1 AND stands", mark)
            seen = mark
        await asyncio.sleep(_WATCH_SECONDS)


async def _look_up(
    terminology: Terminology,
    concept: Concept,
    evidence: ConceptEvidence | None,
    settings: LodSettings,
) -> Looked | None:
    if not (concept.stands and evidence):
        return None
    if not evidence.confirmed and evidence.confidence < settings.grounding_confidence:
        return None
    context = " ".join([evidence.definition, *(each.quote for each in evidence.excerpts)])
    found = await ground(terminology, concept.name, concept.type, context, concept.aliases)
    return Looked(**dict(found), course=evidence.courses[0], excerpts=evidence.excerpts)


async def _described(terminology: Terminology, stated: Stated | None) -> Stated | None:
    if stated and stated.term and (record := await terminology.by_code(stated.term.id)):
        return stated.model_copy(update={"term": await terminology.describe(record)})
    return stated


async def _save(run: JobRun, results: list[_Result], mark: str) -> None:
    """One that has changed since it was read is passed over, and is still due."""
    async with run.work() as work:
        await store.lock_concepts(work)
        await work.db.executemany(
            """
            UPDATE concepts SET looked_up = changes, grounding = $3, stated = $4, sources = $5
            WHERE id = $1 AND changes = $2
            """,
            [(it.id, it.changes, looked, stated, mark) for it, looked, stated in results],
        )
        told = [it.id for it, looked, _ in results if it.grounding or it.stated or looked]
        await restate(work, told)
