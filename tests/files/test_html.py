import base64
from html import escape
from urllib.parse import quote

import pytest
from lxml import etree

from journey_contracts.rich_text import Formula, spread
from journey_files.documents.html import read_html
from journey_files.documents.model import (
    Picture,
    Style,
    TableBlock,
    Text,
    Unread,
    UnreadableDocument,
    paragraphs,
)

WIRIS = (
    "«math xmlns=¨http://www.w3.org/1998/Math/MathML¨»«mn»3«/mn»«mo»§#215;«/mo»«msup»«mn»10«/mn»"
)
WIRIS += "«mrow»«mo»-«/mo»«mn»6«/mn»«/mrow»«/msup»«/math»"
LATEX = r"3\times10^{-6}"
MATHML = "<math><mn>3</mn><mo>×</mo><msup><mn>10</mn><mn>-6</mn></msup></math>"


def lines(source):
    shown = []
    for block in read_html(source).blocks:
        if isinstance(block, TableBlock):
            shown += map(" | ".join, spread(map(spanning, row) for row in block.rows))
        else:
            label = f"{block.label.text} " if block.label else ""
            shown.append("  " * block.level + label + block.text)
    return shown


def spanning(cell):
    return " ".join(part.text for part in paragraphs(cell.blocks)), cell.columns, cell.rows


def content(source, fetch=None):
    blocks = read_html(source, fetch).blocks
    return [inline for paragraph in paragraphs(blocks) for inline in paragraph.content]


def reasons(source):
    return [inline.reason for inline in content(source) if isinstance(inline, Unread)]


@pytest.mark.parametrize(
    "source",
    [
        '50 <font face="Symbol">m</font>g',
        '50 <FONT FACE="symbol, serif"><b>m</b></FONT>g',
        "50 <span style='FONT-FAMILY : \"Symbol\" !important'>m</span>g",
        '50 <span style="font: italic 12pt/14pt Symbol">m</span>g',
        '50 <span style="font-family:Symbol">\uf06d</span>g',
        '50 <span style="font-family:Symbol">m<span style="font-family:Arial">g</span></span>',
        "50 <span style='mso-bidi-font-family:Symbol'>µg</span>",
        '<style><!-- span.Greek {font-family:Symbol} --></style>50 <span class="Greek">m</span>g',
    ],
)
def test_the_symbol_font_is_read_as_it_draws(source):
    assert lines(source) == ["50 µg"]


@pytest.mark.parametrize(
    "source",
    [
        "10<sup>5</sup> CO<sub>2</sub>",
        "10<sup><sup>5</sup></sup> CO<span style='vertical-align:sub'><sub>2</sub></span>",
        '10<span style="vertical-align: super">5</span> CO<i style="vertical-align:SUB">2</i>',
        '10<b style="vertical-align:33%">5</b> CO<b style="vertical-align:-0.25em">2</b>',
        '10<b style="position:relative;top:-4pt">5</b> CO<b style="position:relative;top:3pt">2',
        "<style>p .a{vertical-align:super} #b{vertical-align:sub} .a{vertical-align:baseline}"
        "</style><p>10<span class=a>5</span> CO<span id=b>2</span>",
        "<style>sub,sup{vertical-align:baseline}</style>10<sup>5</sup> CO<sub>2</sub>",
        '<div style="vertical-align:super">10<sup>5</sup> CO<sub>2</sub></div>',
    ],
)
def test_raised_and_lowered_text_stays_so(source):
    assert lines(source) == ["10⁵ CO₂"]


def test_a_script_within_a_script_is_kept():
    assert lines("10<sup>2<sup>3</sup></sup> P<sub>CO<sub>2</sub></sub>") == ["10^2³ P_CO₂"]


