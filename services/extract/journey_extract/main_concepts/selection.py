"""Links a concept to the words that a teacher has selected in a document."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.concepts import Coverage
from journey_extract.concept_edits import edits
from journey_extract.concept_edits.store import drop_links
from journey_extract.concepts import concept_store, link_store, publish
from journey_extract.concepts.concept import Concept
from journey_extract.concepts.links import PassageLink
from journey_extract.concepts.review_tasks import has_task
from journey_extract.deps import Deps
from journey_extract.main_concepts.schemas import SelectedConcept
from journey_extract.reading import store as documents
from journey_extract.reading.proposal import ConceptName
from journey_extract.reading.store import CopiedDocument
from journey_extract.registered_hooks import follow
from journey_runtime import Problem, Work
from journey_terminology.names import fold, has_name

_LONGEST_QUOTE = 500


async def concept_called(
    work: Work, named: ConceptName, document: UUID, links: Sequence[PassageLink]
) -> Concept:
    """One of the document's, else one of the school's, else a new one. Hold the register's lock."""
    if not any(map(str.isalpha, named.name)):
        raise Problem(422, "not-a-name", "A concept's name needs at least one letter.")
    for link in sorted(links, key=lambda link: (not has_task(link), link.position)):
        if fold(named.name) in map(fold, (link.title, link.name, *link.aliases)):
            return (await concept_store.concepts(work, [link.concept]))[link.concept]
    return await edits.find_or_enter(work, named, document)


async def link_selected(
    work: Work[Deps], document: CopiedDocument, concept: Concept, selected: SelectedConcept
) -> None:
    """A concept that the document already has gains only the passage that was named."""
    words = selected.words or selected.name
    links = await link_store.links_of_document(work, document.id)
    own = [link for link in links if link.concept == concept.id]
    having = [
        chunk
        for chunk in await documents.chunks_of(work, document.id)
        if (chunk.id == selected.chunk or not own)
        and has_name(f"{chunk.heading}\n{chunk.text}", words)
    ]
    if not (having or own):
        detail = f'The text does not have "{words}". Give whole words that the document uses.'
        raise Problem(422, "words-not-found", detail)
    chunk = min(having, key=lambda chunk: chunk.id != selected.chunk, default=None)
    mentions = [link for link in own if chunk and link.chunk == chunk.id]
    if chunk is None or any(map(has_task, mentions)):
        return
    # The words may be the heading's, or run over the end of a line.
    quote = edits.first_naming(chunk.text, words) or chunk.text[:_LONGEST_QUOTE]
    await drop_links(work, mentions)
    change = await edits.state_link(work, concept, document, chunk.id, quote, Coverage.DEFINITION)
    await follow(work, change)
    await publish.audit(work, "concept.linked", concept.id, quote, document.course)
