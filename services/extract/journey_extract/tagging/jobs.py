"""Tags a document's links, and whatever was stored without tags."""

from datetime import timedelta
from uuid import UUID

from journey_contracts.courses import CourseChanged
from journey_contracts.usmle import CELL_AXES
from journey_extract.concepts import link_store, publish
from journey_extract.concepts.links import PassageLink, group_links
from journey_extract.concepts.usmle_tags import TagConcepts
from journey_extract.deps import Deps
from journey_extract.reading.proposal import ConceptName
from journey_extract.tagging import store
from journey_extract.tagging.clues import completed, concept_clues, lecture_summary
from journey_runtime import JobRun, Problem, Work
from journey_runtime.read_models import latest
from journey_terminology.usmle.tagger import scored_by_embed, tag_all
from journey_terminology.vocabulary_store import Term

_WAIT_FOR_THE_MODEL = timedelta(hours=1)


async def tag_links(run: JobRun[Deps], document: UUID) -> list[PassageLink]:
    """Those that their reader left without a tag, now with it. Links to one concept get the same.

    The tagger's earlier tags are judged again, so they do not depend on a document's past versions.
    """
    async with run.work() as work:
        links = await link_store.links_of_document(work, document)
        as_read = map(_as_read, links)
        lacking = [link for link in as_read if set(CELL_AXES) - {tag.axis for tag in link.tags}]
        if not lacking:
            return []
        course = await _course_title(work, links[0].course)
    lecture = lecture_summary(links[0].document_title, links)
    groups = group_links(lacking, lambda link: link.proposed).values()
    clues = [
        concept_clues(best.name, f"{best.heading}\n{best.quote}", lecture, course)
        for best, *_ in groups
    ]
    tagged = await tag_all(clues, scored_by_embed(run), run.deps.vocabulary)
    return [
        link.model_copy(update={"tags": completed(link.tags, found, _term(run, link))})
        for group, found in zip(groups, tagged, strict=True)
        for link in group
    ]


def _as_read(link: PassageLink) -> PassageLink:
    of_reader = tuple(tag for tag in link.tags if tag.provider is None)
    return link.model_copy(update={"tags": of_reader})


async def tag_concepts(job: TagConcepts, run: JobRun[Deps]) -> None:
    async with run.work() as work:
        documents = await store.untagged_documents(work)
    try:
        for document in documents:
            links = await tag_links(run, document)
            async with run.work() as work:
                await link_store.lock_register(work)
                await store.save_link_tags(work, links)
                concepts = {link.concept for link in links}
                await publish.publish_concepts(work, concepts, watched=False)
        await _tag_additions(run)
    except Problem:
        async with run.finish() as work:
            await work.queue_unless_waiting(job, delay=_WAIT_FOR_THE_MODEL)


async def _tag_additions(run: JobRun[Deps]) -> None:
    async with run.work() as work:
        added = await store.untagged_additions(work)
        clues = [
            concept_clues(
                concept.name, concept.definition, "", await _course_title(work, concept.course)
            )
            for concept in added
        ]
    if not added:
        return
    tagged = await tag_all(clues, scored_by_embed(run), run.deps.vocabulary)
    tags = {
        concept.id: completed(concept.tags, found, _term(run, concept))
        for concept, found in zip(added, tagged, strict=True)
    }
    async with run.work() as work:
        await link_store.lock_register(work)
        await store.save_concept_tags(work, tags)
        await publish.publish_concepts(work, tags, watched=False)


async def _course_title(work: Work, course: UUID) -> str:
    state = await latest(work, CourseChanged, course)
    return state.title if state else ""


def _term(run: JobRun[Deps], named: ConceptName) -> Term | None:
    return run.deps.vocabulary.term(named.term) if named.term else None
