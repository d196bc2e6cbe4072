import random

import pytest

from journey_files.documents.model import Style, Text, UnreadableDocument
from journey_files.documents.office import package
from journey_files.documents.word import read_word
from tests.files.word_files import (
    cell,
    field,
    inlines,
    lines,
    paragraph,
    read,
    row,
    run,
    setting,
    style,
    table,
    unread,
    word_parts,
    zipped,
)

SYMBOL = '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'
RAISED = setting("vertAlign", "superscript")
LOWERED = setting("vertAlign", "subscript")
UNDERLINED = setting("u", "single")
WHITE = setting("color", "FFFFFF")
NAVY = '<w:shd w:val="clear" w:fill="000080"/>'
STYLES = "".join(
    [
        style("Greek", SYMBOL),
        style("Power", RAISED),
        style("Exponent", more=setting("basedOn", "Power")),
        style("Gone", "<w:strike/>"),
        style("Strong", "<w:b/>"),
        style("Key", "<w:b/>", "paragraph"),
        style("Note", "<w:vanish/>", "paragraph"),
        style(
            "Banded", kind="table", more=f'<w:tblStylePr w:type="firstRow">{NAVY}</w:tblStylePr>'
        ),
    ]
)
BANDED = setting("tblStyle", "Banded") + setting("tblLook", "04A0")
THEME = '<a:clrScheme><a:accent2><a:srgbClr val="C0504D"/></a:accent2></a:clrScheme>'


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def seen(*content, properties=""):
    return read(paragraph(*content, properties=properties), styles=STYLES, theme=THEME)


@pytest.mark.parametrize(
    "micro",
    [
        run("m", SYMBOL),
        run("\uf06d", SYMBOL),
        run("µ", SYMBOL),
        run("\uf06d", '<w:rFonts w:ascii="Arial" w:cs="Symbol"/>'),
        run("m", setting("rStyle", "Greek")),
        run("m", setting("rStyle", "Greek") + '<w:rFonts w:cs="Arial"/>'),
        run("m", SYMBOL + "<w:caps/>"),
        symbol("Symbol", "F06D"),
        symbol("Symbol", "006D"),
        symbol("Times New Roman", "00B5"),
        field(r'SYMBOL 109 \f "Symbol" \s 12'),
        r'<w:fldSimple w:instr="symbol 0x6D \f &quot;Symbol&quot;"/>',
    ],
)
def test_a_microgram_is_read_however_its_symbol_is_stored(micro):
    document = seen("25 ", micro, "g")
    assert (lines(document), unread(document)) == (["25 µg"], "")


def test_a_themes_font_overrules_an_inherited_symbol_font():
    fonts = '<w:rFonts w:asciiTheme="minorHAnsi" w:hAnsiTheme="minorHAnsi"/>'
    assert lines(seen(run("25 mg", setting("rStyle", "Greek") + fonts))) == ["25 mg"]


def test_arrows_from_wingdings_are_plain_arrows():
    assert lines(seen(symbol("Wingdings", "F0E1"), " TSH")) == ["↑ TSH"]


def test_a_symbol_in_an_unknown_font_is_marked_as_unread():
    fonts = f'<w:font w:name="Old Greek">{setting("charset", "02")}</w:font>'
    typed = paragraph(run("m", '<w:rFonts w:ascii="Old Greek"/>'))
    assert "special font" in unread(read(typed, fontTable=fonts))
    assert "special font" in unread(seen(symbol("MT Extra", "F06C")))


@pytest.mark.parametrize(
    "properties",
    [
        RAISED,
        setting("rStyle", "Power"),
        setting("rStyle", "Exponent"),
        setting("position", "6"),
        setting("position", "3pt"),
        setting("position", "2") + setting("sz", "14"),
    ],
)
def test_an_exponent_is_read_however_it_is_raised(properties):
    assert lines(seen("10", run("-", properties), run("12", properties), "/L")) == ["10⁻¹²/L"]


def test_a_line_that_is_shifted_as_a_whole_has_no_exponent():
    shifted = setting("position", "8")
    assert lines(seen(run("10", shifted), run("5", shifted))) == ["105"]
    assert lines(seen(run("10", shifted), run("5", setting("position", "16")))) == ["10⁵"]


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        ([run("&gt;", UNDERLINED), " 126"], "≥ 126"),
        (["BMI", run(" ", UNDERLINED), run("&lt; ", UNDERLINED + "<w:b/>"), "18"], "BMI ≤ 18"),
        (["7.4 ", run("+", UNDERLINED), " 0.05"], "7.4 ± 0.05"),
        ([run("&gt;", UNDERLINED), run(" 126", UNDERLINED + "<w:b/>")], "> 126"),
        ([run("Na", UNDERLINED), run("+", UNDERLINED + RAISED)], "Na⁺"),
        ([run("&gt;", setting("u", "none")), " 126"], "> 126"),
    ],
)
def test_an_underline_changes_a_sign_only_if_it_is_under_nothing_else(content, shown):
    assert lines(seen(*content)) == [shown]


