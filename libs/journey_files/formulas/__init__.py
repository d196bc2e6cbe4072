"""Formulas are kept as LaTeX, shown as MathML, and read on one line in plain text."""

import re

from lxml import etree

from journey_contracts.rich_text import LONGEST_FORMULA, Formula
from journey_files.formulas.from_mathml import latex_of, math_latex
from journey_files.formulas.latex import UnreadableFormula, parse_latex
from journey_files.formulas.plain_text import plain_reading

__all__ = ["UnreadableFormula", "formula", "formula_from_mathml", "math_latex", "mathml"]

MATHML = "http://www.w3.org/1998/Math/MathML"


def formula(latex: str) -> Formula:
    """With its plain reading. Raises `UnreadableFormula`."""
    latex = _on_one_line(latex)
    text = plain_reading(parse_latex(latex))
    if not text:
        raise UnreadableFormula("The formula is empty.")
    if len(text) > LONGEST_FORMULA:
        raise UnreadableFormula("The formula is too long. Split it in two.")
    return Formula(latex=latex, text=text)


def formula_from_mathml(math: etree._Element) -> Formula:
    """The LaTeX that it was made from is kept, if it says. Raises `UnreadableFormula`."""
    for annotation in math.iter(etree.Element):
        if annotation.get("encoding", "").lower() in ("application/x-tex", "latex", "tex"):
            try:
                return formula(annotation.text or "")
            except UnreadableFormula:
                break
    return formula(latex_of(math))


def mathml(latex: str) -> str:
    """A `math` element that is safe in a page, with the LaTeX as its annotation.

    Raises `UnreadableFormula`.
    """
    latex = _on_one_line(latex)
    math = etree.Element("math", xmlns=MATHML)
    semantics = etree.SubElement(math, "semantics")
    semantics.append(parse_latex(latex))
    annotation = etree.SubElement(semantics, "annotation", encoding="application/x-tex")
    annotation.text = latex
    for element in math.iter():
        # An HTML parser that knows no MathML takes <mspace/> for an opening tag.
        element.text = element.text or ""
    return etree.tostring(math, encoding="unicode")


def _on_one_line(latex: str) -> str:
    """A backslash at the very end has lost its space."""
    return re.sub(r"(?<!\\)\\$", r"\\,", " ".join(latex.split()))