@pytest.mark.parametrize(
    "unseen",
    [
        *(f"<{tag}>1</{tag}>" for tag in ("s", "strike", "del", "script", "template")),
        *(
            f'<span style="{style}">1</span>'
            for style in (
                *("text-decoration: underline line-through red", "display : NONE", "opacity:0"),
                *("text-decoration-line:line-through", "visibility:hidden", "font-size:0px"),
                *("mso-hide:all", "color:transparent", "color:#FFF;background:white"),
                "position:absolute;left:-10000px",
            )
        ),
        "<span hidden>1</span>",
        '<span class="sr-only">1</span>',
        '<s><span style="text-decoration:none">1</span><img src=a.png><math><mn>1</mn></math></s>',
        '<span class="old">1</span>',
        '<span class="note" style="display:inline">1</span>',
        "<!-- 1 -->",
    ],
)
def test_struck_and_hidden_text_is_left_out(unseen):
    sheet = ".old{text-decoration:line-through} @media screen{.note{display:none!important}}"
    assert content(f"<style>{sheet}</style><p>Give {unseen}0.5 mg") == [Text("Give 0.5 mg")]


@pytest.mark.parametrize(
    "source",
    [
        "<style>@media print{p{display:none}} p:hover{display:none} p:odd{top:0}</style><p>Seen",
        "<style media=print>p{display:none}</style><p>Seen",
        "<style>p{display:none} .open{display:block}</style><p class=open>Seen<p>Unseen",
        '<p style="visibility:hidden">Unseen<b style="visibility:visible">Seen</b>',
        '<p style="font-size:0"><b style="font-size:12px">Seen</b>',
        '<s style="text-decoration:none">Seen</s>',
        "<style>li{opacity:0;visibility:hidden}</style><script></script><ul type=none><li>Seen",
        '<div style="color:white;background:white"><p style="color:var(--ink)">Seen',
        '<p style="color:#fff;background:rgba(255,255,255,.1)">Seen',
        '<p style="color:transparent;background:linear-gradient(red,blue)">Seen',
        '<span aria-hidden="true">Seen</span>',
        "<style>section{display:none}</style><script></script><section>Seen</section>",
    ],
)
def test_text_that_only_seems_hidden_is_read(source):
    assert lines(source) == ["Seen"]


def test_text_that_a_script_may_unfold_is_left_out_and_named():
    source = "<style>.more{display:none}</style><p>Why?<p class=more>As renin rises in the blood."
    assert lines(f"{source}<script></script>") == ["Why?"]
    assert "a click may show" in read_html(f"{source}<script></script>").remarks[0]
    assert read_html(source).remarks == []


def test_tags_out_of_their_place_are_read_as_a_browser_reads_them():
    source = "<meta charset=utf-8><section>A</br>B</section><s><p>Old</p></s></body></html>C"
    assert lines(source) == ["A\nB", "C"]


@pytest.mark.parametrize(
    "source",
    [
        "<p>A<s>1</p><p>2</s>B</p>",
        "<div>A<STRIKE class=old>1</div><p>2</p><div><b>3</b></STRIKE>B</div>",
        "<ul><li>A<s>1<li>2</ul><p>3</s>B",
    ],
)
def test_a_strike_runs_on_across_paragraphs_to_its_end(source):
    assert [paragraph.text for paragraph in read_html(source).blocks] == ["A", "B"]


def test_white_text_on_no_known_ground_is_kept_and_named():
    assert "white" in reasons('Which? <font color="white">Furosemide</font>')[0]
    assert reasons('<p style="background:navy">Which? <font color="white">Furosemide</font>') == []


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("<u>&gt;</u> 126, <u>&lt; </u>100, 5 <u>+</u> 2", "≥ 126, ≤ 100, 5 ± 2"),
        ('<span style="text-decoration:underline">&gt;</span>126', "≥126"),
        ("<u>glucose <b>&gt;</b> 126</u>", "glucose > 126"),
        ('<a href="next" style="text-decoration:underline">&gt;</a>', ">"),
    ],
)
def test_an_underlined_sign_means_what_typists_mean(source, shown):
    assert lines(source) == [shown]


def test_emphasis_colour_and_highlight_are_kept():
    source = (
        '<b>a<span style="font-weight:400">b</span></b><em>c</em><mark>d</mark>'
        '<font color="red">e</font><span style="color:rgb(0,0,0);background:transparent">f</span>'
    )
    assert content(source) == [
        Text("a", Style(bold=True)),
        Text("b"),
        Text("c", Style(italic=True)),
        Text("d", Style(highlight="#ffff00")),
        Text("e", Style(colour="#ff0000")),
        Text("f"),
    ]


