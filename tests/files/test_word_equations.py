import pytest

from journey_contracts.rich_text import Formula
from tests.files.word_files import field, inlines, lines, paragraph, read, setting, unread


def math(name, settings=None, **parts):
    stated = "".join(f'<m:{key} m:val="{value}"/>' for key, value in (settings or {}).items())
    inside = "".join(f"<m:{key}>{term(value)}</m:{key}>" for key, value in parts.items())
    return f"<m:{name}><m:{name}Pr>{stated}</m:{name}Pr>{inside}</m:{name}>"


def term(text, properties=""):
    is_markup = text.startswith("<")
    return text if is_markup else f'<m:r>{properties}<m:t xml:space="preserve">{text}</m:t></m:r>'


def equation(*terms):
    return f"<m:oMath>{''.join(map(term, terms))}</m:oMath>"


HALF = math("f", num="1", den="2")
UPRIGHT = '<m:rPr><m:sty m:val="p"/></m:rPr>'


@pytest.mark.parametrize(
    ("terms", "latex", "reading"),
    [
        ([HALF], r"\frac{1}{2}", "1/2"),
        (["1", HALF], r"1\frac{1}{2}", "1 1/2"),
        ([HALF, "x"], r"\frac{1}{2}x", "(1/2)x"),
        ([math("f", {"type": "lin"}, num="a+b", den="c")], r"\frac{a+b}{c}", "(a+b)/c"),
        (["3×", math("sSup", e="10", sup="-6")], r"3\times 10^{-6}", "3×10⁻⁶"),
        ([math("sSubSup", e="HCO", sub="3", sup="-")], "HCO_{3}^{-}", "HCO₃⁻"),
        ([math("sPre", sub="", sup="14", e="C")], "{}^{14}C", "¹⁴C"),
        ([math("rad", deg="3", e="RR")], r"\sqrt[3]{RR}", "∛(RR)"),
        ([math("rad", {"degHide": 1}, deg="3", e="RR")], r"\sqrt{RR}", "√(RR)"),
        ([math("d", {"begChr": "[", "endChr": "]"}, e="H")], r"\left[H\right]", "[H]"),
        ([math("d", {"begChr": "{", "endChr": ""}, e="x")], r"\left\{x\right.", "{x"),
        (
            [math("d", e=math("f", {"type": "noBar"}, num="n", den="k"))],
            r"\binom{n}{k}",
            "(n choose k)",
        ),
        ([math("nary", {"chr": "∑"}, sub="i", sup="n", e="x")], r"\sum_{i}^{n} x", "∑_iⁿ x"),
        ([math("func", fName=term("log", UPRIGHT), e="x")], r"\log x", "log x"),
        ([math("acc", {"chr": "\u0307"}, e="V")], r"\dot{V}", "V̇"),
        ([math("bar", {"pos": "top"}, e="x")], r"\overline{x}", "x̄"),
        (["5 ", term("mg", UPRIGHT), "%"], r"5\ \mathrm{mg}\%", "5 mg%"),
        ([term("α", UPRIGHT), "x"], r"\alpha x", "αx"),
        ([term("1", "<w:rPr><w:strike/></w:rPr>"), "0.5"], "0.5", "0.5"),
        ([f"<w:del>{term('1')}</w:del>", f"<w:ins>{term('2')}</w:ins>"], "2", "2"),
        (["5", term("m", '<w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr>'), "g"], "5µg", "5µg"),
    ],
)
def test_an_equation_becomes_a_formula(terms, latex, reading):
    document = read(paragraph(equation(*terms)))
    assert inlines(document, Formula) == [Formula(latex=latex, text=reading)]


