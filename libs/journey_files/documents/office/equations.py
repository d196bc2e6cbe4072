"""An Office equation as LaTeX."""

import re
import unicodedata

from journey_files.documents.model import Inline, Unread
from journey_files.documents.office.markup import (
    VALUE,
    A,
    Element,
    M,
    W,
    attribute,
    is_switched_on,
    is_true,
    name_of,
)
from journey_files.formulas import UnreadableFormula, formula, math_latex
from journey_files.text.characters import UNKNOWN, tidy
from journey_files.text.symbols import as_drawn, inserted_symbol

_FUNCTIONS = re.compile(
    r"(?:arc)?(?:sin|cos|tan)|(?:sin|cos|tan)h|cot|sec|csc|log|ln|lg|exp|lim|max|min"
)
_OPERATORS = {"∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∬": r"\iint", "∮": r"\oint"}
_ACCENTS = {
    "\u0300": r"\grave",
    "\u0301": r"\acute",
    "\u0302": r"\hat",
    "\u0303": r"\tilde",
    "\u0304": r"\bar",
    "\u0305": r"\bar",
    "\u0306": r"\breve",
    "\u0307": r"\dot",
    "\u0308": r"\ddot",
    "\u030c": r"\check",
    "\u20d7": r"\vec",
}
_BRACES = {"⏞": r"\overbrace", "⏟": r"\underbrace"}
_FENCES = {"": ".", "{": r"\{", "}": r"\}", "‖": r"\|", "⟨": r"\langle ", "⟩": r"\rangle "}
_UNSEEN = ("vanish", "strike", "dstrike")
_SHIFTS: dict[str | None, str] = {"superscript": "^", "subscript": "_"}
_STRIKES = ("strikeH", "strikeV", "strikeBLTR", "strikeTLBR")


def read_equation(equation: Element) -> list[Inline]:
    return as_formula(_latex(equation))


def as_formula(latex: str) -> list[Inline]:
    if not re.search(r"[^\\ {}]", latex):
        return []
    try:
        read = formula(re.sub(r"^(?:\\? )+|(?<![ \\])(?:\\? )+$", "", latex))
    except UnreadableFormula as fault:
        return [Unread(f"An equation could not be read. {fault}")]
    if UNKNOWN in latex:
        return [read, Unread("A symbol in an equation could not be read.")]
    return [read]


def escaped(text: str) -> str:
    """Characters that stand for themselves in a formula, spaces too."""
    return r"\ ".join(math_latex(tidy(word)) for word in re.split(r"\s+", text))


def fenced(opening: str, inside: str, closing: str) -> str:
    return rf"\left{_FENCES.get(opening, opening)}{inside}\right{_FENCES.get(closing, closing)}"


def matrix(rows: list[list[str]]) -> str:
    return r"\begin{matrix}" + r" \\ ".join(map(" & ".join, rows)) + r"\end{matrix}"