@pytest.mark.parametrize(
    ("attributes", "second", "labels"),
    [
        ('style="list-style-type: upper-roman"', "", "I. II. III."),
        ('style="list-style: lower-alpha inside" type="I"', "", "a. b. c."),
        ('class="greek"', "", "α. β. γ."),
        ('type="A" start="3"', "", "C. D. E."),
        ('start="0"', 'value="7"', "0. 7. 8."),
        ("reversed", "", "3. 2. 1."),
        ('reversed start="10" type="i"', 'type="1"', "x. 9. viii."),
        ("", 'style="display:none"', "1. 2."),
        ("", 'style="text-decoration:line-through"', "1. 3."),
        ('style="list-style-type:square"', "", "• • •"),
        ('class="docs" start="2"', "", "(b) (c) (d)"),
    ],
)
def test_a_list_has_the_labels_that_a_browser_draws(attributes, second, labels):
    sheet = (
        ".greek{list-style-type:lower-greek} ol.docs{list-style-type:none}"
        '.docs>li:before{content:"(" counter(item,lower-latin) ") "}'
    )
    source = f"<style>{sheet}</style><ol {attributes}><li>x<li {second}>x<li>x</ol>"
    assert [line.removesuffix(" x") for line in lines(source)] == labels.split()


@pytest.mark.parametrize("inner", ["<ul><li>B</ul></li>", "</li><ul><li>B</li></ul>"])
def test_a_list_within_a_list_is_a_level_deeper(inner):
    source = f"<ol><li><p>A</p>{inner}<li>C</ol>D"
    assert lines(source) == ["1. A", "  • B", "2. C", "D"]


def test_merged_cells_captions_and_row_groups_stand_as_they_are_shown():
    source = """<table><tfoot><tr><td colspan=2>Gap<td>12</tfoot><caption>Results</caption>
        <thead><tr><td rowspan=9>Sample<td>Test<td>Value</thead>
        <tr><td rowspan=0>Serum<td>Na<td hidden>x<td>140
        <tr style="display:none"><td>Cl<td>99
        <tr><th>K<td><s>5</s>6.8</table>"""
    assert lines(source) == [
        *("Results", "Sample | Test | Value", "Serum | Na | 140", "Serum | K | 6.8", "Gap |  | 12")
    ]
    rows = read_html(source).blocks[1].rows
    assert [row[0].is_header for row in rows] == [True, False, True, False]


@pytest.mark.parametrize(
    "source",
    [
        "<table><tr><td>A<tr><td>B</table>",
        '<table role="presentation"><tr><td>A<td>B</table>',
        "<table><tr><td><h1>A</h1><td><table><tr><td>B</table></table>",
    ],
)
def test_a_table_that_only_lays_out_gives_paragraphs(source):
    assert lines(source) == ["A", "B"]
    assert not any(isinstance(block, TableBlock) for block in read_html(source).blocks)


def test_cells_that_all_hang_down_do_not_make_a_table_ever_wider():
    assert len(lines("<table>" + "<tr><td rowspan=0>a<td>b" * 300)[-1].split("|")) == 65


def test_rows_copied_without_their_table_are_a_table():
    assert lines("<tr><td>Na<td>140</tr><tr><td>K<td>4</tr>") == ["Na | 140", "K | 4"]


@pytest.mark.parametrize(
    "written",
    [
        MATHML,
        MATHML.replace("<m", "<m:m").replace("</m", "</m:m"),
        rf"\({LATEX}\)",
        rf"\[ {LATEX} \]",
        f"$${LATEX}$$",
        r"\(3\times<b>10</b>^{-6}<br>\)",
        f'<img class="equation_image" src="https://lms.example/e" data-equation-content="{LATEX}">'
        f'<span class="hidden-readable">{MATHML}</span>',
        f'<img src="/e.png" alt="LaTeX: {LATEX}">',
        f'<img src="https://lms.example/equation_images/{quote(quote(LATEX))}?scale=1">',
        f'<img class="texrender" src="https://lms.example/filter/tex/pix.php/a.gif" alt="{LATEX}">',
        f'<img src="https://latex.codecogs.com/gif.latex?\\dpi{{90}}&space;{quote(LATEX)}">',
        f'<img class="Wirisformula" alt="3 cross times 10" data-mathml="{WIRIS}">',
        f'<img src="showimage.php?mml={quote(MATHML)}">',
        WIRIS,
        f'<span class="katex"><span>{MATHML}</span><span aria-hidden="true">3×10−6</span></span>',
        f"<mjx-container><svg></svg><mjx-assistive-mml>{MATHML}</mjx-assistive-mml></mjx-container>",
        f'<span class="MathJax" data-mathml="{escape(MATHML)}">3×10−6</span>',
        f'<span class="MathJax_Preview">x</span><span class="MathJax">3×10−6{MATHML}</span>'
        f'<script type="math/tex">{LATEX}</script>',
    ],
)
def test_a_formula_is_read_however_a_platform_wrote_it(written):
    assert content(f"<p>At {written} mol/L") == [
        Text("At "),
        Formula(latex=LATEX, text="3×10⁻⁶"),
        Text(" mol/L"),
    ]