@pytest.mark.parametrize(
    "structure",
    [
        math("limLow", e=term("lim", UPRIGHT), lim="t→0"),
        math("limUpp", e="→", lim="ACE"),
        math("groupChr", {"chr": "→", "vertJc": "bot"}, e="ACE"),
        math("groupChr", e="a+b"),
        math("borderBox", {"strikeBLTR": 1}, e="mg"),
        math("borderBox", e="x"),
        math("eqArr", e="x&amp;=1"),
        math("m", mr=f"<m:e>{term('a')}</m:e><m:e>{term('b')}</m:e>"),
        math("d", {"begChr": "⌊", "endChr": "⌋"}, e="x"),
        math("d", {"begChr": "〈", "endChr": "〉"}, e="x"),
        math("d", {"begChr": "‖", "endChr": "‖"}, e="x"),
        math("d", {"begChr": "⟦", "endChr": "⟧"}, e="x"),
        math("nary", {"subHide": 1, "supHide": 1}, sub="", sup="", e="C dt"),
        math("acc", {"chr": "\u20d1"}, e="v"),
        math("sSup", e="", sup="2"),
        math("sSup", e=math("sSup", e="a", sup="b"), sup="c"),
        term(r"a\b^{c}_#$~ "),
    ],
)
def test_every_structure_gives_latex_that_can_be_shown(structure):
    document = read(paragraph(equation(structure)))
    assert (len(inlines(document, Formula)), unread(document)) == (1, "")


@pytest.mark.parametrize("fraction", [equation(HALF), field(r"EQ \f(1,2)")])
def test_a_mixed_number_is_not_run_together(fraction):
    assert lines(read(paragraph("Give 1", fraction, " tablets"))) == ["Give 1 1/2 tablets"]


def test_a_fraction_is_not_run_into_the_text_beside_it():
    assert lines(read(paragraph(equation(HALF), "5 mg"))) == ["1/2 5 mg"]


def test_displayed_equations_have_a_line_each():
    both = f"<m:oMathPara>{equation('x=1')}{equation('2y=3')}</m:oMathPara>"
    assert lines(read(paragraph(both))) == ["x=1\n2y=3"]


def test_an_equation_that_is_too_long_is_marked_as_unread():
    assert "An equation could not be read" in unread(read(paragraph(equation("x+" * 2000))))


@pytest.mark.parametrize(
    ("code", "reading"),
    [
        (r"EQ \f(1,4)", "1/4"),
        (r" eq \F (0,5;2) ", "0,5/2"),
        (r"EQ \f((140 - age),72)", "(140 − age)/72"),
        (r"EQ \f(1\,000,\r(,RR))", "1,000/√(RR)"),
        (r"EQ \r(3,RR)", "∛(RR)"),
        (r"EQ 10\s\up8(5)", "10⁵"),
        (r"EQ CO\s\do4(2)", "CO₂"),
        (r"EQ \b\bc\[(H)", "[H]"),
        (r"EQ \x\to(x)", "x̄"),
        (r"EQ \o(V,\s\up6(.))", "V̇"),
        (r"EQ \o(&gt;,_)", "≥"),
        (r"EQ \i\su(1,n,x)", "∑₁ⁿ x"),
        (r"EQ \a\al\co2(a,b,c,d)", "a, b; c, d"),
        (
            r"<w:r><w:instrText>EQ \f(10</w:instrText></w:r>"
            f"<w:r><w:rPr>{setting('vertAlign', 'superscript')}</w:rPr>"
            "<w:instrText>9</w:instrText></w:r><w:r><w:instrText>,L)</w:instrText></w:r>",
            "10⁹/L",
        ),
    ],
)
def test_an_old_equation_field_becomes_a_formula(code, reading):
    assert [formula.text for formula in inlines(read(paragraph(field(code))), Formula)] == [reading]


@pytest.mark.parametrize(
    "code", [r"EQ \f(1,2", r"EQ \f(1,000,2)", r"EQ \o(A,B)", "EQ " + r"\r(" * 99]
)
def test_an_old_equation_field_that_is_not_understood_is_marked(code):
    assert "(EQ) could not be read" in unread(read(paragraph(field(code))))
