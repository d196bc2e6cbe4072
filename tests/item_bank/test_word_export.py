import io
import zipfile
from dataclasses import replace

import docx

from journey_files.documents.model import Cell, Paragraph, Picture, TableBlock, Text
from journey_files.formulas import formula
from journey_item_bank.formats.detection import read_items
from journey_item_bank.formats.entries import EntryDraft, ItemFile
from journey_item_bank.formats.export_formats import EXPORTS
from tests.harness.questions import png
from tests.item_bank.exam_files import keys, options

HALF_LIFE = r"t_{1/2}=\frac{0.693}k"
SVG = b'<svg xmlns="http://www.w3.org/2000/svg"/>'


def exported(*stem, copies=1, **entry):
    file = ItemFile()
    for number in range(copies):
        draft = EntryDraft(file, "", f"Q-{number}")
        draft.stem = [*stem, Paragraph([Text("Which is it?")])]
        draft.rationale = "Think."
        draft.add_option("One", reason="No.")
        draft.add_option("Two", correct=True, reason="Yes.")
        draft.finish()
    return EXPORTS["docx"].write([replace(it, **entry) for it in file.entries], file.images)


def edited(data, change):
    document = docx.Document(io.BytesIO(data))
    change(document)
    saved = io.BytesIO()
    document.save(saved)
    return read_items(saved.getvalue())


def test_the_export_has_words_own_equations_lists_tables_and_pictures():
    data = exported(
        Paragraph([formula(HALF_LIFE), Picture("strip", png())]),
        *(Paragraph([Text("Fever")], label=Text(label)) for label in ("I.", "II.")),
        TableBlock([[Cell([Paragraph([Text("Na")])])]]),
    )
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        body = package.read("word/document.xml").decode()
        assert 'w:val="upperRoman"' in package.read("word/numbering.xml").decode()
    for element in ("<m:sSub>", "<m:f>", "<w:numPr>", "<w:tbl>", "<w:drawing>"):
        assert element in body


def test_no_reason_stands_where_examsoft_would_show_it_as_an_option():
    lines = [paragraph.text for paragraph in docx.Document(io.BytesIO(exported())).paragraphs]
    assert lines[1:6] == ["~ Think.", "Option A: No.", "Option B: Yes.", "a. One", "*b. Two"]


def test_an_equation_that_was_edited_in_word_is_read_as_it_now_stands():
    def change(document):
        (number,) = (it for it in document.element.iter("{*}t") if it.text == "0.693")
        number.text = "0.7"

    data = exported(Paragraph([formula(HALF_LIFE)]))
    assert read_items(data).entries[0].item.rich_vignette[0].content[0].latex == HALF_LIFE
    assert "0.7" in edited(data, change).entries[0].item.vignette


def test_a_teacher_may_add_an_option_and_a_question_to_the_export():
    def change(document):
        document.paragraphs[-1].insert_paragraph_before("c. Three")
        for text in ("2. Why?", "a. This", "b. That", "Answer: A"):
            document.add_paragraph(text)

    file = edited(exported(), change)
    assert (keys(file), options(file.entries[0])) == ("BA", ["One", "Two", "Three"])


def test_bold_that_a_teacher_has_put_on_the_exports_keys_is_removed():
    def change(document):
        for paragraph in document.paragraphs:
            for run in paragraph.runs:
                run.bold = paragraph.text.startswith("*")

    file = edited(exported(copies=4), change)
    assert keys(file) == "BBBB"
    assert not any(entry.item.keyed[0].rich_text for entry in file.entries)


def test_a_category_may_look_like_the_layout():
    category = "Unit 1. Diabetes type: 2"
    assert read_items(exported(category=category)).entries[0].category == category


def test_an_image_that_word_cannot_hold_is_named_and_its_note_is_no_text():
    (entry,) = read_items(exported(Paragraph([Picture("a.svg", SVG)]))).entries
    assert entry.item.stem == "Which is it?"
    assert "could not hold" in entry.remarks[0]


def test_each_entry_of_an_option_in_columns_names_its_column():
    table = "1. What changes?\n\tTSH\tFree T4\n*a.\t↑\t↓\nb.\t↓\t↑\nc.\t↓\t↓\n"
    file = read_items(table.encode())
    data = EXPORTS["docx"].write(file.entries, file.images)
    lines = [paragraph.text for paragraph in docx.Document(io.BytesIO(data)).paragraphs]
    assert "*a.\tTSH: ↑\tFree T4: ↓" in lines
    assert read_items(data).entries[0].item == file.entries[0].item
