import pytest
from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.ingest.parsing.files import MATH, lines_of, saved


@pytest.fixture
def document():
    return Document()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (run("10") + run("9", '<w:vertAlign w:val="superscript"/>') + run("/L"), ["10⁹/L"]),
        (run("10") + run("9", '<w:position w:val="8"/>') + run("/L"), ["10⁹/L"]),
        (run("50 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), ["50 µg"]),
        (run("50 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"), ["50 µg"]),
        (run("Seen.") + run("Key: B", "<w:vanish/>") + run("Old", "<w:strike/>"), ["Seen."]),
        (
            run("Week ")
            + "<w:del><w:r><w:delText>six</w:delText></w:r></w:del>"
            + f"<w:ins>{run('seven')}</w:ins>",
            ["Week seven"],
        ),
        (f"<w:moveFrom>{run('Old')}</w:moveFrom><w:moveTo>{run('New')}</w:moveTo>", ["New"]),
        (run("Nephron") + "<w:r><w:cr/></w:r>" + run("Tubule"), ["Nephron", "Tubule"]),
        (run("Quiz") + "<w:r><w:tab/></w:r>" + run("20%"), ["Quiz | 20%"]),
        (
            run("Area is ") + f"<m:oMath {MATH}><m:sSup><m:e><m:r><m:t>πr</m:t></m:r></m:e>"
            "<m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:oMath>",
            ["Area is πr²"],
        ),
    ],
)
def test_a_paragraph_reads_as_word_shows_it(read, document, content, lines):
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    assert lines_of(read(saved(document), "a.docx")) == lines


def test_formatting_that_comes_from_a_style_counts(read, document):
    document.styles.add_style("Power", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    document.styles.add_style("Answer", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.add_paragraph("10").add_run("9", style="Power")
    document.add_paragraph("The key is B.", style="Answer")
    assert lines_of(read(saved(document), "a.docx")) == ["10⁹"]


def test_styled_and_merely_bold_headings_make_the_path(read, document):
    document.add_heading("Renal", 1)
    document.add_paragraph().add_run("Objectives").bold = True
    document.add_paragraph().add_run("Attendance is required.").bold = True
    [chunk] = read(saved(document), "a.docx").chunks
    assert (chunk.heading, chunk.page) == ("Renal > Objectives", None)
    assert chunk.text == "Attendance is required."


def test_a_list_keeps_counting_across_a_break(read, document):
    document.add_paragraph("Describe.", style="List Number")
    document.add_paragraph("A bullet.", style="List Bullet")
    document.add_paragraph("Calculate.", style="List Number")
    assert lines_of(read(saved(document), "a.docx")) == [
        "1. Describe.",
        "A bullet.",
        "2. Calculate.",
    ]


def test_a_cell_merged_downward_is_repeated(read, document):
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Week 1"
    table.cell(0, 1).text, table.cell(1, 1).text = "Filtration", "Clearance"
    assert lines_of(read(saved(document), "a.docx")) == [
        "Week 1 | Filtration",
        "Week 1 | Clearance",
    ]


def test_the_page_header_is_given_once(read, document):
    document.sections[0].header.paragraphs[0].text = "MED 501"
    document.add_paragraph("Welcome.")
    assert lines_of(read(saved(document), "a.docx")) == ["MED 501", "Welcome."]
