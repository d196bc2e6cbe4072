import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from journey_files.formulas import (
    UnreadableFormula,
    formula,
    formula_from_mathml,
    math_latex,
    mathml,
)
from journey_files.formulas.from_mathml import text_latex

ELEMENTS = {
    *("math", "semantics", "annotation", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose", "mphantom"),
}
ATTRIBUTES = {
    *("encoding", "stretchy", "fence", "accent", "form", "displaystyle", "movablelimits", "width"),
    *("minsize", "maxsize", "linethickness", "mathvariant", "columnalign", "notation"),
}
READINGS = [
    (r"3\times10^{-6}", "3×10⁻⁶"),
    (r"\sqrt[3]{RR}", "∛(RR)"),
    (r"2\sqrt[5]{x}", "2 ⁵√(x)"),
    (r"\frac{a+b}{c}", "(a+b)/c"),
    (r"\frac{1}{2a}", "1/(2a)"),
    (r"\frac{1}{2}x", "(1/2)x"),
    (r"a/\frac{b}{c}", "a/(b/c)"),
    (r"1\frac12", "1 1/2"),
    (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
    (r"{\frac{a}{b}}^2", "(a/b)²"),
    (r"\frac{(a+b)(c+d)}{(e+f)^2}", "((a+b)(c+d))/(e+f)²"),
    (r"C_0e^{-kt}", "C₀e^(−kt)"),
    (r"e^{st}y", "e^st y"),
    (r"e^{x^2}", "e^(x²)"),
    (r"t_{1/2}=\frac{\ln 2}{k}", "t_(1/2)=(ln 2)/k"),
    (r"pK_a+\log\frac{[HCO_3^-]}{0.03\,P}", "pK_a+log([HCO₃⁻]/(0.03 P))"),
    (r"\dot{V}/\dot{Q}, \bar{x}", "V̇/Q̇,x̄"),
    (r"37^\circ C", "37°C"),
    (r"{}^{14}\mathrm{C}", "¹⁴C"),
    (r"\sum_{i=1}^n x_i", "∑_(i=1)ⁿ x_i"),
    (r"\binom{n}{k}^2", "(n choose k)²"),
    (r"a\not=b", "a≠b"),
    (r"50% \text{ of 5\,\mu g \& {more}}", "50% of 5 μg & more"),
    (r"\begin{aligned}a&=b\\c&=d\end{aligned}", "a=b; c=d"),
    (r"a=1\\b=2", "a=1; b=2"),
]


@pytest.mark.parametrize(("latex", "reading"), READINGS)
def test_the_plain_reading_keeps_the_meaning(latex, reading):
    assert formula(latex).text == reading


@pytest.mark.parametrize(("latex", "reading"), READINGS)
def test_mathml_gives_its_latex_back_or_else_the_same_reading(latex, reading):
    math = etree.fromstring(mathml(latex))
    assert formula_from_mathml(math) == formula(latex)
    etree.strip_elements(math, "{*}annotation")
    assert formula_from_mathml(math).text == reading


@pytest.mark.parametrize(
    ("inside", "reading"),
    [
        ("<mfenced open='[' close=']' separators=';'><mi>a</mi><mi>b</mi></mfenced>", "[a;b]"),
        ("<msup><mfenced><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow></mfenced><mn>2</mn></msup>",
         "(a+1)²"),
        ("<msup><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></msup>", "(a+1)²"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>", "₆¹⁴C"),
        ("<mn>1</mn><mo>&#x2064;</mo><mfrac><mn>1</mn><mn>2</mn></mfrac>", "1 1/2"),
        ("<mi>log</mi><mo>&#x2061;</mo><mi>𝑥</mi><mphantom><mn>0</mn></mphantom>", "log x"),
        ("<mn>1,000</mn><mspace width='1em'/><mi>µg</mi><mtext> at 5%_{}</mtext>",
         "1,000 µg at 5%_{}"),
        ("<munder><mo>lim</mo><mrow><mi>t</mi><mo>→</mo><mn>0</mn></mrow></munder>", "lim_(t→0)"),
        ("<menclose notation='radical'><mi>n</mi></menclose>", "√(n)"),
        ("<maction><mn>1</mn><mn>2</mn></maction>", "1"),
        ("<semantics><mn>1</mn><annotation encoding='TeX'>\\one</annotation></semantics>", "1"),
    ],
)  # fmt: skip
def test_mathml_of_every_usual_kind_is_read(inside, reading):
    assert formula_from_mathml(etree.fromstring(f"<math>{inside}</math>")).text == reading


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\frak x \foo", r"\\foo, which is not understood"),
        (r"\text{a \foo}", r"\\foo, which"),
        (r"\begin{tikzpicture}x\end{tikzpicture}", "tikzpicture"),
        (r"\href{javascript:x}{y}", r"\\href"),
        (r"\def\a{\a\a}\a", r"\\def"),
        (r"\frac{1}{2", "braces"),
        ("1}", "braces"),
        (r"\begin{matrix}a", "not in pairs"),
        (r"\frac{1}", "incomplete"),
        (r"\left(a", "incomplete"),
        ("x^", "incomplete"),
        (" {} ", "empty"),
        ("x\x00", "not text"),
        ("x" * 2001, "at most 2,000"),
        ("{" * 21 + "x" + "}" * 21, "too deeply"),
        (r"\sqrt" * 390 + " x", "too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_latex_that_is_not_understood_is_refused_with_the_cause(latex, cause):
    with pytest.raises(UnreadableFormula, match=cause):
        formula(latex)


PIECES = [
    *"{}[]^_&%$#<>\"' x1", "\\\\", "<script>", "&#x3C;b&#x3E;", "&#xD800;", "&#x1;", "{red}",
    *(r"\text", r"\frac", r"\sqrt", r"\color", r"\hspace", r"\left", r"\right", r"\not", r"\big"),
    *(r"\begin{array}", r"\end{array}", r"\colorbox", r"\operatorname", r"\mathbf", r"\over "),
]  # fmt: skip


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
def test_no_latex_becomes_other_markup_or_another_error(latex):
    try:
        formula(latex)
    except UnreadableFormula:
        return
    for element in etree.fromstring(mathml(latex)).iter():
        assert etree.QName(element).localname in ELEMENTS
        assert set(element.attrib) <= ATTRIBUTES


@pytest.mark.parametrize("escaped", [math_latex, text_latex])
def test_escaped_characters_stand_for_themselves(escaped):
    text = r"<b>&#x3C; \frac{1}%$_^"
    assert formula(escaped(text)).text == text
