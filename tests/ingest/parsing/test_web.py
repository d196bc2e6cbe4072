import pytest

from journey_files.documents.model import UnreadableDocument
from tests.ingest.parsing.files import lines_of


def page(body, head=""):
    return f"<!DOCTYPE html><html><head>{head}</head><body>{body}</body></html>"


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("<p>150 x 10<sup>9</sup>/L of\n CO<sub>2</sub></p>", ["150 x 10⁹/L of CO₂"]),
        ('10<span style="vertical-align:super">9</span>/L', ["10⁹/L"]),
        ('50 <font face="Symbol">m</font>g', ["50 µg"]),
        ("<nav>Home</nav><p>Seen<span hidden>not</span>.</p><script>x()</script>", ["Seen."]),
        ("<p>Week <del>six</del><ins>seven</ins></p><!-- draft -->", ["Week seven"]),
        (
            '<ol start="3"><li><p>Renin</p><ol type="a"><li>Where</ol><li>ACE</ol>',
            ["3. Renin", "a. Where", "4. ACE"],
        ),
        (
            "<table><tr><th>Class<th>Drug<tr><td rowspan=2>Loop<td>Furosemide<tr><td>Bumetanide",
            ["Class | Drug", "Loop | Furosemide", "Loop | Bumetanide"],
        ),
        ("<table><tr><td><h1>Frame</h1><p>One.</p><td><p>Two.</p></table>", ["One.", "Two."]),
        ("<pre>if low:\n    treat()</pre>", ["if low:", "    treat()"]),
        (
            "C = <math><mfrac><mrow><mi>U</mi><mo>·</mo><mi>V</mi></mrow><mi>P</mi></mfrac></math>",
            ["C = (U·V)/P"],
        ),
        (r'At <img src="e" data-equation-content="3\times10^{-9}"> M', ["At 3×10⁻⁹ M"]),
        ("<style>main .old{display:none}</style>Menu<main>5<i class=old>0</i></main>Foot", ["5"]),
        (
            "<table><tr><th>Drug<th>Safe<tr><td>A<td>✔<tr><td>B<td>●",
            ["Drug | Safe", "A | ✔", "B | ●"],
        ),
        ("<table><tr><td><pre>1</pre><td><pre>a  = 2</pre></table>", ["1", "a  = 2"]),
        ("<p><b>Not a heading</b></p><p>Text.</p>", ["Not a heading", "Text."]),
    ],
)
def test_a_page_reads_as_a_browser_shows_it(read, body, lines):
    assert lines_of(read(page(body), "notes")) == lines


def test_a_picture_is_named_in_a_warning_and_an_equation_is_not(read):
    assert read(page('At <img alt="LaTeX: x^2">'), "a.html").warnings == ()
    assert read(page('At <img src="a.png">'), "a.html").warnings == ("Pictures are not read.",)


def test_a_page_of_only_code_is_still_a_page(read):
    assert lines_of(read("<pre>a  &lt;- 1</pre>", "a.html")) == ["a  <- 1"]


def test_headings_give_the_place(read):
    document = read("<H1>Kidney</H1><H2>Renin</H2><P>An enzyme.</P>", "NOTES.HTM")
    assert (document.format, document.chunks[0].heading) == ("html", "Kidney > Renin")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_the_bytes_count_and_not_the_declared_encoding(read, encoding):
    source = page("<p>Ménière’s, 25 µg</p>", '<meta charset="iso-8859-2">')
    assert lines_of(read(source.encode(encoding), "a.html")) == ["Ménière’s, 25 µg"]


@pytest.mark.parametrize("body", ["<h1>404 Not Found</h1>", "Welcome <input type=password>"])
def test_the_page_of_a_failed_download_is_refused(read, body):
    with pytest.raises(UnreadableDocument, match="sign-in or error page"):
        read(page(body), "a.html")


def test_a_page_saved_as_doc_is_read_with_a_warning(read):
    document = read(page("<p>Renin is an enzyme of the kidney. </p>" * 10), "a.doc")
    assert document.format == "html"
    assert document.warnings == ("The file is named .doc but holds text, and was read as such.",)


def test_nesting_too_deep_to_read_is_refused_rather_than_cut_short(read):
    with pytest.raises(UnreadableDocument, match="nested too deeply"):
        read(page("<div>" * 5000 + "Lost text."), "a.html")
