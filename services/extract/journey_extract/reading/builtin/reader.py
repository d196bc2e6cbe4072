"""Proposes what each chunk of a document teaches."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.documents import Chunk
from journey_extract.reading.builtin.confidence import TaughtTerm, confidence, coverage
from journey_extract.reading.builtin.glossary import DocumentGlossary
from journey_extract.reading.builtin.mentioned_terms import mentioned_terms
from journey_extract.reading.builtin.relations.reader import stated_relations
from journey_extract.reading.builtin.usmle_task import task_tags
from journey_extract.reading.proposal import GroupReading, Proposal
from journey_extract.reading.variants import tidied
from journey_terminology.prose.passages import statements
from journey_terminology.prose.statement import Statement
from journey_terminology.vocabulary_store import Vocabulary
from journey_text.sentences import without_asides

# Below this a statement only mentions its subject, and is not worth a teacher's time.
_WORTH_PROPOSING = 0.6


def read_document(chunks: Sequence[Chunk], vocabulary: Vocabulary) -> GroupReading:
    proposals = read_chunks(chunks, vocabulary)
    return GroupReading(proposals, stated_relations(chunks, proposals, vocabulary))


def read_chunks(chunks: Sequence[Chunk], vocabulary: Vocabulary) -> list[Proposal]:
    """Takes all of one document's chunks in order, as a name defined in one is used in others."""
    stated = [
        (chunk, statement)
        for chunk in chunks
        for statement in statements(chunk.text, chunk.heading, vocabulary)
    ]
    glossary = DocumentGlossary(chunks, [statement for _, statement in stated], vocabulary)
    teachings = _best_in_each_chunk(stated, glossary)

    # A concept is defined by the statement that teaches it best in the whole document.
    ranked = sorted(teachings, key=lambda teaching: -teaching.confidence)
    best = {teaching.concept.key: teaching for teaching in reversed(ranked)}
    mentioned = mentioned_terms(chunks, glossary, vocabulary)
    named = [term for term in mentioned if term.concept.key not in best]
    defining = best | {term.concept.key: term for term in reversed(named)}
    proposals = [
        _proposal(term, defining[term.concept.key].quote)
        for term in sorted([*teachings, *named], key=lambda term: term.chunk.position)
    ]
    return tidied(proposals, chunks, vocabulary)


def _best_in_each_chunk(
    stated: Sequence[tuple[Chunk, Statement]], glossary: DocumentGlossary
) -> list[TaughtTerm]:
    best: dict[tuple[UUID, str], TaughtTerm] = {}
    for chunk, statement in stated:
        if concept := glossary.concept(statement):
            score = confidence(statement, concept, chunk.heading)
            rival = best.get((chunk.id, concept.key))
            if score >= _WORTH_PROPOSING and (rival is None or score > rival.confidence):
                taught = TaughtTerm(chunk, concept, statement.quote, coverage(statement), score)
                best[chunk.id, concept.key] = taught
    return list(best.values())


def _proposal(teaching: TaughtTerm, defining: str) -> Proposal:
    concept = teaching.concept
    how = teaching.coverage
    term = concept.term
    return Proposal(
        chunk=teaching.chunk.id,
        name=concept.name,
        aliases=tuple(concept.aliases.values()),
        term=term.id if term else None,
        type=term.type if term and term.kind is concept.kind else concept.kind.concept_type,
        definition=without_asides(defining) + ".",
        tags=task_tags(concept.kind, how),
        confidence=teaching.confidence,
        coverage=how,
        quote=teaching.quote,
    )
