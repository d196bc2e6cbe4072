"""A person's changes to the register. Callers hold its lock, and pass on what has changed."""

from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.concepts import ConceptType, Coverage
from journey_extract.concept_edits import store
from journey_extract.concept_edits.schemas import NewPassage
from journey_extract.concepts import concept_store, link_store, publish
from journey_extract.concepts.concept import Concept, Stated
from journey_extract.concepts.concept_ids import concept_id
from journey_extract.concepts.review_tasks import has_task
from journey_extract.deps import Deps
from journey_extract.document_hooks import ConceptChange
from journey_extract.reading.proposal import ConceptName, Proposal
from journey_extract.reading.store import CopiedDocument
from journey_llm.quotes import find_quote
from journey_runtime import Problem, Work, found, not_found
from journey_terminology.identity import identify
from journey_terminology.name_conflicts import opposites
from journey_terminology.names import fold, has_name
from journey_terminology.vocabulary_store import Vocabulary
from journey_text.sentences import sentences

PERSON = "person"


def identified(name: str, vocabulary: Vocabulary, type: ConceptType | None = None) -> ConceptName:
    term = identify(name, vocabulary).term
    listed_type = term.type if term else ConceptType.OTHER
    return ConceptName(name=name, term=term.id if term else None, type=type or listed_type)


async def find_or_enter(work: Work, named: ConceptName, within: UUID) -> Concept:
    if known := await _known_as(work, named, within):
        return known
    concept = await _enter(work, named, Stated(name=named.name), within)
    return (await concept_store.concepts(work, [concept]))[concept]


async def add(work: Work[Deps], course: UUID, named: ConceptName, stated: Stated) -> UUID:
    """A name that the school knows gives the course that concept, as it is."""
    known = await _known_as(work, named, course)
    if known is not None and await store.is_in_course(work, course, known.id):
        detail = (
            f'The course has this concept already: "{known.name}". If a document only mentions it, '
            "promote it on that document's page."
        )
        raise Problem(409, "concept-exists", detail)
    concept = known.id if known else await _enter(work, named, stated, course)
    await store.add_to_course(work, course, concept)
    await publish.publish_concepts(work, [concept])
    return concept


async def edit(
    work: Work[Deps], concept: Concept, stated: Stated, term: str | None
) -> ConceptChange:
    require_unmerged(concept)
    if stated.name is not None:
        named = ConceptName(name=stated.name, term=term, type=concept.type)
        known = await _known_as(work, named, concept.id)
        if known and known.id != concept.id and fold(stated.name) != fold(concept.name):
            detail = f'"{known.name}" has that name. Merge the two, or choose another name.'
            raise Problem(409, "name-taken", detail)
        is_other_term = None not in (term, concept.term) and term != concept.term
        is_other_idea = is_other_term or opposites(concept.name, stated.name)
        if is_other_idea and await store.is_confirmed(work, concept.id):
            raise _another_idea(concept, stated.name)
    await concept_store.state(work, concept.id, stated, UUID(work.actor))
    return await publish.relink(work, [concept.id])


async def merge(work: Work[Deps], concept: Concept, into: Concept) -> ConceptChange:
    if concept.id == into.canonical:
        detail = "A concept can't be merged into itself, or into one that it stands for."
        raise Problem(409, "merge-makes-a-loop", detail)
    if concept.canonical == into.canonical:
        return ConceptChange()
    require_unmerged(concept)
    if opposites(concept.name, into.name) and await store.is_confirmed(work, concept.id):
        raise _another_idea(concept, into.name)
    await concept_store.set_merge(work, concept.id, into.canonical, work.actor)
    return await publish.relink(work, [concept.id])


async def undo_merge(work: Work[Deps], concept: Concept) -> ConceptChange:
    if concept.merged_into is None:
        raise Problem(409, "concept-not-merged", "The concept is not merged into another.")
    await concept_store.set_merge(work, concept.id, None, None)
    await concept_store.keep_apart(work, concept.id, concept.merged_into)
    return await publish.relink(work, [concept.id, concept.merged_into])


