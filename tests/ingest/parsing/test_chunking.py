from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journey_contracts.documents import Place
from journey_contracts.token_count import count_tokens
from journey_files.text.characters import tidy
from journey_ingest.parsing.chunking.lectures import chunk_lecture
from journey_ingest.parsing.outline import Outline, OutlineLine, Section
from journey_text.sentences import sentences as split_sentences

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
paragraph_shapes = st.lists(st.lists(st.integers(0, 30), min_size=1, max_size=6), min_size=1)


def chunks_of(lines, **sizes):
    return list(chunk_lecture([Section(Place(), [OutlineLine(line) for line in lines])], **sizes))


def sentences_in(chunk):
    return [sentence for line in chunk.text.split("\n") for sentence in split_sentences(line)]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Renin rises.", 3),
        ("hydrochlorothiazide", 3),
        ("150 x 10⁹/L", 6),
        ("12345", 2),
        ("心脏", 2),
    ],
)
def test_the_token_count_is_fixed(text, tokens):
    assert count_tokens(text) == tokens


@quick
@given(paragraph_shapes)
def test_every_sentence_comes_out_whole_and_in_order(shapes):
    paragraphs = [
        [f"Fact {row}x{column}{' word' * length}." for column, length in enumerate(lengths)]
        for row, lengths in enumerate(shapes)
    ]
    chunks = chunks_of(map(" ".join, paragraphs), limit=60, overlap=12)
    seen = dict.fromkeys(sentence for chunk in chunks for sentence in sentences_in(chunk))
    assert list(seen) == [sentence for paragraph in paragraphs for sentence in paragraph]
    assert all(chunk.tokens <= 60 for chunk in chunks)


@quick
@given(st.lists(st.text(st.characters(exclude_categories=()), max_size=120)), st.integers(1, 40))
def test_any_text_fits_the_limit_and_loses_no_character(texts, limit):
    lines = [line for line in map(tidy, texts) if line]
    chunks = chunks_of(lines, limit=limit, overlap=0)
    assert all(0 < chunk.tokens == count_tokens(chunk.text) <= limit for chunk in chunks)
    kept = "".join(chunk.text for chunk in chunks)
    assert "".join(kept.split()) == "".join("".join(lines).split())
    assert b"\x00" not in kept.encode()


def test_neighbouring_chunks_share_about_a_hundred_tokens():
    chunks = chunks_of([" ".join(f"Drug {n} lowers the pressure in arteries." for n in range(400))])
    assert len(chunks) > 3
    for first, second in pairwise(chunks):
        shared = set(sentences_in(first)) & set(sentences_in(second))
        assert 90 <= sum(map(count_tokens, shared)) <= 110
        assert 780 < first.tokens <= 800


def test_a_table_row_is_not_split_at_its_full_stops():
    rows = [
        OutlineLine(f"Drug {n} | Take with food. Avoid alcohol. Rest.", unsplit=True)
        for n in range(9)
    ]
    chunks = chunk_lecture([Section(Place(), rows)], limit=40, overlap=5)
    assert {line for chunk in chunks for line in chunk.text.split("\n")} == {r.text for r in rows}


@pytest.mark.parametrize(
    "sentence",
    [
        "Give 2.5 mg b.i.d. For two weeks.",
        "See Fig. 3 and Banting et al. 1922.",
        "Infection with S. aureus vs. E. coli differs.",
        "1. Describe the nephron.",
        "Bones from Nubia [Nelson. A study. 2010.] held tetracycline.",
    ],
)
def test_a_stop_inside_a_sentence_does_not_end_it(sentence):
    assert split_sentences(f"{sentence} cAMP rises.") == [sentence, "cAMP rises."]


def test_a_sentence_may_end_in_a_single_capital():
    assert split_sentences("Skin makes vitamin D. The liver alters it.") == [
        "Skin makes vitamin D.",
        "The liver alters it.",
    ]


def test_a_heading_with_nothing_under_it_keeps_its_text():
    outline = Outline()
    for level, heading in [(1, "Heart"), (2, "Valves"), (2, "Muscle")]:
        outline.heading(level, heading)
    outline.paragraph("It contracts.")
    assert [(chunk.heading, chunk.text) for chunk in chunk_lecture(outline.sections())] == [
        ("Heart > Valves", "Valves"),
        ("Heart > Muscle", "It contracts."),
    ]
