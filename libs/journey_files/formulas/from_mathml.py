"""Presentation MathML becomes LaTeX."""

import re
import unicodedata
from functools import cache

from lxml import etree

from journey_files.formulas.latex import (
    DEEPEST_NESTING,
    PARTS,
    TOO_DEEP,
    Element,
    UnreadableFormula,
)

# Signs that have no name here stay as they are, which MathJax and KaTeX also read.
_NAMED_SIGNS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi
    rho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi
    Omega times div pm mp cdot leq geq neq approx equiv propto ll gg infty partial nabla sum prod
    int oint in cup cap rightarrow leftarrow uparrow downarrow leftrightarrow Rightarrow
    Leftrightarrow rightleftharpoons ldots cdots circ langle rangle lfloor rfloor lceil rceil
"""
_FUNCTIONS = {
    *("sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan", "sinh", "cosh"),
    *("tanh", "log", "ln", "lg", "exp", "lim", "max", "min", "det"),
}
_ESCAPED = {character: "\\" + character for character in "{}%#$&_"}
_IN_TEXT = str.maketrans(
    _ESCAPED | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)
_IN_MATH = _ESCAPED | {
    **{"\\": r"\backslash ", "^": r"\text{\textasciicircum}", "~": r"\sim ", "∼": r"\sim "},
    **{"−": "-", "⋅": r"\cdot ", "\xa0": r"\ ", " ": r"\ ", "\u2009": r"\,", "'": "′"},
    **dict.fromkeys("\u2061\u2062\u2063\u2064\u200b", ""),
}
_ACCENTS = {
    **dict.fromkeys("¯‾―_\u0304\u0305", r"\overline"),
    **dict.fromkeys("^ˆ\u0302", r"\hat"),
    **dict.fromkeys("˙.\u0307", r"\dot"),
    **dict.fromkeys("¨\u0308", r"\ddot"),
    **dict.fromkeys("~˜\u0303", r"\tilde"),
    **dict.fromkeys("→⇀\u20d7", r"\vec"),
    "⏞": r"\overbrace",
}
_UNDER_ACCENTS = {**dict.fromkeys("¯‾―_\u0332", r"\underline"), "⏟": r"\underbrace"}
_FONTS = {"bold": r"\mathbf", "double-struck": r"\mathbb", "script": r"\mathcal"}
_ENCLOSURES = {
    **{"radical": r"\sqrt", "top": r"\overline", "bottom": r"\underline"},
    **dict.fromkeys(("box", "roundedbox", "circle"), r"\boxed"),
    **dict.fromkeys(("updiagonalstrike", "downdiagonalstrike", "horizontalstrike"), r"\cancel"),
}
_ROWS = {"math", "mrow", "mstyle", "mpadded", "mtd", "merror", "semantics", "maction"}
_UNSEEN = {"annotation", "annotation-xml", "mphantom", "none", "maligngroup", "malignmark"}
_FENCES = {"(": ")", "[": "]", r"\{": r"\}", "|": "|"}
_ONE_BASE = re.compile(r"[\d.]+|\\[a-zA-Z]+ ?|\\?.|\\(?:mathrm|text)\{[^{}]*\}")


def math_latex(text: str) -> str:
    """Characters that stand in a formula, with none of them taken for a command."""
    return text.translate(_signs())


def text_latex(text: str) -> str:
    """Words that stand in a formula, upright and with their spaces."""
    return rf"\text{{{text.translate(_IN_TEXT)}}}"


def latex_of(math: Element) -> str:
    """Its elements may be in a namespace, or have a prefix as an HTML parser leaves it."""
    return re.sub(r"(\\[a-zA-Z]+) (?![a-zA-Z])", r"\1", _latex(math, 0))


@cache
def _signs() -> dict[int, str]:
    from latex2mathml.symbols_parser import SYMBOLS

    commands = ["\\" + name for name in _NAMED_SIGNS.split()]
    named = {int(SYMBOLS[command], 16): command + " " for command in commands}
    return named | str.maketrans(_IN_MATH)


def _name(element: Element) -> str:
    return re.split("[}:]", element.tag)[-1]


def _shown(element: Element) -> str:
    return "".join(map(str, element.itertext())).strip(" \t\r\n")


def _latex(element: Element, depth: int) -> str:
    if depth > 3 * DEEPEST_NESTING:
        raise UnreadableFormula(TOO_DEEP)
    name = _name(element)
    children = list(element.iterchildren(etree.Element))
    if name in _UNSEEN:
        return ""
    if name in ("mi", "mn", "mo", "mtext", "ms"):
        return _token(element)
    if name in ("semantics", "maction"):
        children = children[:1]
    elif name == "mlabeledtr":
        children = children[1:]
    elif name == "mmultiscripts":
        return _multiscripts(children, depth)
    parts = [_latex(child, depth + 1) for child in children]
    if name in PARTS and len(parts) != PARTS[name]:
        raise UnreadableFormula("The formula is incomplete.")
    match name:
        case "mfrac" if re.fullmatch(r"0+(?:\.0*)?[a-z]*", element.get("linethickness", "")):
            return rf"{{{{{parts[0]}}}\atop{{{parts[1]}}}}}"
        case "mfrac":
            return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
        case "msqrt":
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mroot":
            return rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
        case "msub":
            return _scripted(parts[0], below=parts[1])
        case "msup":
            return _scripted(parts[0], above=parts[1])
        case "msubsup":
            return _scripted(*parts)
        case "munder" | "mover" | "munderover":
            return _stacked(name, children, parts)
        case "mfenced":
            return _fenced(element, parts)
        case "menclose" if command := _ENCLOSURES.get(element.get("notation", "").split(" ")[0]):
            return f"{command}{{{''.join(parts)}}}"
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r" \end{matrix}"
        case "mtr" | "mlabeledtr":
            return " & ".join(parts)
        case "mspace" if element.get("linebreak") == "newline":
            return r" \\ "
        case "mspace":
            return "" if element.get("width", "-").startswith(("-", "negative")) else r"\;"
    if name not in _ROWS:
        raise UnreadableFormula("The formula is of a kind that is not understood.")
    return _row(element, parts)


def _row(element: Element, parts: list[str]) -> str:
    # Text that stands in no token is against the standard, but browsers used to show it.
    written = math_latex((element.text or "").strip())
    for part in parts:
        if written[-1:].isdigit() and part[:1].isdigit() and len(part) > 1:
            written += "{}"
        written += part
    is_tall = r"\frac" in written or r"\begin" in written
    if is_tall and len(parts) == 3 and _FENCES.get(parts[0]) == parts[2]:
        return rf"\left{parts[0]}{parts[1]}\right{parts[2]}"
    return written


def _token(element: Element) -> str:
    name = _name(element)
    text = re.sub(r"[ \t\r\n]+", " ", "".join(map(str, element.itertext())))
    if name in ("mtext", "ms"):
        return text_latex(text.replace("\xa0", " ")) if text else ""
    # Word and MathJax write a variable in Unicode's italic letters.
    text = re.sub(
        "[\U0001d434-\U0001d467\U0001d6e2-\U0001d71b\u210e]",
        lambda letter: unicodedata.normalize("NFKC", letter[0]),
        text.strip(" "),
    )
    if text in _FUNCTIONS:
        return f"\\{text} "
    latex = math_latex(text)
    variant = element.get("mathvariant", "")
    if name == "mn":
        return latex.replace(",", "{,}")
    if variant in _FONTS:
        return f"{_FONTS[variant]}{{{latex}}}"
    is_upright = variant == "normal" or (len(text) > 1 and variant != "italic")
    if is_upright and re.search("[A-Za-z]", text):
        is_operator = name == "mo" and text.isalpha()
        return rf"\operatorname{{{text}}}" if is_operator else rf"\mathrm{{{latex}}}"
    return latex


def _scripted(base: str, below: str = "", above: str = "") -> str:
    is_bracketed = base[:1] in "([" and base[-1:] in ")]" and base
    if not (_ONE_BASE.fullmatch(base) or is_bracketed):
        base = f"{{{base}}}"
    return base + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")


def _stacked(name: str, children: list[Element], parts: list[str]) -> str:
    base = parts[0]
    accents = _ACCENTS if name == "mover" else _UNDER_ACCENTS
    if name != "munderover" and (accent := accents.get(_shown(children[1]))):
        return f"{accent}{{{base}}}"
    below = parts[1] if name != "mover" else ""
    above = parts[-1] if name != "munder" else ""
    if base.strip() in (r"\sum", r"\prod", r"\int", r"\lim", r"\max", r"\min"):
        return _scripted(base, below, above)
    if below:
        base = rf"\underset{{{below}}}{{{base}}}"
    return rf"\overset{{{above}}}{{{base}}}" if above else base


def _fenced(element: Element, parts: list[str]) -> str:
    separators = "".join(element.get("separators", ",").split())
    inside = "".join(
        (math_latex(separators[:position][-1:]) if position else "") + part
        for position, part in enumerate(parts)
    )
    opening = math_latex(element.get("open", "(")) or "."
    closing = math_latex(element.get("close", ")")) or "."
    return rf"\left{opening}{inside}\right{closing}"


def _multiscripts(children: list[Element], depth: int) -> str:
    """As in an isotope's symbol, scripts may come before their base."""
    names = [_name(child) for child in children]
    parts = [_latex(child, depth + 1) for child in children if _name(child) != "mprescripts"]
    if len(parts) % 2 == 0:
        raise UnreadableFormula("The formula is incomplete.")
    first_before = names.index("mprescripts") if "mprescripts" in names else len(parts)
    before = ""
    written = parts[0]
    for position in range(1, len(parts), 2):
        below = parts[position]
        above = parts[position + 1]
        if position >= first_before:
            before += _scripted("", below, above)
        else:
            written = _scripted(written, below, above)
    return before + written
