import pytest

from journey_contracts.documents import DocumentKind
from journey_files.documents.model import UnreadableDocument
from tests.ingest.parsing.files import lines_of

NOTES = "# Thyroid\n\nGive 50 µg at 37 °C – Sjögren’s “rule”.\nIt wraps here.\n\n- One\n- Two\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["notes.md", "notes.txt"])
def test_any_usual_encoding_and_line_ending_reads_the_same(read, name, encoding, ending):
    variant = read(NOTES.replace("\n", ending).encode(encoding), name)
    assert variant.chunks == read(NOTES, name).chunks
    assert "50 µg at 37 °C" in variant.chunks[0].text


def test_a_lone_micro_sign_in_an_old_encoding_is_kept_and_the_guess_is_named(read):
    document = read("Give 50 µg daily.".encode("latin-1"), "dose.txt")
    assert lines_of(document) == ["Give 50 µg daily."]
    assert "cp1252" in document.warnings[0]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "mac_roman"])
def test_another_encoding_is_refused_with_the_cure(read, encoding):
    with pytest.raises(UnreadableDocument, match="saved as UTF-8"):
        read(NOTES.encode(encoding), "notes.md")


def test_cyrillic_in_its_windows_encoding_is_refused_and_not_garbled(read):
    text = "Сердце перекачивает кровь по сосудам. Почки выводят из организма лишнюю воду и соли."
    with pytest.raises(UnreadableDocument, match="saved as UTF-8"):
        read(text.encode("cp1251"), "notes.txt")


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


@pytest.mark.parametrize(
    "text",
    [
        "HLA-B*57:01 predicts one reaction, and HLA-B*15:02 another.",
        "A*02:01, DRB1*03 and DQB1*02",
        "CYP2D6*4 or UGT1A1*28, and CYP2C19*2/*3 or *1/*17",
        "APOE*E4 and APOE*ε2",
        "dose*weight*2, 2*x*y and (a+b)*(c+d)*0.85",
        "snake_case and other_snake_case",
        "It costs $5, or $10 with a <script> or <title> tag, and more.",
    ],
)
@pytest.mark.parametrize("around", ["{}", "*See {} here*", "**See {} here**", "- {}"])
def test_markdown_keeps_the_stars_of_alleles_and_products(read, text, around):
    shown = around.replace("*", "").removeprefix("- ").format(text)
    assert lines_of(read(around.format(text), "notes.md")) == [shown]


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("*HLA-B*57:01* and **CYP2D6*4**", ["HLA-B*57:01 and CYP2D6*4"]),
        ("x**2 + y**2 in **Step**1", ["x**2 + y**2 in Step1"]),
        ("2*(a+b) and 3*(c), in *Nursing, 27*(5)", ["2*(a+b) and 3*(c), in Nursing, 27(5)"]),
        ("*cis*platin, *P*50, blocker*s*, a**C**e", ["cisplatin, P50, blockers, aCe"]),
        (r"$$C_0 * e^{-kt} * f_u$$ or \(\frac{a+b}{c}\)", ["C₀*e^(−kt)*f_u or (a+b)/c"]),
        (r"See \[1\] \(page 2\), and `\(x^2\)`", [r"See [1] (page 2), and \(x^2\)"]),
        ('<u>></u> 5 <font face="Symbol">m</font>g<span hidden>!</span>', ["≥ 5 µg"]),
        ("1) One\n1) Two\n\n7) Seven", ["1) One", "2) Two", "7) Seven"]),
    ],
)
def test_markdown_has_the_emphasis_formulas_and_html_that_it_shows(read, source, lines):
    assert lines_of(read(source, "notes.md")) == lines


CODE = "dose  = weight  * 2   # a****b\n\nif low(k):  \n\ttreat(ﬁ)\n[^a]: log(x)"
INDENTED = "\n".join(line and f"    {line}" for line in CODE.split("\n"))


@pytest.mark.parametrize("kind", ["lecture", "textbook"])
@pytest.mark.parametrize(
    ("name", "source", "code"),
    [
        ("a.md", f"Run it.\n\n```r\n{CODE}\n```\nDone.", CODE),
        ("a.md", f"Run it.\n\n{INDENTED}\n\nDone.", CODE),
        ("a.txt", f"Run it.\n\n{INDENTED}\n\nDone.", INDENTED),
        ("a.html", f"<p>Run it.</p><pre>\n<code>{CODE}\n</code></pre>Done.", CODE),
        (
            "a.html",
            "<p>Run it.</p><pre><div>"
            + CODE.replace("\n", "<br></div><div>")
            + "</div></pre>Done.",
            CODE,
        ),
    ],
    ids=["fenced", "indented", "text", "pre", "highlighted"],
)
def test_a_code_block_is_kept_letter_for_letter(read, name, source, code, kind):
    [chunk] = read(source, name, DocumentKind(kind)).chunks
    assert chunk.text == f"Run it.\n{code}\nDone."


def test_a_code_block_over_the_limit_is_cut_between_its_lines(read):
    code = "\n\n".join(f"    x{number}  =  f({number}).  Next" for number in range(400))
    chunks = read(f"```\n{code}\n```", "a.md").chunks
    assert len(chunks) > 1
    assert all(chunk.text in code and chunk.text.startswith("    x") for chunk in chunks)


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
