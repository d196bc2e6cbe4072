"""From a real file to items, through the parser, the built-in reader and the drafter."""

from contextlib import suppress
from itertools import islice

import pytest

from journey_contracts.base import derived_id
from journey_contracts.concepts import TaughtConcept, VerifiedPassage, VerifiedTeaching
from journey_contracts.documents import Chunk
from journey_extract.reading.builtin.reader import read_chunks
from journey_generation.recall.drafter import Declined, draft_recall
from journey_ingest.parsing.reader import read_file
from journey_terminology.names import fold
from tests.shared_data import shared_file

FILES = [
    "textbook/anatomy-physiology-ch17.md",
    "textbook/anatomy-physiology-ch19.md",
    "textbook/microbiology-ch14.md",
    "textbook/microbiology-ch17.md",
    "textbook/pharmacology-ch02.md",
    "textbook/pharmacology-ch18.md",
    "lectures/endocrine-handout.pdf",
    "lectures/digestive-system-handout.pdf",
]


def confirmed_concepts(path, vocabulary):
    """Every confident proposal, as if a teacher had confirmed it, most confident first."""
    chunks = {
        derived_id(n): Chunk(id=derived_id(n), position=n, text=c.text, heading=c.heading, tokens=1)
        for n, c in enumerate(read_file(path, path.name).chunks)
    }
    concepts = {}
    for each in sorted(read_chunks(list(chunks.values()), vocabulary), key=lambda p: -p.confidence):
        chunk = chunks[each.chunk]
        assert each.quote in chunk.text
        passage = VerifiedPassage(
            **each.model_dump(include={"chunk", "quote", "coverage", "confidence"}),
            document=derived_id(path.name),
            document_title=path.name,
            heading=chunk.heading,
            text=chunk.text,
        )
        if each.confidence >= 0.7:
            named = each.model_dump(include={"name", "aliases", "type", "term"})
            concept = TaughtConcept(id=derived_id(each.name), passages=(passage,), **named)
            concepts.setdefault(each.term or fold(each.name), concept)
    return list(concepts.values())


def drafts(concepts, vocabulary):
    for concept in concepts:
        related = tuple(other for other in concepts if other is not concept)
        with suppress(Declined):
            teaching = VerifiedTeaching(concept=concept, related=related)
            yield concept, draft_recall(teaching, vocabulary, "seed")


@pytest.mark.parametrize("name", FILES)
def test_a_real_file_yields_a_cited_question_that_does_not_name_its_key(vocabulary, name):
    concepts = confirmed_concepts(shared_file(f"documents/{name}"), vocabulary)
    items = list(islice(drafts(concepts, vocabulary), 2))
    assert items
    for concept, item in items:
        assert item.stem.endswith("?")
        assert len(item.options) == 5
        assert fold(concept.name) not in fold(item.stem)
        assert item.sources[0].quote in concept.passages[0].text