def scripts(below: str, above: str) -> str:
    return (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")


def _latex(node: Element | None) -> str:
    if node is None or name_of(node) in ("del", "moveFrom") or name_of(node).endswith("Pr"):
        return ""

    def part(name: str) -> str:
        return _latex(node.find(M + name))

    def parts(name: str) -> list[str]:
        return [_latex(child) for child in node.findall(M + name)]

    def setting(name: str, default: str) -> str:
        found = node.find(f"{node.tag}Pr/{M}{name}")
        implied = "" if "chr" in name.lower() else "1"
        return default if found is None else found.get(M + "val", implied)

    def limit(name: str) -> str:
        return "" if is_true(setting(f"{name}Hide", "0")) else part(name)

    if node.find(f"{node.tag}Pr/{M}ctrlPr/{W}del") is not None:
        # The structure was deleted, but what stood in it may have been kept.
        return "".join(map(_latex, node))
    match name_of(node):
        case "r":
            return _run(node)
        case "f":
            numerator = part("num")
            denominator = part("den")
            command = r"\binom" if setting("type", "bar") == "noBar" else r"\frac"
            return f"{command}{{{numerator}}}{{{denominator}}}" if numerator or denominator else ""
        case "sSup" | "sSub" | "sSubSup":
            return _base(part("e")) + scripts(part("sub"), part("sup"))
        case "sPre":
            return "{}" + scripts(part("sub"), part("sup")) + part("e")
        case "limLow":
            return rf"\underset{{{part('lim')}}}{{{part('e')}}}"
        case "limUpp":
            return rf"\overset{{{part('lim')}}}{{{part('e')}}}"
        case "rad":
            degree = limit("deg")
            return rf"\sqrt[{degree}]{{{part('e')}}}" if degree else rf"\sqrt{{{part('e')}}}"
        case "d":
            inside = escaped(setting("sepChr", "|")).join(parts("e"))
            fences = setting("begChr", "("), setting("endChr", ")")
            is_choice = node.find(f"{M}e/{M}f/{M}fPr/{M}type[@{M}val='noBar']") is not None
            if is_choice and fences == ("(", ")") and len(node.findall(f"{M}e/*")) == 1:
                return inside
            return fenced(fences[0], inside, fences[1])
        case "nary":
            sign = setting("chr", "∫")
            operator = _OPERATORS.get(sign, escaped(sign))
            return f"{operator}{scripts(limit('sub'), limit('sup'))} {part('e')}"
        case "acc":
            sign = setting("chr", "\u0302")
            command = _ACCENTS.get(sign) or rf"\overset{{{escaped(sign)}}}"
            return f"{command}{{{part('e')}}}"
        case "bar":
            command = r"\overline" if setting("pos", "bot") == "top" else r"\underline"
            return f"{command}{{{part('e')}}}"
        case "groupChr":
            return _grouped(setting("chr", "⏟"), setting("pos", "bot") == "top", part("e"))
        case "borderBox":
            is_struck = any(is_true(setting(name, "0")) for name in _STRIKES)
            return (r"\cancel" if is_struck else r"\boxed") + f"{{{part('e')}}}"
        case "eqArr":
            return matrix([[line.replace(r"\&", "")] for line in parts("e")])
        case "m":
            rows = node.findall(M + "mr")
            return matrix([list(map(_latex, row.findall(M + "e"))) for row in rows])
        case "phant" if not is_true(setting("show", "1")):
            return ""
    return "".join(map(_latex, node))


def _base(latex: str) -> str:
    is_one_term = re.fullmatch(r"[\w.]+|\\[a-z]+ ", latex) and "_" not in latex
    return latex if is_one_term else f"{{{latex}}}"


def _grouped(sign: str, is_above: bool, inside: str) -> str:
    if sign in _BRACES:
        return f"{_BRACES[sign]}{{{inside}}}"
    if "ARROW" in unicodedata.name(sign[:1] or " ", "") or sign in "⇌⇋":
        # A reaction's arrow stands on the line, with its enzyme over or under it.
        return (r"\underset" if is_above else r"\overset") + f"{{{inside}}}{{{sign}}}"
    return (r"\overset" if is_above else r"\underset") + f"{{{escaped(sign)}}}{{{inside}}}"


def _run(run: Element) -> str:
    if any(is_switched_on(run.find(f".//{W}rPr/{W}{name}")) for name in _UNSEEN):
        return ""
    if run.find(W + "del") is not None or (attribute(run, A + "rPr", "strike") or "no")[:2] != "no":
        return ""
    font = attribute(run, f".//{W}rFonts", W + "ascii")
    text = "".join(
        inserted_symbol(piece.get(W + "char", ""), piece.get(W + "font"))
        if piece.tag == W + "sym"
        else as_drawn(piece.text or "", font)
        for piece in run.iter(M + "t", W + "t", W + "sym")
    )
    style = attribute(run, f"{M}rPr/{M}sty", M + "val")
    is_upright = style in ("p", "b") or run.find(f"{M}rPr/{M}nor") is not None
    is_name = next(run.iterancestors(M + "fName"), None) is not None
    if (is_upright or is_name) and _FUNCTIONS.fullmatch(text):
        return f"\\{text} "
    latex = escaped(text)
    if is_upright:
        latex = re.sub(r"(?<![\\A-Za-z])[A-Za-z]+", r"\\mathrm{\g<0>}", latex)
    shift = _SHIFTS.get(attribute(run, f".//{W}vertAlign", VALUE))
    return f"{shift}{{{latex}}}" if shift and latex else latex