@pytest.mark.parametrize(
    "text",
    ["From $5 to $10", "Cost: $$ or $$$", "$$ for the generic and $$ for the brand", r"a\(b"],
)
def test_money_is_no_formula(text):
    assert content(text) == [Text(text)]


def test_code_keeps_its_spaces_and_has_no_formulas():
    code = "if  low:\n\n\t\\(x\\)  # $$a$$"
    [block] = read_html(f"<pre><code>{code}</code></pre>").blocks
    assert (block.is_code, block.text) == (True, code)


def test_a_formula_that_is_not_understood_stays_as_written_and_is_named():
    source = r"Is \(\ce{H2O}\) water?"
    assert lines(source) == [r"Is \ce{H2O} water?"]
    assert r"\ce, which is not understood" in reasons(source)[0]
    assert reasons("<math><apply><plus/><ci>a</ci></apply></math>")


def test_pictures_stand_in_their_place_with_the_bytes_that_came_with_them():
    encoded = base64.b64encode(b"inline").decode()
    source = (
        'A<img src="files/my%20ecg.png?v=1" alt="An ECG">B<img src="https://lms.example/x.png">'
        f'<img src="data:image/png;base64,{encoded[:4]}\n{encoded[4:]}">'
    )
    assert content(source, fetch={"files/my ecg.png": b"ecg"}.get) == [
        Text("A"),
        Picture("files/my ecg.png", b"ecg", "An ECG"),
        Text("B"),
        Picture("https://lms.example/x.png", None),
        Picture("embedded image", b"inline"),
    ]


@pytest.mark.parametrize(
    ("thing", "named"),
    [
        ("<svg><text>label</text></svg>", "drawing"),
        ('<video src="a.mp4">No player</video>', "video"),
        ('<img src="file:///C:/Temp/clip_image002.png">', "did not come"),
        ('<a href="@@PLUGINFILE@@/chart.pdf"></a>', "linked file"),
    ],
)
def test_what_is_not_read_is_named_in_its_place(thing, named):
    assert lines(f"See {thing} this") == ["See this"]
    assert named in reasons(f"See {thing} this")[0]


def test_an_xml_element_is_read_without_its_tail():
    item = etree.fromstring(
        '<item xmlns="urn:qti"><body>Over <math xmlns="http://www.w3.org/1998/Math/MathML">'
        "<mroot><mi>RR</mi><mn>3</mn></mroot></math><!-- c -->?"
        '<object type="image/png" data="a.png">Curve</object></body>tail</item>'
    )
    before = etree.tostring(item)
    assert content(item[0]) == [
        Text("Over "),
        Formula(latex=r"\sqrt[3]{\mathrm{RR}}", text="∛(RR)"),
        Text("?"),
        Picture("a.png", None, "Curve"),
    ]
    assert etree.tostring(item) == before


def test_a_paste_from_word_has_its_labels_and_none_of_its_comments():
    item = (
        "<p class=MsoListParagraph style='mso-list:l0 level{} lfo1'><![if !supportLists]>"
        "<span style='font-family:{}'><span style='mso-list:Ignore'>{}<span style='font:7.0pt "
        '"Times New Roman"\'>&nbsp;&nbsp; </span></span></span><![endif]>{}<o:p></o:p></p>'
    )
    source = (
        "<html><head><style><!-- @list l0:level1 {mso-level-text:'%1';} --></style></head><body>"
        "<!--StartFragment-->"
        + item.format(1, "Calibri", "IV.", "Give<span style='mso-tab-count:1'>&nbsp; </span>it")
        + item.format(2, "Symbol", "·", "slowly<a class=msocomanchor>[AB1]</a>")
        + item.format(3, '"Courier New"', "o", "twice")
        + "<p><o:p>&nbsp;</o:p></p><div style='mso-element:comment-list'><p>Too easy</p></div>"
    )
    assert lines(source) == ["IV. Give\tit", "  • slowly", "    • twice"]


