import pytest
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Paragraph

from tests.ingest.parsing.files import Pdf, lines_of
from tests.ingest.parsing.test_pdf import STYLES, typeset

DOSE = "Give 10.5 mg of it, and never ever twice a day."


def span(line, part):
    left = 72 + stringWidth(line[: line.index(part)], "Helvetica", 10)
    return left, left + stringWidth(part, "Helvetica", 10)


def stroke(pdf, left, right, y=682.8):
    pdf.canvas.line(left, y, right, y)


def thin_box(pdf, left, right):
    pdf.canvas.rect(left, 682.5, right - left, 0.6, stroke=0, fill=1)


def two_strokes(pdf, left, right):
    stroke(pdf, left, right, 682)
    stroke(pdf, left, right, 683.8)


def annotate(pdf, left, right, kind="StrikeOut", **more):
    box = PDFArray([left, 677.5, right, 689])
    fields = {"Type": PDFName("Annot"), "Subtype": PDFName(kind), "Rect": box, **more}
    pdf.canvas._addAnnotation(PDFDictionary(fields))


def annotate_by_corners(pdf, left, right):
    corners = [left, 689, right, 689, left, 677.5, right, 677.5]
    annotate(pdf, 0, 600, QuadPoints=PDFArray(corners))


@pytest.mark.parametrize("strike", [stroke, thin_box, two_strokes, annotate, annotate_by_corners])
@pytest.mark.parametrize("is_turned", [False, True])
def test_struck_text_is_left_out_and_its_line_stays_whole(read, strike, is_turned):
    pdf = Pdf()
    if is_turned:
        pdf.canvas.setPageRotation(180)
    pdf.lines(DOSE)
    for part in ("1", "never ever "):
        strike(pdf, *span(DOSE, part))
    assert lines_of(read(pdf.data(), "a.pdf")) == ["Give 0.5 mg of it, and twice a day."]


def test_a_strike_takes_scripts_with_it_and_an_underline_leaves_them(read):
    text = (
        "Count <strike>10<super>9</super></strike> 10<super>5</super> cells in <u>CO<sub>2</sub> "
        "gas</u>. <strike>" + "This is no longer taught. " * 3 + "</strike>Then treat."
    )
    parsed = read(typeset(Paragraph(text, STYLES["Normal"])), "a.pdf")
    assert lines_of(parsed) == ["Count 10⁵ cells in CO₂ gas. Then treat."]


def test_a_rule_a_highlighter_and_a_hidden_annotation_strike_nothing(read):
    pdf = Pdf().lines(DOSE)
    stroke(pdf, 20, 590)
    annotate(pdf, *span(DOSE, "mg"), F=2)
    pdf.canvas.rect(72, 660, span(DOSE, "Give")[1] - 72, 23)
    pdf.canvas.setLineWidth(9)
    stroke(pdf, *span(DOSE, "never"), 683.4)
    assert lines_of(read(pdf.data(), "a.pdf")) == [DOSE]


def test_a_line_that_may_be_a_strike_and_a_replacement_in_a_comment_are_named(read):
    pdf = Pdf().lines("Digoxin")
    stroke(pdf, 60, 118)
    annotate(pdf, 130, 134, "Caret")
    parsed = read(pdf.data(), "a.pdf")
    assert lines_of(parsed) == ["Digoxin"]
    assert "a line runs through text" in str(parsed.warnings)
    assert "a comment inserts" in str(parsed.warnings)


def test_an_underlined_sign_is_another_sign_unless_the_line_runs_on(read):
    text = "Glucose <u>&gt;</u>126, LDL <u>&lt;</u> 100, 5 <u>+</u> 2, and <u>age &gt; 65</u>."
    parsed = read(typeset(Paragraph(text, STYLES["Normal"])), "a.pdf")
    assert lines_of(parsed) == ["Glucose ≥126, LDL ≤ 100, 5 ± 2, and age > 65."]


def test_a_cells_border_under_a_plus_leaves_it_a_plus(read):
    pdf = Pdf().lines("Anti-A +")
    left, right = span("Anti-A +", "+")
    stroke(pdf, left - 2, right + 6, 678)
    assert lines_of(read(pdf.data(), "a.pdf")) == ["Anti-A +"]


def test_a_mixed_number_keeps_its_whole_part_apart(read):
    pdf = Pdf().lines("Give 1").lines("1", x=101, y=684, size=7).lines("2", x=101, y=676.5, size=7)
    stroke(pdf, 100.8, 105, 682.7)
    pdf.lines("tablets.", x=108)
    pdf.runs("Give 2", ("3", "raised"), "/", ("4", "lowered"), " tablets.", y=600)
    assert lines_of(read(pdf.data(), "a.pdf")) == ["Give 1 1/2 tablets.", "Give 2 3/4 tablets."]


def test_a_diagrams_line_that_ends_behind_its_label_strikes_nothing(read):
    pdf = Pdf()
    stroke(pdf, 70, 77.6)
    pdf.canvas.setFillColor("yellow")
    pdf.canvas.circle(77.6, 683, 8, stroke=0, fill=1)
    pdf.canvas.setFillColor("black")
    assert lines_of(read(pdf.lines("13 cases").data(), "a.pdf")) == ["13 cases"]
