import io
import json
import subprocess
import zipfile
from dataclasses import replace

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journey_contracts.items import LETTERS
from journey_files.documents.model import Picture
from journey_item_bank.formats.detection import read_items
from journey_item_bank.formats.entries import EntryDraft, ItemFile, UnreadableItems, tidy_lines
from journey_item_bank.formats.export_formats import EXPORTS
from tests.evaluation.flaws import medqa
from tests.harness.installation import JOURNEY
from tests.harness.questions import QUESTIONS, png
from tests.shared_data import shared_file


def keys(file):
    """The letter of each question that can be kept."""
    file.skip_unfit()
    return "".join(LETTERS[it.item.options.index(it.item.keyed[0])] for it in file.entries)


def written(*questions):
    file = ItemFile()
    for key, stem, options in questions:
        draft = EntryDraft(file, key, key)
        draft.stem = stem
        for text, correct in options:
            draft.add_option(text, correct)
        draft.finish()
    return file


def round_trip(file, format):
    return read_items(EXPORTS[format].write(file.entries, file.images))


@pytest.mark.parametrize(
    ("name", "letters", "skipped"),
    [
        ("aiken/questions.aiken.txt", "BA", 0),
        ("gift/questions.gift.txt", "ABAA", 5),
        ("gift/examples.txt", "CBBCBCBBACCBCDBFCBBBC", 22),
        ("moodle-xml/multichoice.xml", "B", 0),
        ("moodle-xml/multianswer.xml", "", 1),
        ("moodle-xml/testquestion.moodle.xml", "", 1),
        ("qti12/multiple_choice.xml", "D", 0),
        ("qti12/mc_feedback.xml", "A", 0),
        ("qti12/all_canvas_simple_1.2.xml", "AA", 8),
        ("qti12/test_qti_1.2.zip", "BD", 1),
        ("qti21/choice.xml", "A", 0),
        ("qti21/Example02-feedbackInline.xml", "A", 0),
        ("qti21/essay.xml", "", 1),
        ("qti21/test_qti_2.1.zip", "AD", 3),
    ],
)
def test_a_real_file_gives_its_single_answer_keys_and_lists_the_rest(name, letters, skipped):
    file = read_items(shared_file(f"items/formats/{name}").read_bytes())
    assert (keys(file), len(file.skipped)) == (letters, skipped)


@pytest.mark.parametrize("format", EXPORTS)
def test_the_medqa_items_survive_a_round_trip(format):
    real = medqa()
    file = written(
        *((key, it.stem, [(o.text, o.correct) for o in it.options]) for key, it in real.items())
    )
    back = round_trip(file, format).entries
    assert [(it.id, it.item) for it in back] == [(it.id, it.item) for it in file.entries]
    assert [it.item.stem.split() for it in back] == [it.stem.split() for it in real.values()]


_PIECES = [
    "a. ",
    "*b. ",
    "1) ",
    "\n",
    "\n\n",
    "<b>",
    "&amp;",
    "]]>",
    "=1+1",
    "'",
    '"',
    ",",
    "~ ",
    "µ≥",
    "word ",
]
TEXTS = st.lists(
    st.sampled_from([*_PIECES, "Title: ", "Answer: C", "N/A", "-"]), min_size=1, max_size=6
)


@pytest.mark.parametrize("format", EXPORTS)
@settings(max_examples=40)
@given(stem=TEXTS, option=TEXTS, key=st.integers(0, 2))
def test_text_stays_text_and_the_key_stays_put(format, stem, option, key):
    texts = ["First", tidy_lines("".join(option)) or "Second", "Third"]
    file = written(
        ("Q-1", "Why " + "".join(stem), [(it, at == key) for at, it in enumerate(texts)])
    )
    assert [it.item for it in round_trip(file, format).entries] == [file.entries[0].item]


@pytest.mark.parametrize("format", EXPORTS)
def test_each_format_keeps_what_it_has_a_place_for(format):
    file = read_items(QUESTIONS.encode())
    draft = EntryDraft(file, "4", "Q 4/b")
    draft.stem, draft.images = (
        "What is shown?",
        draft.attach(Picture("a.png", png(), "A red square")),
    )
    draft.add_option("A square", True, "It has four sides.")
    # CSV has no place for an option that is only an image.
    label = "A disc" if format == "csv" else ""
    draft.add_option(label, images=draft.attach(Picture("b.png", png("blue"), "A blue one")))
    draft.finish()
    file.entries = [replace(each, version=3) for each in file.entries]
    first, *_, last = (back := round_trip(file, format)).entries
    assert (first.id, first.version, first.category, last.id) == ("Q-1", 3, "Heart/Drugs", "Q 4/b")
    assert first.item.rationale == "It raises calcium in the cell."
    assert first.tags == (() if format == "qti21" else ("inotropes", "week 1"))
    assert (last.item.rationale or last.item.options[0].reason) == "It has four sides."
    if format != "csv":
        assert (back.images, last.item.all_images) == (
            file.images,
            file.entries[-1].item.all_images,
        )


def test_word_is_in_the_layout_that_examsoft_imports():
    file = read_items(QUESTIONS.encode())
    exported = EXPORTS["docx"].write([replace(file.entries[2], version=2, category="")], {})
    assert [it.text for it in docx.Document(io.BytesIO(exported)).paragraphs][:3] == [
        *("Title: Q-3 v2 1. Which nerve supplies the diaphragm?", "a. Vagus", "*b. Phrenic")
    ]


