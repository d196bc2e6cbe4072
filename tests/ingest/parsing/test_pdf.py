import io

import pytest
from PIL import Image
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Paragraph, Preformatted, SimpleDocTemplate, Table

from tests.ingest.parsing.files import Pdf, lines_of

BODY = (
    "The kidney filters the plasma and then takes back most of the",
    "salt and water that it has filtered.",
)
STYLES = getSampleStyleSheet()


def typeset(*story):
    file = io.BytesIO()
    SimpleDocTemplate(file).build(list(story))
    return file.getvalue()


def test_scripts_and_the_symbol_font_keep_their_meaning(read):
    pdf = Pdf().runs("Platelets 150 x 10", ("9", "raised"), "/L and CO", ("2", "lowered"), " rise.")
    pdf.runs("Give 50 ", ("µ", "Symbol"), "g of Ca", ("2+", "raised"), ".", y=640)
    first, second = lines_of(read(pdf.data(), "a.pdf"))
    assert first == "Platelets 150 x 10⁹/L and CO₂ rise."
    assert second.replace("μ", "µ") == "Give 50 µg of Ca²⁺."


@pytest.mark.parametrize("alone", [False, True])
def test_a_block_of_code_keeps_its_spaces_and_empty_lines(read, alone):
    code = "dose  = weight * 2   # mg | day\n\nif low(k):\n    treat(k,       now)"
    listing = Preformatted(code, STYLES["Code"])
    prose = Paragraph(" ".join(BODY), STYLES["Normal"])
    document = read(typeset(*([listing] if alone else [prose, listing, prose])), "a.pdf")
    [chunk] = document.chunks
    assert chunk.text == (code if alone else "\n".join([prose.text, code, prose.text]))
    assert document.warnings == ()


def test_typewritten_prose_is_not_code(read):
    typed = Preformatted("\n".join(BODY), STYLES["Code"])
    assert lines_of(read(typeset(typed), "a.pdf")) == [" ".join(BODY)]


def test_a_margin_note_and_its_mark_stay_out_of_the_sentence(read):
    pdf = Pdf().runs("Glucose is stored as glycogen", ("9", "raised"), " in the liver and in the")
    pdf.runs(("9", "raised"), " A branched polymer.", x=420, size=8)
    pdf.runs("muscles, which hold about 10", ("9", "raised"), " granules.", y=668)
    assert lines_of(read(pdf.data(), "a.pdf")) == [
        "Glucose is stored as glycogen in the liver and in the muscles, which hold about 10⁹ "
        "granules.",
        "A branched polymer.",
    ]


@pytest.mark.parametrize(
    ("end", "start", "word"),
    [
        ("en-", "docrine", "endocrine"),
        ("hyper-", "tension", "hypertension"),
        ("beta-", "adrenergic", "beta-adrenergic"),
        ("insulin-", "dependent", "insulin-dependent"),
        ("glucose-", "6-phosphate", "glucose-6-phosphate"),
        ("5-", "10", "5-10"),
        ("pre-", "and", "pre- and"),
    ],
)
def test_only_the_typesetters_hyphen_is_removed(read, end, start, word):
    pdf = Pdf().lines(f"This whole long sentence is about the {end}", f"{start} case.")
    assert lines_of(read(pdf.data(), "a.pdf")) == [
        f"This whole long sentence is about the {word} case."
    ]


def test_a_sentence_that_runs_over_goes_whole_with_the_page_where_it_starts(read):
    pdf = Pdf().lines("The nephron has several parts. The loop of Henle makes the", y=120).turn()
    pdf.lines("medulla salty. The duct follows.")
    assert [(chunk.page, chunk.text) for chunk in read(pdf.data(), "a.pdf").chunks] == [
        (1, "The nephron has several parts. The loop of Henle makes the medulla salty."),
        (2, "The duct follows."),
    ]


def test_running_heads_and_page_numbers_are_dropped(read):
    pdf = Pdf()
    for page in range(1, 5):
        pdf.lines(f"Renal handout {page + 10}", y=760).lines(*BODY).lines(
            f"- {page} -", y=40
        ).turn()
    assert lines_of(read(pdf.data(), "a.pdf")) == [" ".join(BODY)] * 4


def test_headings_come_from_size_and_weight_in_the_order_seen(read):
    pdf = Pdf().lines(*BODY, y=620).lines("Kidney", y=700, size=18)
    pdf.lines("Filtration", y=650, size=13).lines("Rate", y=570, font="Helvetica-Bold")
    pdf.lines(*BODY, y=555).lines("Secretion", y=500, size=13).turn().lines(*BODY)
    assert [(chunk.heading, chunk.page) for chunk in read(pdf.data(), "a.pdf").chunks] == [
        ("Kidney > Filtration", 1),
        ("Kidney > Filtration > Rate", 1),
        ("Kidney > Secretion", 2),
    ]


def test_two_columns_drawn_line_by_line_are_read_one_after_the_other(read):
    left = ["Insulin lowers blood glucose by", "moving it into the muscle cells."]
    right = ["Glucagon raises blood glucose by", "breaking down the liver's glycogen."]
    pdf = Pdf()
    for row in range(2):
        pdf.lines(left[row], y=680 - 12 * row).lines(right[row], x=320, y=680 - 12 * row)
    assert lines_of(read(pdf.data(), "a.pdf")) == [" ".join(left), " ".join(right)]


