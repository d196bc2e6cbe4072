import random

import pytest
from lxml import etree
from pptx import Presentation
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.util import Inches

from journey_files.documents.office.markup import A
from tests.ingest.parsing.files import MATH, lines_of, saved

UNREAD = ("Slide 1: some drawn arrows are not read.",)


@pytest.fixture
def deck():
    return Presentation()


@pytest.fixture
def shapes(deck):
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Thyroid"
    return slide.shapes


@pytest.fixture
def shown(read, deck):
    def shown(warnings=()):
        document = read(saved(deck), "a.pptx")
        assert document.warnings == warnings
        return lines_of(document)

    return shown


def box(shapes, text, left, top, width=3, height=0.5):
    made = shapes.add_textbox(*map(Inches, (left, top, width, height)))
    made.text = text
    return made


def arrow(shapes, outline, left, top, width=0.3, height=0.5):
    return shapes.add_shape(outline, *map(Inches, (left, top, width, height)))


def line_with_head(shapes, *ends):
    connector = shapes.add_connector(MSO_CONNECTOR.STRAIGHT, *map(Inches, ends))
    etree.SubElement(connector.line._get_or_add_ln(), A + "tailEnd", type="triangle")
    return connector


@pytest.mark.parametrize("seed", range(4))
def test_columns_are_read_one_by_one_in_whatever_order_they_were_made(shapes, shown, seed):
    boxes = [
        ("Two diseases", 1, 1.6, 8),
        ("Hyperthyroidism", 1, 2.5),
        ("Weight loss", 1, 3.2),
        ("Hypothyroidism", 5, 2.45),
        ("Weight gain", 5, 3.2),
        ("Measure TSH first", 1, 6, 8),
    ]
    for made in random.Random(seed).sample(boxes, len(boxes)):
        box(shapes, *made)
    assert shown() == [text for text, *_ in boxes]


def test_no_word_is_lost_wherever_boxes_and_arrows_lie(read, deck):
    chance = random.Random(5)
    words = set()
    for number in range(40):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = f"Slide{number}"
        for index in range(number % 10):
            words.add(word := f"Word{number}x{index}")
            place = [chance.randrange(7) for _ in range(2)]
            box(slide.shapes, word, *place, chance.choice([0, 1, 3]), chance.choice([0, 0.5, 2]))
            if chance.random() < 0.5:
                outline = chance.choice([MSO_SHAPE.UP_ARROW, MSO_SHAPE.RIGHT_ARROW])
                arrow(slide.shapes, outline, place[0] + chance.random(), place[1] + chance.random())
    assert words <= set(" ".join(lines_of(read(saved(deck), "a.pptx"))).split())


def test_names_and_values_side_by_side_are_rows(shapes, shown):
    for made in [("TSH", 1, 2), ("Free T4", 1, 3), ("12 mU/L", 5, 2), ("6 pmol/L", 5, 3)]:
        box(shapes, *made)
    assert shown() == ["TSH | 12 mU/L", "Free T4 | 6 pmol/L"]


def test_pairs_that_were_made_row_by_row_stay_together(shapes, shown):
    pairs = [("Heparin", "Protamine"), ("Morphine", "Naloxone"), ("Iron", "Deferoxamine")]
    for top, (drug, antidote) in enumerate(pairs, start=2):
        box(shapes, drug, 1, top)
        box(shapes, antidote, 5, top)
    assert shown() == [" | ".join(pair) for pair in pairs]


def test_placeholders_groups_and_tables_have_their_places(deck, shown):
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Thyroid"
    slide.placeholders[1].text = "Body"
    group = slide.shapes.add_group_shape()
    box(group.shapes, "Moved down", 1, 0.2)
    group.top = Inches(7)
    table = slide.shapes.add_table(1, 1, *map(Inches, (1, 6.7, 3, 0.3))).table
    table.cell(0, 0).text = "Table"
    box(slide.shapes, "Above", 1, 1.3, height=0.4)
    assert shown() == ["Above", "Body", "Table", "Moved down"]


