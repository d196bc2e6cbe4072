"""A formula on one line, with brackets wherever its meaning needs them."""

import re
import unicodedata

from journey_contracts.superscripts import lowered, raised
from journey_files.formulas.latex import Element

_ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}
_ACCENTS = {
    **dict.fromkeys("¯―‾", "\u0304"),
    **{"^": "\u0302", "˙": "\u0307", "¨": "\u0308", "~": "\u0303", "→": "\u20d7", "ˇ": "\u030c"},
    **{"´": "\u0301", "`": "\u0300", "˘": "\u0306", "˚": "\u030a"},
}
_DECORATIONS = {*"⏞⏟⎴⎵⏜⏝―"}
_LARGE_OPERATORS = tuple("∑∏∫∬∭∮⋃⋂")
_OPENING = "([{"
_CLOSING = ")]}"
_SCRIPTED = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_SHIFTED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎"
_NUMBER = r"\d*[.,]?\d+(?:,\d{3})*"
# A number, a name or a bracket, and its scripts. "2a" is two terms.
_ONE_TERM = re.compile(
    rf"(?:{_NUMBER}|[^\W\d_][^\W_]*+[\u0300-\u036f\u20d7]?|[√∛∜]?\(\))"
    rf"(?:[{_SHIFTED}′!%]|[_^](?:[^\W_]++|\(\)))*"
)
_OPEN_SCRIPT = re.compile(r"[_^][^\W_]+$")


def plain_reading(element: Element) -> str:
    return " ".join(_read(element).split())


def _read(element: Element) -> str:
    tag = element.tag
    if tag == "mphantom":
        return ""
    if tag == "mspace":
        return " " if element.get("width") else ""
    if len(element) == 0:
        return (element.text or "").replace("\xa0", " ")
    if tag in _SCRIPTED:
        return _scripted(element)
    if tag == "mfrac":
        above, below = map(plain_reading, element)
        if element.get("linethickness") == "0":
            return f"{above} choose {below}"
        return f"{_as_term(above)}/{_as_term(below)}"
    if tag == "mroot":
        base, degree = map(plain_reading, element)
        return f"{_ROOTS.get(degree) or ' ' + _raised(degree) + '√'}({base})"
    if tag == "msqrt":
        return f"√({_row(element).strip()})"
    if tag == "mtable":
        return "; ".join(filter(None, map(_table_row, element)))
    return _row(element)


def _row(row: Element) -> str:
    terms = [(term, text) for term in _terms(row) if (text := _read(term))]
    written = ""
    for position, (term, text) in enumerate(terms):
        following = terms[position + 1][1] if position + 1 < len(terms) else ""
        if term.tag == "mfrac" and term.get("linethickness") != "0":
            text = _placed_fraction(written, text, following)
        elif _is_function(term):
            text = " " * written[-1:].isalnum() + text + " " * _begins_term(following, "")
        elif _OPEN_SCRIPT.search(text) and term.tag in _SCRIPTED and following[:1].isalnum():
            text += " "
        elif term.tag in _SCRIPTED and text[0] in _SHIFTED and written[-1:].isalnum():
            text = " " + text  # 2 ¹⁴C
        written += text
    return written


def _terms(row: Element) -> list[Element]:
    """Braces and styles are not seen, so what is in them stands beside what is outside."""
    terms = []
    for child in row:
        terms += _terms(child) if child.tag in ("mrow", "mstyle", "menclose") else [child]
    return terms


def _placed_fraction(before: str, fraction: str, following: str) -> str:
    """One and a half is 1 1/2, and half of x is (1/2)x."""
    is_mixed = re.search(r"(?<![\w.^])\d+ ?$", before) and re.fullmatch(r"\d+/\d+", fraction)
    if is_mixed:
        return f" {fraction}" + " " * _begins_term(following, _OPENING)
    last = before[-1:]
    is_after_term = last.isalnum() or (last and last in _CLOSING + _SHIFTED)
    is_divisor = before.rstrip().endswith(("/", "÷"))
    if is_after_term or is_divisor or _begins_term(following, _OPENING + "!/"):
        return f"({fraction})"
    return fraction


def _begins_term(text: str, also: str) -> bool:
    return bool(text) and (text[0].isalnum() or text[0] in "√∛∜" + also)


def _is_function(term: Element) -> bool:
    while term.tag in _SCRIPTED:
        term = term[0]
    name = term.text or ""
    is_named = term.tag in ("mi", "mo") and len(name) > 1 and name.isalpha()
    return is_named or name in _LARGE_OPERATORS


def _scripted(element: Element) -> str:
    base, *scripts = map(plain_reading, element)
    below = scripts[0] if element.tag not in ("msup", "mover") else ""
    above = scripts[-1] if element.tag not in ("msub", "munder") else ""
    if element.tag == "mover" and above in _ACCENTS:
        marked = "".join(character + _ACCENTS[above] * character.isalnum() for character in base)
        return unicodedata.normalize("NFC", marked)
    if element.tag in ("mover", "munder") and scripts[0] in _DECORATIONS:
        return base
    terms = _terms(element[0]) if element[0].tag in ("mrow", "mstyle") else [element[0]]
    is_compound = len(terms) > 1 or any(term.tag in ("mfrac", "msup") for term in terms)
    if is_compound and above and (not _is_one_term(base) or terms[-1].tag == "msup"):
        base = f"({base})"
    elif is_compound:
        base = _as_term(base)
    return base + _script(below, "_", lowered(below)) + _raised(above)


def _raised(text: str) -> str:
    if not text.strip("′″‴*∗†°"):
        return text
    return _script(text, "^", raised(text))


def _script(text: str, sign: str, shifted: str) -> str:
    """Prose has its own customs, as in 1st, which would turn e to the st into "est"."""
    if not shifted.strip(_SHIFTED + "°"):
        return shifted
    is_simple = len(text) == 1 or (text.isalnum() and not set(text) & set(_SHIFTED))
    return sign + (text if is_simple else f"({text})")


def _table_row(row: Element) -> str:
    """Cells that only line up an equation's signs are not parted."""
    written = ""
    for text in filter(None, map(plain_reading, row)):
        is_continued = not written or text[0] in "=<>≤≥≈≠→" or written[-1] in "=<>≤≥≈≠→,"
        written += text if is_continued else ", " + text
    return written


def _as_term(text: str) -> str:
    return text if not text or _is_one_term(text) else f"({text})"


def _is_one_term(text: str) -> bool:
    outline = ""
    depth = 0
    for character in text:
        depth -= character in _CLOSING
        if depth == 0:
            outline += "(" if character in _OPENING else ")" if character in _CLOSING else character
        depth += character in _OPENING
    return depth == 0 and bool(_ONE_TERM.fullmatch(outline))