def test_an_underlined_sign_is_no_emphasis():
    assert inlines(seen(run("&gt;", UNDERLINED), "5"), Text) == [Text("≥5")]


def test_a_typed_fraction_stands_apart_from_its_whole_number():
    assert lines(seen("1", run("1", RAISED), "/", run("2", LOWERED))) == ["1 ¹/₂"]
    assert lines(seen("10", run("9", RAISED), "/L")) == ["10⁹/L"]


@pytest.mark.parametrize(
    "unseen",
    [
        run("1", "<w:strike/>"),
        run("1", "<w:dstrike/>"),
        run("1", "<w:vanish/>"),
        run("1", setting("rStyle", "Gone")),
        run("1", WHITE),
        run("1", '<w:color w:val="000000" w:themeColor="background1"/>'),
        run("1", setting("color", "FFFF00") + setting("highlight", "yellow")),
        run("1", setting("highlight", "black")),
        "<w:del><w:r><w:delText>1</w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('1')}</w:moveFrom>",
        f"<w:ins><w:del>{run('1')}</w:del></w:ins>",
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('1')}</w:sdtContent></w:sdt>",
        field("SEQ dose", run("1", "<w:strike/>")),
    ],
)
def test_what_does_not_show_is_left_out(unseen):
    document = seen(unseen, "0.5 mg")
    assert ([line.strip() for line in lines(document)], unread(document)) == (["0.5 mg"], "")