def test_a_ruled_table_keeps_wrapped_and_merged_cells_in_their_rows(read):
    wrapped = Paragraph("Acts on the thick ascending limb of the loop", STYLES["Normal"])
    rows = [["Class", "Drug", "Site"], ["Loop", "Furosemide", wrapped], ["", "Bumetanide", "Same"]]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("SPAN", (0, 1), (0, 2))]
    assert lines_of(read(typeset(Table(rows, colWidths=100, style=style)), "a.pdf")) == [
        "Class | Drug | Site",
        "Loop | Furosemide | Acts on the thick ascending limb of the loop",
        "Loop | Bumetanide | Same",
    ]


def test_an_empty_cell_of_an_unruled_table_keeps_its_place(read):
    rows = [["Drug", "Adult", "Child"], ["Aspirin", "300 mg", ""], ["Syrup", "", "5 mL"]]
    assert lines_of(read(typeset(Table(rows, colWidths=100)), "a.pdf")) == [
        "Drug | Adult | Child",
        "Aspirin | 300 mg",
        "Syrup | | 5 mL",
    ]


@pytest.mark.parametrize("justified", [False, True])
def test_a_long_typeset_text_comes_back_sentence_for_sentence(read, justified):
    style = STYLES["BodyText"].clone("body", alignment=4 if justified else 0)
    paragraphs = [
        [
            f"Agent {n}{'x' * k} blocks Type {k} channels in Purkinje cells{' again' * k}."
            for k in range(7)
        ]
        for n in range(40)
    ]
    document = read(typeset(*(Paragraph(" ".join(each), style) for each in paragraphs)), "a.pdf")
    lines = lines_of(document)
    assert document.chunks[-1].page > 3
    assert [s for each in paragraphs for s in each if not any(s in line for line in lines)] == []


def test_a_stacked_fraction_keeps_its_bar(read):
    pdf = Pdf().lines("Clearance =")
    pdf.canvas.drawCentredString(143, 686, "U x V")
    pdf.canvas.line(130, 682.7, 156, 682.7)
    pdf.canvas.drawCentredString(143, 673, "P")
    assert lines_of(read(pdf.data(), "a.pdf")) == ["Clearance = (U x V)/P"]


def test_overprinted_text_is_read_once_and_unseen_text_not_at_all(read):
    pdf = Pdf().lines("Heart failure is common.").lines("Heart failure is common.", x=72.4)
    pdf.lines("Off the page.", x=700)
    pdf.canvas.drawString(72, 600, "Invisible.", mode=3)
    pdf.canvas.setFillColor("white")
    pdf.lines("White on white.", y=500)
    assert lines_of(read(pdf.data(), "a.pdf")) == ["Heart failure is common."]


def test_a_page_that_is_only_a_picture_is_named(read):
    pdf = Pdf().lines(*BODY).turn()
    pdf.canvas.drawImage(ImageReader(Image.new("L", (4, 4))), 0, 0, 612, 792)
    assert read(pdf.data(), "a.pdf").warnings == (
        "Page 2: no text, only pictures, which are not read.",
    )


def test_a_deck_saved_as_pdf_has_each_title_as_its_heading(read):
    pdf = Pdf(size=(720, 540))
    for title, bullet in [("Nitrates", "dilate veins"), ("Statins", "lower LDL")]:
        pdf.lines(title, y=480, size=36).lines(f"• {bullet}", "• are common", y=400, size=24).turn()
    assert [(chunk.heading, chunk.text) for chunk in read(pdf.data(), "a.pdf").chunks] == [
        ("Nitrates", "dilate veins\nare common"),
        ("Statins", "lower LDL\nare common"),
    ]


def test_a_ligature_stored_as_a_digit_is_repaired_with_a_warning(read):
    document = read(
        Pdf().lines("Iden0fy an ac0ve infec0on in 10mL or a 2x2 table.").data(), "a.pdf"
    )
    assert lines_of(document) == ["Identify an active infection in 10mL or a 2x2 table."]
    assert "joined letters" in document.warnings[0]


def test_a_ready_made_superscript_glyph_that_claims_to_be_a_digit_is_raised(read):
    # Code 179 draws ³, and the font's table calls it "3", as OpenType superscripts do.
    table = b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <b3> <0033> endbfchar"
    content = b"BT /F 10 Tf 72 600 Td (Of 103 samples, 10\xb3 cells each.) Tj ET"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/MediaBox[0 0 612 792]/Contents 5 0 R/Resources<</Font<</F 4 0 R>>>>>>",
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding/ToUnicode 6 0 R>>",
        *(b"<</Length %d>>stream\n%b\nendstream" % (len(data), data) for data in (content, table)),
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % each for each in enumerate(objects, start=1))
    pdf = b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF\n"
    assert lines_of(read(pdf, "a.pdf")) == ["Of 103 samples, 10³ cells each."]


def test_a_footnote_ends_its_page_and_citation_marks_are_dropped(read):
    pdf = Pdf().runs(("1", "raised"), " In most adults.", y=110, size=8)
    pdf.runs("Filtration falls", ("1", "raised"), " with age.", ("12,13", "raised"))
    pdf.lines(*BODY, y=640)
    assert lines_of(read(pdf.data(), "a.pdf")) == [
        "Filtration falls with age.",
        " ".join(BODY),
        "In most adults.",
    ]


def test_bullets_that_are_drawn_as_shapes_keep_their_items_apart(read):
    items = ["how the kidney filters plasma into the tubule", "how the tubule takes back its salt"]
    pdf = Pdf().lines(*items, x=90)
    for y in (683, 671):
        pdf.canvas.circle(80, y, 1.5, stroke=0, fill=1)
    assert lines_of(read(pdf.data(), "a.pdf")) == items
