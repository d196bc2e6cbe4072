"""The job that grounds a school's concepts, and the watch that notices a new source."""

import asyncio
from datetime import timedelta

from journey_contracts.concepts import ConceptTeachingChanged
from journey_contracts.standard_terms import ConceptGrounded
from journey_lod_enricher.concepts import store
from journey_lod_enricher.concepts.concept import LookupResult, StoredConcept, TermChoice
from journey_lod_enricher.concepts.publish import grounded_event, publish_groundings
from journey_lod_enricher.deps import Deps
from journey_lod_enricher.lookup.grounding import ground
from journey_lod_enricher.lookup.terminology import Terminology
from journey_lod_enricher.settings import LodSettings
from journey_lod_enricher.sources.installed import sources_fingerprint
from journey_runtime import Job, JobRun, Runtime, Work
from journey_runtime.jobs.republish import Republish
from journey_runtime.read_models import latest_of_all, publish_changed

_GATHERING = timedelta(seconds=0.5)
_WATCH_SECONDS = 3
_AT_ONCE = 200
# With UMLS each takes a second, and what is done should show.
_AT_ONCE_WITH_UMLS = 10


class GroundConcepts(Job):
    """Looks up every concept that is due."""


class AnnounceGroundings(Job):
    """Queued by a migration, for events that were first sent without a term's definition."""


async def queue_grounding(work: Work) -> None:
    await work.queue_unless_waiting(GroundConcepts(), delay=_GATHERING)


def is_sure(teaching: ConceptTeachingChanged, settings: LodSettings) -> bool:
    """Whether the concept is worth grounding."""
    is_confident = teaching.confidence >= settings.grounding_confidence
    return bool(teaching.courses) and (teaching.confirmed or is_confident)


async def ground_concepts(job: GroundConcepts, run: JobRun[Deps]) -> None:
    settings = run.deps.settings
    while True:
        await run.catch_up(ConceptTeachingChanged, required=False)
        async with run.work() as work:
            due = await store.due(work, _AT_ONCE_WITH_UMLS if run.deps.umls else _AT_ONCE)
            ids = [concept.id for concept in due]
            known = await latest_of_all(work, ConceptTeachingChanged, ids)
        if not due:
            return
        teachings = {teaching.concept: teaching for teaching in known}
        sources = sources_fingerprint(settings)
        updated = []
        to_publish = []
        with run.deps.terminology(run.runtime) as terminology:
            for concept in due:
                teaching = teachings.get(concept.id)
                grounding = await _look_up(terminology, concept, teaching, settings)
                choice = await _describe_again(terminology, concept.stated)
                changes = {"grounding": grounding, "stated": choice}
                updated.append(concept.model_copy(update=changes))
                if concept.grounding or choice or grounding:
                    to_publish.append(concept.id)
                await asyncio.sleep(0)
        async with run.work() as work:
            await store.lock_concepts(work)
            await store.save_lookups(work, updated, sources)
            await publish_groundings(work, to_publish)


async def _look_up(
    terminology: Terminology,
    concept: StoredConcept,
    teaching: ConceptTeachingChanged | None,
    settings: LodSettings,
) -> LookupResult | None:
    if teaching is None:
        # Word of its teaching is still on its way, which is no reason to lose its term.
        return concept.grounding
    if not (concept.stands and is_sure(teaching, settings)):
        return None
    context = " ".join([teaching.definition, *(excerpt.quote for excerpt in teaching.excerpts)])
    grounding = await ground(terminology, concept.name, concept.type, context, concept.aliases)
    return LookupResult(**dict(grounding), course=teaching.courses[0], excerpts=teaching.excerpts)


async def _describe_again(terminology: Terminology, choice: TermChoice | None) -> TermChoice | None:
    if choice and choice.term and (record := await terminology.by_code(choice.term.id)):
        return choice.model_copy(update={"term": await terminology.describe(record)})
    return choice


async def announce_groundings(job: AnnounceGroundings, run: JobRun) -> None:
    async with run.finish() as work:
        await store.lock_concepts(work)
        events = [grounded_event(concept) for concept in await store.grounded(work)]
        await publish_changed(work, ConceptGrounded, events)
        work.queue(Republish())


async def watch_sources(runtime: Runtime[Deps]) -> None:
    """A loaded file, or a key to UMLS, upgrades the terms that concepts already have."""
    seen = None
    while True:
        if (sources := sources_fingerprint(runtime.deps.settings)) != seen:
            for institution in await runtime.active_institutions():
                async with runtime.work(institution) as work:
                    await store.lock_concepts(work)
                    if await store.mark_due_for_sources(work, sources):
                        await queue_grounding(work)
            seen = sources
        await asyncio.sleep(_WATCH_SECONDS)
