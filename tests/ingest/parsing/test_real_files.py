import re
from functools import cache

import pytest

from journey_files.documents.model import UnreadableDocument
from journey_ingest.parsing.ocr import ocr_available
from journey_ingest.parsing.reader import read_file
from tests.evaluation.traps import TRAPS
from tests.ingest.parsing.files import lines_of
from tests.shared_data import shared_file

HANDOUTS = ["lectures/endocrine-handout.pdf", "lectures/digestive-system-handout.pdf"]


@cache
def real(name):
    path = shared_file(f"documents/{name}")
    return read_file(path, path.name)


def test_every_file_is_read_or_refused_for_a_true_reason():
    refused = {}
    for path in sorted(shared_file("documents").glob("*/*")):
        if path.suffix != ".json":
            try:
                chunks = real(f"{path.parent.name}/{path.name}").chunks
            except UnreadableDocument as refusal:
                refused[path.name] = str(refusal)
            else:
                assert all(0 < chunk.tokens <= 800 for chunk in chunks), path.name
    assert "password" in refused.pop("password-protected.pdf")
    if not ocr_available():
        assert "scan" in refused.pop("scanned-no-text.pdf")
    assert not refused


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap.title)
def test_the_traps_are_read_rightly(trap):
    assert trap.holds({trap.file: real(trap.file)})


@pytest.mark.parametrize("name", HANDOUTS)
def test_a_handout_has_no_marks_broken_words_or_running_heads(name):
    document = real(name)
    text = "\n".join(lines_of(document))
    title = document.chunks[0].heading
    assert not re.search(r"[⁰¹²³⁴-⁹^\ufb00-\ufb06\ufffd]|[a-z]- [a-z]", text)
    assert title.lower() not in text.lower()
    assert all(chunk.heading.startswith(title) for chunk in document.chunks)
    assert [chunk.page for chunk in document.chunks].count(1) == 1
    assert not any(chunk.text[0].islower() for chunk in document.chunks)


@pytest.mark.parametrize("name", ["pharmacology-ch18", "microbiology-ch17"])
def test_a_chapter_has_no_markup_left(name):
    text = "\n".join(lines_of(real(f"textbook/{name}.md")))
    assert not re.search(r"\*\*|</?su[bp]>|^#|\]\(http", text, re.MULTILINE)
