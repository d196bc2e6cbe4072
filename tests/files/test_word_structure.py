import pytest

from journey_contracts.rich_text import spread
from journey_files.documents.model import Style, Text
from journey_files.text.list_numbers import list_number
from tests.files.word_files import cell, lines, paragraph, read, row, run, setting, style, table


def level(depth, scheme, pattern, more="", start=1):
    settings = setting("start", start) + setting("numFmt", scheme) + setting("lvlText", pattern)
    return f'<w:lvl w:ilvl="{depth}">{settings}{more}</w:lvl>'


def definition(*levels, id=1):
    return f'<w:abstractNum w:abstractNumId="{id}">{"".join(levels)}</w:abstractNum>'


def listing(id, override="", depth=0, of=1):
    overridden = f'<w:lvlOverride w:ilvl="{depth}">{override}</w:lvlOverride>'
    return f'<w:num w:numId="{id}">{setting("abstractNumId", of)}{overridden}</w:num>'


def item(list_id=1, depth=0, content="x", mark=""):
    numbering = f"<w:numPr>{setting('ilvl', depth)}{setting('numId', list_id)}</w:numPr>"
    return paragraph(content, properties=f"{numbering}<w:rPr>{mark}</w:rPr>")


def labels(*items, numbering, **parts):
    document = read("".join(items), numbering=numbering, **parts)
    return " ".join(block.label.text if block.label else "-" for block in document.blocks)


QUESTIONS = level(0, "decimal", "%1.")
OPTIONS = level(1, "lowerLetter", "(%2)")
EXAM = definition(QUESTIONS, OPTIONS)
TWO_QUESTIONS = [item(), item(1, 1), item(1, 1), item(), item(1, 1)]


@pytest.mark.parametrize(
    ("numbering", "shown"),
    [
        (EXAM + listing(1), "1. (a) (b) 2. (a)"),
        (
            definition(level(0, "decimal", "%1.", start=7), OPTIONS) + listing(1),
            "7. (a) (b) 8. (a)",
        ),
        (EXAM + listing(1, setting("startOverride", 2)), "2. (a) (b) 3. (a)"),
        (EXAM + listing(1, level(0, "upperRoman", "Q%1", start=4)), "QIV (a) (b) QV (a)"),
        (EXAM + listing(1, level(1, "russianLower", "%2)"), depth=1), "1. а) б) 2. а)"),
        (
            EXAM + listing(1, level(1, "decimal", "%1.%2", setting("lvlRestart", 0)), depth=1),
            "1. 1.1 1.2 2. 2.3",
        ),
        (
            definition(level(0, "upperRoman", "%1"), level(1, "decimal", "%1.%2", "<w:isLgl/>"))
            + listing(1),
            "I 1.1 1.2 II 2.1",
        ),
        (
            definition(setting("numStyleLink", "Exam"), id=2)
            + EXAM
            + listing(1, of=2)
            + listing(9),
            "1. (a) (b) 2. (a)",
        ),
    ],
)
def test_a_list_has_the_labels_that_word_shows(numbering, shown):
    linked = f"<w:pPr><w:numPr>{setting('numId', 9)}</w:numPr></w:pPr>"
    styles = style("Exam", kind="numbering", more=linked)
    assert labels(*TWO_QUESTIONS, numbering=numbering, styles=styles) == shown


def test_lists_of_one_definition_count_on_unless_one_restarts():
    numbering = EXAM + listing(1) + listing(2) + listing(3, setting("startOverride", 1))
    items = [item(1), item(2), item(0), item(3), item(3)]
    assert labels(*items, numbering=numbering) == "1. 2. - 1. 2."


def test_a_style_may_put_its_paragraphs_at_a_level_of_a_list():
    in_list = f"<w:pPr><w:numPr>{setting('numId', 1)}</w:numPr></w:pPr>"
    options = level(1, "upperLetter", "%2.", setting("pStyle", "Option"))
    option = paragraph("x", properties=setting("pStyle", "Option"))
    parts = {
        "numbering": definition(QUESTIONS, options) + listing(1),
        "styles": style("Option", kind="paragraph", more=in_list),
    }
    assert labels(item(), option, option, **parts) == "1. A. B."