@pytest.mark.parametrize(
    "shown",
    [
        paragraph(run("Sodium", setting("strike", "0") + setting("rStyle", "Gone"))),
        paragraph(run("Sodium", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>")),
        paragraph(run("Sodium", WHITE + NAVY)),
        paragraph(run("Sodium", WHITE), properties=NAVY),
        table(row(cell(paragraph(run("Sodium", WHITE)), NAVY))),
        table(row(cell(paragraph(run("Sodium", WHITE)))), properties=BANDED),
        paragraph(f"<w:ins>{run('So')}</w:ins><w:hyperlink>{run('dium')}</w:hyperlink>"),
        f"<w:sdt><w:sdtContent>{paragraph('Sodium')}</w:sdtContent></w:sdt>",
        paragraph(field("REF ion", run("Sodium"))),
        paragraph(
            field(
                f"<w:r><w:instrText>IF </w:instrText></w:r>{field('REF a', run('1'))}",
                run("Sodium"),
            )
        ),
        paragraph("So", properties="<w:rPr><w:del/></w:rPr>") + paragraph("dium"),
        paragraph("S", properties='<w:framePr w:dropCap="drop"/>') + paragraph("odium"),
        paragraph("It is B.", properties=setting("pStyle", "Note")) + paragraph("Sodium"),
        paragraph("Ions 3", properties=setting("pStyle", "toc 1")) + paragraph("Sodium"),
    ],
)
def test_what_shows_is_read_once(shown):
    document = read(shown, styles=STYLES)
    assert (lines(document), unread(document)) == (["Sodium"], "")


def test_white_text_that_may_lie_over_a_picture_is_kept_and_marked():
    backdrop = '<w:r><w:drawing><wp:anchor behindDoc="1"/></w:drawing></w:r>'
    document = seen(backdrop, run("Left", WHITE))
    assert lines(document) == ["Left"]
    assert "White text" in unread(document)


def test_white_text_below_the_head_of_a_shaded_table_is_kept_and_marked():
    rows = [row(cell("Test")), row(cell(paragraph(run("B", WHITE))))]
    assert "White text" in unread(read(table(*rows, properties=BANDED), styles=STYLES))


def test_capitals_are_shown_but_a_microgram_stays_one():
    assert lines(seen(run("give 25 µg", "<w:caps/>"))) == ["GIVE 25 µG"]


@pytest.mark.parametrize(
    ("of_run", "of_paragraph", "looks"),
    [
        ("<w:b/><w:i/>" + UNDERLINED, "", Style(bold=True, italic=True, underline=True)),
        (setting("rStyle", "Strong"), "", Style(bold=True)),
        ("", setting("pStyle", "Key"), Style(bold=True)),
        (setting("rStyle", "Strong"), setting("pStyle", "Key"), Style()),
        (setting("b", "0"), setting("pStyle", "Key"), Style()),
        ("<w:bCs/>", "<w:rPr><w:b/></w:rPr>", Style()),
        ("<w:bCs/><w:rtl/>", "", Style(bold=True)),
        (setting("highlight", "yellow"), "", Style(highlight="FFFF00")),
        ('<w:shd w:val="clear" w:fill="ffff00"/>', "", Style(highlight="FFFF00")),
        ("", '<w:shd w:val="pct20" w:color="auto" w:fill="auto"/>', Style(highlight="CCCCCC")),
        (setting("color", "FF0000"), "", Style(colour="FF0000")),
        ('<w:color w:val="000000" w:themeColor="accent2"/>', "", Style(colour="C0504D")),
        ('<w:color w:themeColor="background1" w:themeShade="80"/>', "", Style(colour="808080")),
        (setting("color", "222222") + '<w:shd w:val="clear" w:fill="FFFFFF"/>', "", Style()),
        (setting("color", "auto") + setting("highlight", "none"), "", Style()),
    ],
)
def test_text_has_the_looks_that_it_shows(of_run, of_paragraph, looks):
    document = seen(run("Phrenic", of_run), properties=of_paragraph)
    assert inlines(document, Text) == [Text("Phrenic", looks)]


def test_fields_that_store_no_result_are_worked_out():
    box = "<w:ffData><w:checkBox><w:default w:val='0'/><w:checked/></w:checkBox></w:ffData>"
    choices = setting("result", "1") + setting("listEntry", "mg") + setting("listEntry", "g")
    body = paragraph(field("AUTONUM"), field("FORMCHECKBOX", data=box)) + paragraph(
        field("AUTONUM"),
        field("FORMDROPDOWN", data=f"<w:ffData><w:ddList>{choices}</w:ddList></w:ffData>"),
    )
    assert lines(read(body)) == ["1.☒", "2.g"]
    assert "number" in unread(seen(field("LISTNUM")))


def test_a_field_that_is_never_closed_hides_no_later_paragraph():
    begun = '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
    assert lines(read(paragraph("First", begun) + paragraph("Second"))) == ["First", "Second"]


def test_a_note_follows_the_paragraph_that_cites_it():
    note = f'<w:footnote w:id="2">{paragraph("In adults.")}</w:footnote>'
    cited = paragraph("Give 10", '<w:r><w:footnoteReference w:id="2"/></w:r>', " mg.")
    document = read(cited + paragraph("Wait."), footnotes=note)
    assert lines(document) == ["Give 10 mg.", "In adults.", "Wait."]


def test_a_typewriters_font_marks_code_unless_the_whole_file_is_in_it():
    code = paragraph(run("x  = 1", '<w:rFonts w:ascii="Courier New"/>'))
    assert [block.is_code for block in read(paragraph("Run:") + code).blocks] == [False, True]
    assert [block.is_code for block in read(code + code).blocks] == [False, False]


def test_a_file_reads_the_same_however_it_is_packed():
    body = paragraph("10", run("9", setting("rStyle", "Power")))
    usual = word_parts(body, styles=STYLES)
    strict = {
        name: text.replace(
            "schemas.openxmlformats.org/wordprocessingml/2006/",
            "purl.oclc.org/ooxml/wordprocessingml/",
        )
        for name, text in usual.items()
    }
    packings = [
        usual,
        strict,
        word_parts(body, main="document2", styles=STYLES),
        {name.upper().replace("/", "\\"): text for name, text in usual.items()},
        {name: text.encode("utf-16") for name, text in usual.items()},
    ]
    assert [lines(read_word(zipped(parts))) for parts in packings] == [["10⁹"]] * len(packings)


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"notes.txt": "Renin"}, "corrupt"),
        ({"word/document.xml": "<w:document"}, "corrupt"),
        ({"word/document.xml": '<!DOCTYPE d [<!ENTITY a "b">]><d>&a;</d>'}, "entities"),
        (word_parts("<w:sdt>" * 300 + "</w:sdt>" * 300), "corrupt"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(parts, cause):
    with pytest.raises(UnreadableDocument, match=cause):
        read_word(zipped(parts))


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "_MOST_XML_BYTES"])
def test_a_file_that_unpacks_too_far_is_refused(monkeypatch, limit):
    monkeypatch.setattr(package, limit, 100_000)
    with pytest.raises(UnreadableDocument, match="unpacks"):
        read(paragraph("a" * 100_000))


def test_text_reads_the_same_wherever_word_breaks_it_into_runs():
    chance = random.Random(3)
    pieces = [("14 x 10", ""), ("12", RAISED), (" not", "<w:strike/>"), (" ab", SYMBOL)]
    for _ in range(20):
        runs = []
        for text, properties in pieces:
            cut = chance.randrange(len(text) + 1)
            runs += [run(text[:cut], properties), "<w:proofErr/>", run(text[cut:], properties)]
        assert lines(seen(*runs)) == ["14 x 10¹² αβ"]