def test_an_arrow_beside_a_word_says_that_it_rises_or_falls(shapes, shown):
    for top, text in enumerate(["TSH", "Free T4", "Weight", "Pulse", "Sweating"], start=2):
        box(shapes, text, 2, top)
    arrow(shapes, MSO_SHAPE.UP_ARROW, 1.6, 2)
    arrow(shapes, MSO_SHAPE.UP_ARROW, 1.6, 3).rotation = 180
    arrow(shapes, MSO_SHAPE.RIGHT_ARROW, 5.1, 4.1, 0.5, 0.3).rotation = 270
    line_with_head(shapes, 1.8, 5, 1.8, 5.5)
    line_with_head(shapes, 1.8, 6.5, 1.8, 6)
    assert shown() == ["↑ TSH", "↓ Free T4", "Weight ↑", "↓ Pulse", "↑ Sweating"]


def test_an_arrow_between_boxes_leads_from_one_to_the_other(shapes, shown):
    for top, text in [(2, "TRH"), (3.2, "TSH"), (4.4, "Thyroxine")]:
        box(shapes, text, 2, top)
    box(shapes, "by the portal veins", 3.8, 2.6)
    arrow(shapes, MSO_SHAPE.DOWN_ARROW, 3.3, 2.6)
    line_with_head(shapes, 3.5, 3.7, 3.5, 4.4)
    assert shown() == ["TRH → TSH → Thyroxine", "by the portal veins"]


def test_a_connector_joins_the_boxes_that_it_is_glued_to(shapes, shown):
    source = box(shapes, "TSH", 3, 2)
    for target in [box(shapes, "T3", 1, 4), box(shapes, "T4", 6, 4)]:
        connector = line_with_head(shapes, 0, 0, 1, 1)
        connector.begin_connect(source, 2)
        connector.end_connect(target, 0)
    assert shown() == ["TSH → T3", "TSH → T4"]


def test_an_arrow_beside_several_lines_is_named_and_not_guessed(shapes, shown):
    box(shapes, "TSH\nFree T4", 2, 2, height=1)
    arrow(shapes, MSO_SHAPE.UP_ARROW, 1.6, 2)
    assert shown(UNREAD) == ["TSH", "Free T4"]


def test_an_arrow_halfway_between_two_words_is_named_and_not_guessed(shapes, shown):
    box(shapes, "TSH", 1, 2)
    box(shapes, "Free T4", 4.5, 2)
    arrow(shapes, MSO_SHAPE.UP_ARROW, 4.1, 2)
    assert shown(UNREAD) == ["TSH", "Free T4"]


def test_an_arrow_that_is_a_bullet_is_kept(shapes, shown):
    settings = box(shapes, "TSH", 1, 2).text_frame.paragraphs[0]._p.get_or_add_pPr()
    etree.SubElement(settings, A + "buFont", typeface="Wingdings")
    etree.SubElement(settings, A + "buChar", char="á")
    assert shown() == ["↑ TSH"]


def test_underlined_signs_struck_text_and_mixed_numbers_read_as_they_show(shapes, shown):
    paragraph = box(shapes, "If ", 1, 2).text_frame.paragraphs[0]
    for text, settings in [
        (">", {"u": "sng"}),
        (" 5, give ", {}),
        ("2", {"strike": "sngStrike"}),
        ("1", {}),
    ]:
        run = paragraph.add_run()
        run.text = text
        run.font._element.attrib.update(settings)
    paragraph._p.append(
        etree.fromstring(
            f"<m {MATH}><m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num>"
            "<m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath></m>"
        )
    )
    assert shown() == ["If ≥ 5, give 1 1/2"]


def test_code_on_a_slide_keeps_its_lines_and_indents(shapes, shown):
    code = ["if (tsh > 4) {", "  flag(tsh,", "    high)", "}"]
    for paragraph in box(shapes, "\n".join(code), 1, 2).text_frame.paragraphs:
        paragraph.runs[0].font.name = "Consolas"
    assert shown() == code
