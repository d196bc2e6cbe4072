"""A real file as verified teaching, with no stack: the parser and the built-in reader make it."""

from contextlib import suppress

from journey_contracts.base import derived_id
from journey_contracts.concepts import TaughtConcept, VerifiedPassage, VerifiedTeaching
from journey_contracts.documents import Chunk
from journey_extract.reading.builtin.reader import read_chunks
from journey_generation.builtin_drafter.drafter import RecallRequest, draft_recall
from journey_generation.runs.run import Declined
from journey_ingest.parsing.reader import read_file
from journey_terminology.names import fold


def confirmed_concepts(path, vocabulary, least=0.7):
    """Every proposal that is sure enough, as if a teacher had confirmed it."""
    chunks = {
        derived_id(n): Chunk(id=derived_id(n), position=n, text=c.text, heading=c.heading, tokens=1)
        for n, c in enumerate(read_file(path, path.name).chunks)
    }
    proposals = {}
    for each in sorted(read_chunks(list(chunks.values()), vocabulary), key=lambda p: -p.confidence):
        assert each.quote in chunks[each.chunk].text
        if each.confidence >= least:
            proposals.setdefault(each.term or fold(each.name), []).append(each)

    def passage(proposal):
        return VerifiedPassage(
            **proposal.model_dump(include={"chunk", "quote", "coverage", "confidence"}),
            document=derived_id(path.name),
            document_title=path.name,
            heading=chunks[proposal.chunk].heading,
            text=chunks[proposal.chunk].text,
        )

    return [
        TaughtConcept(
            id=derived_id(its[0].name),
            passages=tuple(map(passage, its)),
            **its[0].model_dump(include={"name", "aliases", "type", "term"}),
        )
        for its in proposals.values()
    ]


def drafts(concepts, vocabulary, most_each=1):
    """Each concept with each item that it yields, as when it is asked about again and again."""
    best = [each.model_copy(update={"passages": each.passages[:1]}) for each in concepts]
    for concept in concepts:
        related = tuple(other for other in best if other.id != concept.id)
        teaching, used = VerifiedTeaching(concept=concept, related=related), set()
        with suppress(Declined):
            for _ in range(most_each):
                recall = draft_recall(teaching, vocabulary, RecallRequest(used=used))
                used.add(recall.content.sources[0].quote)
                yield concept, recall