def word(*paragraphs):
    document, saved = docx.Document(), io.BytesIO()
    for each in paragraphs:
        text, style = each if isinstance(each, tuple) else (each, None)
        document.add_paragraph(text, style)
    document.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("paragraphs", "letters"),
    [
        (
            ["Midterm", "1. Why?", "A) One", "B) Two", "Answer: b", "2) How?", "*a. One", "b. Two"],
            "BA",
        ),
        (["1. Why?\na. One\n*b. Two", "2. How?\n*a. One\nb. Two"], "BA"),
        (
            [
                "1. Why?",
                "a. One",
                "b. Two",
                "2. How?",
                "a. One",
                "b. Two",
                "Answer key",
                "1. B",
                "2. A",
            ],
            "BA",
        ),
        (
            [
                ("Why?", "List Number"),
                "a. One",
                "*b. Two",
                ("How?", "List Number"),
                "*a. One",
                "b. Two",
            ],
            "BA",
        ),
        (
            [
                "1. Which?",
                "1. Fever",
                "2. Rash",
                "a. One",
                "*b. Two",
                "2. How?",
                "*a. One",
                "b. Two",
            ],
            "BA",
        ),
        (["Title: Unit 2. Heart", "1. Why?", "a. One", "*b. Two", "Type: E 2. Explain."], "B"),
        # None of these is guessed at.
        (["1. Why?", "a. One", "b. Two"], ""),
        (["1. Why?", "*a. One", "b. Two", "Answer: B"], ""),
        (["1. Why?", "*a. One", "*b. Two"], ""),
        (["1. Why?", "a. One", "c. Two", "d. Three", "Answer: B"], ""),
        (["1. Why?", "a. One", "b. Two", "Answer: A. Two"], ""),
    ],
)
def test_word_as_people_type_it(paragraphs, letters):
    assert keys(read_items(word(*paragraphs))) == letters


@pytest.mark.parametrize(
    ("header", "row", "letter"),
    [
        ("Question;Option A;Option B;Option C;Correct answer", "Why?;x;y;z;(c)", "C"),
        ("stem,A,B,C,answer", "Why?,Red,Green,Blue,green", "B"),
        ("stem,A,B,C,answer", "Which group?,O,A,B,B", ""),
        ("stem,A,B,C,answer", "Which group?,O,A,B,Option B", "B"),
        ("stem,Choice 1,Choice 2,Choice 3,key", "Why?,x,y,z,2", "B"),
        ("stem,Choice 1,Choice 2,Choice 3,key", "How many?,2,3,4,3", ""),
        ("stem,A,B,C,answer", "Why?,x,y,z,2", ""),
        ("stem,A,B,C,answer", "Why?,x,y,z,E", ""),
        ("stem,A,B,C,answer", 'Why?,x,y,z,"A, C"', ""),
    ],
)
def test_a_tables_answer_is_a_letter_or_a_text_and_never_a_guess(header, row, letter):
    assert keys(read_items(f"My exam\n\n{header}\n{row}\n".encode("utf-16"))) == letter


def test_html_keeps_what_carries_meaning():
    stem = """<p>WBC 4 × 10<sup>9</sup>/L, CO<sub>2</sub> &lt; 20</p><script>x</script>
    <table><tr><td>Na</td><td>140</td></tr></table><ol type='I'><li>Fever</li></ol>"""
    quiz = f"""<quiz><question type="multichoice"><questiontext format="html">
    <text><![CDATA[{stem}]]>
    </text></questiontext><answer fraction="100"><text>a</text></answer></question></quiz>"""
    (entry,) = read_items(quiz.encode()).entries
    assert entry.item.stem == "WBC 4 × 10⁹/L, CO₂ < 20\n\nNa | 140\n\nI. Fever"


def zipped(name, content):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (png(), "not text"),
        (b"name,age\nA,3", '"stem"'),
        (b"<quiz><question>", "not well-formed"),
        (b'<!DOCTYPE quiz [<!ENTITY a "b">]><quiz>&a;</quiz>', "entities"),
        (zipped("notes.txt", "Nothing"), "No question was found"),
        (zipped("word/document.xml", "<a/>"), "corrupt"),
        (zipped("a.xml", "x")[:-9], "damaged"),
        (b"stem,A,B,answer\n" + b"Why?,x,y,A\n" * 5001, "over 5,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(UnreadableItems, match=cause):
        read_items(data)


def test_check_and_convert_need_no_stack(tmp_path):
    def journey(*arguments):
        command = [*JOURNEY, "item-bank", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True)

    source, target = tmp_path / "items.csv", tmp_path / "items.zip"
    source.write_text(QUESTIONS + "Q-4,Why?,x,y,z,,,F,,,\n")
    listed = json.loads(journey("check", source, "--json").stdout)["items"]
    assert {it["id"]: {(f["rule"], f["severity"]) for f in it["findings"]} for it in listed} == {
        "Q-1": set(),
        "Q-2": {("N04", "warns")},
        "Q-3": set(),
        "Q-4": {("N01", "blocks")},
    }
    converted = journey("convert", source, "--to", "qti21", "-o", target)
    assert "Skipped row 5 (Q-4)" in converted.stderr
    assert keys(read_items(target.read_bytes())) == "BCB"
    assert journey("convert", source, "--to", "csv", "-o", source).returncode == 2