async def split(
    work: Work[Deps],
    concept: Concept,
    named: ConceptName,
    chunks: Collection[UUID],
    courses: Sequence[UUID] | None,
) -> tuple[UUID, ConceptChange]:
    """Moves these passages to the concept of that name, which is made if there is none."""
    require_unmerged(concept)
    moved = [
        link
        for link in await link_store.links_of_chunks(work, chunks)
        if link.concept == concept.id and (courses is None or link.course in courses)
    ]
    if set(chunks) - {link.chunk for link in moved}:
        detail = "A passage is not among the concept's own in your courses."
        raise Problem(422, "passage-not-linked", detail)
    known = await _known_as(work, named, concept.id)
    if known is not None and known.id == concept.id:
        detail = "That is a name of this concept. Choose another, or undo the merge that gave it."
        raise Problem(409, "name-taken", detail)
    part = known.id if known else await _enter(work, named, Stated(name=named.name), concept.id)
    await concept_store.keep_apart(work, concept.id, part)
    await link_store.save_moves(work, [(link.chunk, link.proposed) for link in moved], part)
    await store.confirm_moved_links(work, [link for link in moved if link.verified])
    return part, await publish.relink(work, [concept.id, part])


async def add_passage(
    work: Work[Deps], concept: Concept, passage: NewPassage, courses: Sequence[UUID] | None
) -> ConceptChange:
    """The link is confirmed in the review queue, like any other."""
    require_unmerged(concept)
    document, text = found(await store.chunk_text(work, passage.chunk), "chunk")
    if courses is not None and document.course not in courses:
        raise not_found("chunk")
    present = await link_store.links_of_chunks(work, [passage.chunk])
    linked = [link for link in present if concept.id in (link.concept, link.proposed)]
    if any(map(has_task, linked)):
        detail = "The passage is linked to this concept already. Confirm it in the review queue."
        raise Problem(409, "passage-linked", detail)
    quote = (
        find_quote(passage.quote, text)
        if passage.quote
        else first_naming(text, concept.name, *concept.aliases)
    )
    if quote is None:
        detail = "Quote the whole sentence of the passage that teaches the concept."
        raise Problem(422, "quote-not-found", detail)
    await store.drop_links(work, linked)  # The person's word replaces a mention.
    return await state_link(work, concept, document, passage.chunk, quote, passage.coverage)


async def state_link(
    work: Work[Deps],
    concept: Concept,
    document: CopiedDocument,
    chunk: UUID,
    quote: str,
    coverage: Coverage,
) -> ConceptChange:
    proposal = Proposal(
        chunk=chunk,
        name=concept.name,
        term=concept.term,
        type=concept.type,
        definition=concept.definition or quote,
        tags=concept.tags,
        confidence=1,
        coverage=coverage,
        quote=quote,
    )
    await link_store.add_links(work, document, [(concept.id, proposal)], PERSON, UUID(work.actor))
    return await publish.relink(work, [concept.id])


def _another_idea(concept: Concept, name: str) -> Problem:
    detail = (
        f'"{name}" is another idea than "{concept.name}", which is what people have confirmed '
        "that passages teach. Undo those confirmations first, under Review."
    )
    return Problem(409, "concept-confirmed", detail)


def require_unmerged(concept: Concept) -> None:
    if concept.merged:
        detail = "It is merged into another concept. Use that one, or undo the merge."
        raise Problem(409, "concept-merged", detail)


def first_naming(text: str, *names: str) -> str | None:
    return next((sentence for sentence in sentences(text) if has_name(sentence, *names)), None)


async def _known_as(work: Work, named: ConceptName, within: UUID) -> Concept | None:
    """The concept in use that stands for this name."""
    called = (await concept_store.named(work, [named.name])).get(fold(named.name), set())
    ids = [concept_id(work.institution, named, within), *sorted(called)]
    known = await concept_store.concepts(work, await concept_store.families(work, ids))
    roots = (known[known[key].canonical] for key in ids if key in known)
    return next((root for root in roots if root.live), None)


async def _enter(work: Work, named: ConceptName, stated: Stated, within: UUID) -> UUID:
    """Under the id that a reader would give it, so that later uploads land on it."""
    concept = concept_id(work.institution, named, within)
    await concept_store.enter(work, {concept: named})
    # It may be an old row, merged into one that has since gone out of use.
    await concept_store.set_merge(work, concept, None, None)
    await concept_store.state(work, concept, stated, UUID(work.actor))
    return concept
