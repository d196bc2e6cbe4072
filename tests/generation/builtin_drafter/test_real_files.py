"""From a real file to items, through the parser, the built-in reader and the drafter."""

from itertools import islice

import pytest

from journey_terminology.names import fold
from tests.harness.teaching import confirmed_concepts, drafts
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


@pytest.mark.parametrize("name", FILES)
def test_a_real_file_yields_a_cited_question_that_does_not_name_its_key(vocabulary, name):
    concepts = confirmed_concepts(shared_file(f"documents/{name}"), vocabulary)
    items = list(islice(drafts(concepts, vocabulary), 2))
    assert items
    for concept, (shell, item, _) in items:
        assert item.stem.endswith("?")
        assert len(item.options) == 5
        assert shell == "target" or fold(concept.name) not in fold(item.stem)
        assert any(item.sources[0].quote in passage.text for passage in concept.passages)
