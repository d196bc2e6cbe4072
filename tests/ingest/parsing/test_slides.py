import io

import pytest
from lxml import etree
from PIL import Image
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from tests.ingest.parsing.files import MATH, lines_of, saved

FRAME = (Inches(1), Inches(2), Inches(6), Inches(4))


@pytest.fixture
def deck():
    return Presentation()


def add_slide(deck, title, body=None):
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = title
    slide.placeholders[1].text = body or ""
    return slide


def test_a_slide_is_one_chunk_with_its_notes(read, deck):
    slide = add_slide(deck, "Renin", "It is an enzyme\vof the kidney.\nIt raises pressure.")
    slide.notes_slide.notes_text_frame.text = "Mention the macula densa."
    add_slide(deck, "Questions?")
    assert [(c.slide, c.page, c.heading, c.text) for c in read(saved(deck), "a.pptx").chunks] == [
        (
            *(1, None, "Renin"),
            "It is an enzyme of the kidney.\nIt raises pressure.\n"
            "Speaker notes:\nMention the macula densa.",
        ),
        (2, None, "Questions?", "Questions?"),
    ]


def test_a_slide_over_the_limit_is_split_and_keeps_its_number(read, deck):
    add_slide(deck, "Long", "\n".join(f"Fact {n} is about the heart." for n in range(200)))
    chunks = read(saved(deck), "a.pptx").chunks
    assert [(chunk.slide, chunk.heading) for chunk in chunks] == [(1, "Long")] * 2


def test_what_is_hidden_is_left_out_and_later_slides_keep_their_numbers(read, deck):
    add_slide(deck, "Answers", "The key is B.").element.set("show", "0")
    box = add_slide(deck, "Shown", "Seen.").shapes.add_textbox(*FRAME)
    box.text = "Unseen."
    box.element.nvSpPr.cNvPr.set("hidden", "1")
    document = read(saved(deck), "a.pptx")
    assert [(chunk.slide, chunk.text) for chunk in document.chunks] == [(2, "Seen.")]
    assert document.warnings == ("Slide 1: hidden, and left out.",)


def test_nested_groups_and_merged_cells_are_read(read, deck):
    shapes = add_slide(deck, "Diuretics").shapes
    shapes.add_group_shape().shapes.add_group_shape().shapes.add_textbox(*FRAME).text = "Deep."
    table = shapes.add_table(2, 2, *FRAME).table
    table.cell(0, 0).merge(table.cell(1, 0))
    for place, text in {(0, 0): "Loop", (0, 1): "Furosemide", (1, 1): "Bumetanide\nOral"}.items():
        table.cell(*place).text = text
    assert lines_of(read(saved(deck), "a.pptx")) == [
        "Deep.",
        "Loop | Furosemide",
        "Loop | Bumetanide; Oral",
    ]


def test_scripts_and_symbol_fonts_keep_their_meaning(read, deck):
    paragraph = add_slide(deck, "Doses").placeholders[1].text_frame.paragraphs[0]
    runs = {text: paragraph.add_run() for text in ["10", "9", "/L, 50 ", "m", "g ", "\uf0e1"]}
    for text, run in runs.items():
        run.text = text
    runs["9"].font._element.set("baseline", "30000")
    runs["m"].font.name = "Symbol"
    runs["\uf0e1"].font.name = "Wingdings"
    assert lines_of(read(saved(deck), "a.pptx")) == ["10⁹/L, 50 µg ↑"]


def test_an_equation_is_read_in_its_sentence(read, deck):
    paragraph = add_slide(deck, "Flow", "Flow is ").placeholders[1].text_frame.paragraphs[0]
    paragraph._p.append(
        etree.fromstring(
            f'<m xmlns="http://schemas.microsoft.com/office/drawing/2010/main" {MATH}><m:oMath>'
            "<m:f><m:num><m:r><m:t>A-V</m:t></m:r></m:num><m:den><m:r><m:t>R</m:t></m:r></m:den>"
            "</m:f></m:oMath></m>"
        )
    )
    assert lines_of(read(saved(deck), "a.pptx")) == ["Flow is (A−V)/R"]


def test_a_chart_reads_as_a_table(read, deck):
    data = CategoryChartData(number_format="0%")
    data.categories = ["Rest", "Sleep", "Exercise"]
    data.add_series("Muscle", [0.2, None, 0.84])
    data.add_series("Kidney", [0.22, 0.25, 0.03])
    add_slide(deck, "Flow").shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, *FRAME, data)
    document = read(saved(deck), "a.pptx")
    assert lines_of(document) == [
        "Chart | Muscle | Kidney",
        "Rest | 20% | 22%",
        "Sleep | | 25%",
        "Exercise | 84% | 3%",
    ]
    assert document.warnings == ()


def test_a_picture_without_words_is_named_as_unread(read, deck):
    picture = io.BytesIO()
    Image.new("L", (4, 4)).save(picture, "PNG")
    add_slide(deck, "ECG").shapes.add_picture(picture, *FRAME)
    assert read(saved(deck), "a.pptx").warnings == ("Slide 1: only pictures, which are not read.",)
