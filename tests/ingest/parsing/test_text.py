import pytest

from tests.ingest.parsing.files import lines_of

NOTES = "# Thyroid\n\nGive 50 µg at 37 °C – Sjögren’s “rule”.\nIt wraps here.\n\n- One\n- Two\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding",
    ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac_roman"],
)
@pytest.mark.parametrize("name", ["notes.md", "notes.txt"])
def test_any_usual_encoding_and_line_ending_reads_the_same(read, name, encoding, ending):
    variant = read(NOTES.replace("\n", ending).encode(encoding), name)
    assert variant.chunks == read(NOTES, name).chunks
    assert "50 µg at 37 °C" in variant.chunks[0].text


def test_a_lone_micro_sign_in_an_old_encoding_is_kept_and_the_guess_is_named(read):
    document = read("Give 50 µg daily.".encode("latin-1"), "dose.txt")
    assert lines_of(document) == ["Give 50 µg daily."]
    assert "cp1252" in document.warnings[0]


def test_cyrillic_in_its_windows_encoding_is_read(read):
    text = "Сердце перекачивает кровь по сосудам. Почки выводят из организма лишнюю воду и соли."
    assert lines_of(read(text.encode("cp1251"), "notes.txt")) == [text]


def test_control_characters_never_reach_a_chunk(read):
    text = "Renin\x00 is an enzyme of the kidney that raises blood pressure.\x1b\u202e"
    assert lines_of(read(text, "a.txt")) == [
        "Renin is an enzyme of the kidney that raises blood pressure."
    ]


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("**Renin** is [an *enzyme*](http://a.example) ![x](x.png)", ["Renin is an enzyme"]),
        ("10<sup>9</sup>/L, CO<sub>2</sub>, 10^9^/L", ["10⁹/L, CO₂, 10⁹/L"]),
        ("V<sub>max</sub> and e<sup>-kt</sup>", ["V_max and e^(-kt)"]),
        ("Give ~~50~~ 5 mg<!-- check -->.", ["Give 5 mg."]),
        ("The dose is 2*3*4 mg.", ["The dose is 2*3*4 mg."]),
        ("If K <normal and Na >145 &amp; rising", ["If K <normal and Na >145 & rising"]),
        ("**Beta blocker****s** act*.*", ["Beta blockers act."]),
        ("3. Third\n4. Fourth\n   - inner", ["3. Third", "4. Fourth", "inner"]),
        ("| A | B | C |\n|---|---|---|\n| 1 | | x<br>y |", ["A | B | C", "1 | | x y"]),
        ("<table><tr><td>A</td><td>1</td></tr><tr><td>B</td></tr></table>", ["A | 1", "B"]),
        ("---\ntitle: x\n---\nIt is so.[^1]\n\n[^1]: Mostly.", ["It is so.", "Mostly."]),
        ("```\n# not a heading\n```", ["# not a heading"]),
    ],
)
def test_markdown_reads_as_it_is_shown(read, source, lines):
    assert lines_of(read(source, "notes.md")) == lines


def test_markdown_has_heading_paths_and_no_pages(read):
    document = read("# Heart\n## **Valves**\nFour.\n### Mitral\nLeft.\n## Muscle\nStrong.", "a.md")
    assert [(chunk.heading, chunk.page, chunk.slide) for chunk in document.chunks] == [
        ("Heart > Valves", None, None),
        ("Heart > Valves > Mitral", None, None),
        ("Heart > Muscle", None, None),
    ]


def test_plain_text_is_unwrapped_but_keeps_its_lists_and_rows(read):
    document = read(
        "Diuretics\n=========\n\n"
        "Loop diuretics act on the thick ascending limb of\n"
        "Henle and are used in resistant hyper-\n"
        "tension.\n"
        "- furosemide\n"
        "- bumetanide\n\n"
        "aspirin\nibuprofen\n\n"
        "Drug\tDose\n",
        "notes.txt",
    )
    assert (document.format, document.chunks[0].heading) == ("text", "Diuretics")
    assert lines_of(document) == [
        "Loop diuretics act on the thick ascending limb of Henle and are used in resistant "
        "hypertension.",
        *("furosemide", "bumetanide", "aspirin", "ibuprofen", "Drug | Dose"),
    ]


def test_no_break_spaces_and_colour_codes_do_not_undo_a_heading(read):
    [chunk] = read("\x1b[32m#\xa0Kidney\x1b[0m\n\nRenin rises.", "a.md").chunks
    assert (chunk.heading, chunk.text) == ("Kidney", "Renin rises.")
