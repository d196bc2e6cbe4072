from uuid import UUID

from journey_contracts.base import BUILTIN, Model
from journey_contracts.concepts import ConceptType
from journey_contracts.usmle import Axis, UsmleTag
from journey_extract.concepts import concept_store, link_store, publish
from journey_extract.deps import Deps
from journey_extract.reading.proposal import ConceptName
from journey_extract.tagging.clues import completed
from journey_extract.tagging.store import save_concept_tags
from journey_runtime import Job, JobRun

# One question says little about a concept, so the tags that it lends are flagged.
_OF_A_QUESTION = 0.5


class TestedConcept(Model):
    id: UUID
    name: str
    term: str
    usmle: dict[Axis, str]
    """The question's."""


class EnterTestedConcepts(Job):
    """A job, as a handler that waited for one school's register would hold up the others."""

    concepts: tuple[TestedConcept, ...]
    dropped: tuple[UUID, ...] = ()
    """Those that a question no longer tests. Each goes if nothing else keeps it."""


async def enter_tested_concepts(job: EnterTestedConcepts, run: JobRun[Deps]) -> None:
    names = {}
    tags = {}
    for concept in job.concepts:
        term = run.deps.vocabulary.term(concept.term)
        kind = term.type if term else ConceptType.OTHER
        names[concept.id] = ConceptName(
            name=concept.name, term=term.id if term else None, type=kind
        )
        lent = [
            UsmleTag(axis=axis, code=code, confidence=_OF_A_QUESTION, provider=BUILTIN)
            for axis, code in concept.usmle.items()
        ]
        tags[concept.id] = completed((), lent, term)
    async with run.finish() as work:
        await link_store.lock_register(work)
        await concept_store.enter(work, names)
        await save_concept_tags(work, tags)
        await publish.publish_concepts(work, {*names, *job.dropped}, watched=False)