@pytest.mark.parametrize(("opening", "closing"), [("<![", "]>"), ("<!--[", "]-->")])
def test_an_equation_pasted_from_word_is_read_in_place_of_its_picture(opening, closing):
    source = (
        "<p>Give 1<!--[if gte msEquation 12]><m:oMath><m:f><m:fPr><span style='font-style:italic'>"
        "<m:ctrlPr></m:ctrlPr></span></m:fPr><m:num><i><m:r>1</m:r></i></m:num><m:den><m:r>2</m:r>"
        '</m:den></m:f><m:r>&lt;</m:r><m:d><m:dPr><m:begChr\n m:val="["/><m:endChr m:val="]"/>'
        "</m:dPr><m:e><m:sSup><m:e><m:r>H</m:r></m:e><m:sup><m:r>+</m:r></m:sup></m:sSup></m:e>"
        f"</m:d></m:oMath><![endif]-->{opening}if !msEquation{closing}<span><!--[if gte vml 1]>"
        f"<v:shape/><![endif]-->{opening}if !vml{closing}<img src='file:///C:/clip_image002.png'>"
        f"{opening}endif{closing}</span>{opening}endif{closing} now"
    )
    assert lines(source) == ["Give 1 1/2<[H⁺] now"]
    assert reasons(source) == []


@pytest.mark.parametrize(
    ("half", "shown"),
    [
        ("<sup>1</sup>&frasl;<sub>2</sub>", "1 ¹⁄₂"),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "1 1/2"),
        (r"\(\frac12\)", "1 1/2"),
        (r"\( \dfrac {1} {2} \)", "1 1/2"),
    ],
)
def test_a_mixed_number_is_not_run_together(half, shown):
    assert lines(f"Give 1{half} tablets") == [f"Give {shown} tablets"]


def test_a_paste_from_google_docs_is_not_all_bold():
    span = "<span style='color:#000000;font-weight:400;vertical-align:{};white-space:pre-wrap'>"
    source = (
        '<meta charset="utf-8"><b style="font-weight:normal" id="docs-internal-guid-1"><ol>'
        '<li style="list-style-type:upper-alpha;white-space:pre" aria-level="2"><p>'
        f"{span.format('baseline')}10</span>{span.format('baseline')}{span.format('super')}9"
        "</span></span></p></li></ol></b><br>"
    )
    assert lines(source) == ["  A. 10⁹"]
    assert content(source) == [Text("10"), Text("9", Style(script="superscript"))]


def test_a_paste_from_excel_has_its_classes_and_no_hidden_row():
    source = """<style><!--table {mso-displayed-decimal-separator:"\\.";} td {vertical-align:bottom}
        .font5 {vertical-align:super} .xl66 {text-decoration:line-through} --></style>
        <table><col width=64><!--StartFragment--><tr><td>10<font class="font5"><sup>9</sup></font>
        <td class=xl66>old<td x:num="0.8">80%</tr><![if supportMisalignedColumns]>
        <tr style='display:none'><td><td><td></tr><![endif]></table>"""
    assert lines(source) == ["10⁹ |  | 80%"]


@pytest.mark.parametrize("source", ["", " ", "<!-- -->", "<p>&nbsp;<br></p>", "\x00"])
def test_nothing_gives_no_blocks(source):
    assert read_html(source).blocks == []


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("<div>" * 5000 + "Lost", "nested too deeply"),
        ("<style>p " + "div " * 12 + "{display:none}</style>" + "<div>" * 100, "too intricate"),
    ],
    ids=["tags", "selectors"],
)
def test_a_page_past_a_limit_is_refused(source, cause):
    with pytest.raises(UnreadableDocument, match=cause):
        read_html(source)


def test_the_deepest_page_that_is_allowed_is_read():
    assert lines("<div>" * 250 + "Deep") == ["Deep"]