def test_a_struck_or_hidden_item_is_counted_and_a_deleted_one_is_not():
    struck = item(content=run("x", "<w:strike/>"))
    deleted = item(content=f"<w:del>{run('x')}</w:del>", mark="<w:del/>")
    hidden = item(content=run(""), mark="<w:vanish/>")
    items = [item(), struck, item(), deleted, item(), hidden, item()]
    assert labels(*items, numbering=EXAM + listing(1)) == "1. 3. 4. 6."


def test_a_label_looks_as_its_paragraphs_mark_and_its_level_say():
    red = level(0, "lowerLetter", "%1.", f"<w:rPr>{setting('color', 'FF0000')}<w:caps/></w:rPr>")
    document = read(item(mark="<w:b/>"), numbering=definition(red) + listing(1))
    assert document.blocks[0].label == Text("A.", Style(bold=True, colour="FF0000"))


@pytest.mark.parametrize(
    ("font", "stored", "shown"),
    [("Symbol", "\uf0b7", "•"), ("Courier New", "o", "•"), ("Wingdings", "\uf0e2", "↓")],
)
def test_a_bullet_is_read_in_its_font(font, stored, shown):
    bullet = level(0, "bullet", stored, f'<w:rPr><w:rFonts w:ascii="{font}"/></w:rPr>')
    assert labels(item(), numbering=definition(bullet) + listing(1)) == shown


@pytest.mark.parametrize(
    ("number", "scheme", "shown"),
    [
        (28, "lowerLetter", "bb"),
        (28, "lower-alpha", "ab"),
        (3, "alphaUcParenR", "C"),
        (14, "romanLcPeriod", "xiv"),
        (2, "arabicPeriod", "2"),
        (2, "arabicAlpha", "ب"),
        (3, "russianUpper", "В"),
        (3, "lower-greek", "γ"),
        (2, "ganada", "나"),
        (2, "decimalEnclosedCircle", "②"),
        (2, "decimalZero", "02"),
    ],
)
def test_a_list_counts_in_its_own_alphabet(number, scheme, shown):
    assert list_number(number, scheme) == shown


def grid(*rows, **options):
    [read_table] = read(table(*rows, **options)).blocks
    spanning = (
        [(" ".join(lines(c)), c.columns, c.rows) for c in cells] for cells in read_table.rows
    )
    return [" | ".join(texts) for texts in spread(spanning)]


def test_merged_cells_keep_their_values_under_the_right_heads():
    assert grid(
        row(cell("Sample"), cell("Test"), cell("Value")),
        row(cell("Serum", setting("vMerge", "restart")), cell("Na"), cell("140")),
        row(cell("", "<w:vMerge/>"), cell("K"), cell("6.8")),
        row(cell("Old"), cell("Cl"), cell("99"), properties="<w:del/>"),
        row(cell("pH"), cell("7.3"), properties=setting("gridBefore", 1)),
        row(cell("Anion gap", setting("gridSpan", 2)), cell("12")),
        row(cell("Urea", setting("hMerge", "restart")), cell("", "<w:hMerge/>"), cell("5")),
        row(cell("Urine"), f"<w:sdt><w:sdtContent>{cell('Na')}</w:sdtContent></w:sdt>", cell("9")),
    ) == [
        "Sample | Test | Value",
        "Serum | Na | 140",
        "Serum | K | 6.8",
        " | pH | 7.3",
        "Anion gap |  | 12",
        "Urea |  | 5",
        "Urine | Na | 9",
    ]


def test_a_repeated_row_is_a_header_and_a_shaded_cell_is_highlighted():
    shaded = cell("K", '<w:shd w:val="clear" w:fill="FFFF00"/>')
    [read_table] = read(table(row(cell("Test"), properties="<w:tblHeader/>"), row(shaded))).blocks
    [[head], [body]] = read_table.rows
    assert (head.is_header, body.is_header) == (True, False)
    assert body.blocks[0].content == [Text("K", Style(highlight="FFFF00"))]
