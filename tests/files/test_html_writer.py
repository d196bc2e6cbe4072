from uuid import UUID

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from journey_contracts.rich_text import (
    Formula,
    ListItem,
    Paragraph,
    PlacedImage,
    Table,
    TableCell,
    TextRun,
    inline_text,
)
from journey_files.documents import model
from journey_files.documents.html import read_html
from journey_files.documents.html_writer import HtmlWriter, as_mathjax
from journey_files.formulas import formula

WRITERS = [
    HtmlWriter(lambda image: str(image.id)),
    HtmlWriter(lambda image: str(image.id), as_mathjax),
    HtmlWriter(lambda image: str(image.id), strict=True),
]
WORDS = ["dose", "5 mg", "<b>", "&amp;", '"', r"\(x\)", "$$y$$", "$", "<", "+", "a\nb", "µ\xa0g"]
LABELS = ["•", "1.", "2.", "3.", "a.", "b.", "h.", "i.", "ii.", "I.", "II.", "(a)", "б)", "–", "o"]

runs = st.builds(
    TextRun,
    text=st.sampled_from(WORDS),
    bold=st.booleans(),
    italic=st.booleans(),
    underline=st.booleans(),
    script=st.sampled_from([None, "superscript", "subscript"]),
)
formulas = st.sampled_from([r"\frac{a+b}{c}", r"x<\text{a \& b}", r"a\\b"]).map(formula)
images = st.builds(PlacedImage, id=st.uuids(), alt=st.sampled_from(["", 'An "ECG" <strip>']))
contents = st.lists(runs | formulas | images, min_size=1, max_size=4).map(tuple)
cells = st.builds(
    TableCell, content=contents | st.just(()), is_header=st.booleans(), columns=st.integers(1, 2)
)
tables = st.builds(
    Table, rows=st.lists(st.lists(cells, min_size=1, max_size=3), min_size=1, max_size=3)
)
items = st.builds(
    ListItem, label=st.sampled_from(LABELS), level=st.integers(0, 2), content=contents
)
blocks = st.lists(st.builds(Paragraph, content=contents) | items | tables, max_size=5)


def letters(content):
    """Each character with its style, so that it does not matter where runs are joined."""
    found = []
    for inline in content:
        if isinstance(inline, TextRun | model.Text):
            style = getattr(inline, "style", inline)
            look = style.bold, style.italic, style.underline, style.script
            found += [(character, look) for character in inline.text]
        elif isinstance(inline, model.Picture):
            found.append(PlacedImage(id=UUID(inline.name), alt=inline.alt))
        else:
            found.append(inline)
    return found


def outline(block):
    if isinstance(block, Table | model.TableBlock):
        return [[(cell_letters(cell), cell.is_header, cell.columns, cell.rows) for cell in row]
                for row in block.rows]  # fmt: skip
    label = getattr(block, "label", None)
    return getattr(label, "text", label), getattr(block, "level", 0), letters(block.content)


def cell_letters(cell):
    parts = getattr(cell, "blocks", [cell])
    return letters(inline for part in parts for inline in part.content)


def listed(*labels):
    return [ListItem(label=label, content=(TextRun(text="x"),)) for label in labels]


@settings(max_examples=120, derandomize=True, deadline=None)
@given(blocks, st.sampled_from(WRITERS))
def test_what_is_written_reads_back_unchanged_as_html_and_as_xml(text, writer):
    written = writer.blocks(text)
    assert " style=" not in written
    for source in (written, etree.fromstring(f"<div>{written}</div>")):
        assert list(map(outline, read_html(source).blocks)) == list(map(outline, text))


def test_a_cell_merged_downward_reads_back():
    cell = TableCell(content=(TextRun(text="x"),), is_header=True)
    table = Table(rows=((cell.model_copy(update={"rows": 2}), cell), (cell,)))
    assert list(map(outline, read_html(WRITERS[0].blocks([table])).blocks)) == [outline(table)]


@pytest.mark.parametrize(
    ("labels", "start"),
    [
        (["II.", "III."], '<ol type="I" start="2"><li>x</li><li>'),
        (["h.", "i."], '<ol type="a" start="8"><li>x</li><li>'),
        (["(a)"], '<p class="list-item level-0"><span class="list-label">(a)</span> x'),
    ],
)
def test_a_list_is_a_real_one_where_a_browser_can_draw_its_labels(labels, start):
    assert WRITERS[0].blocks(listed(*labels)).startswith(start)


def test_a_whole_number_before_a_fraction_stays_apart_in_plain_text():
    assert inline_text([TextRun(text="Give 1"), formula(r"\frac{1}{2}")]) == "Give 1 1/2"


def test_a_stored_formula_that_is_not_understood_shows_as_text():
    assert WRITERS[0].inlines([Formula(latex=r"\foo<b>")]) == r"\foo&lt;b&gt;"
