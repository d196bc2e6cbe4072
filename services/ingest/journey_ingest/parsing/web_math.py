"""A MathML formula on one line."""

import re

from lxml.html import HtmlElement

from journey_contracts.scripts import lowered, raised

_INVISIBLE_OPERATORS = re.compile("[\u2061-\u2064]")


def formula_text(element: HtmlElement) -> str:
    parts = [formula_text(child) for child in element]
    match element.tag, parts:
        case "annotation" | "annotation-xml" | "mphantom", _:
            return ""
        case "mfrac", [above, below]:
            return f"{_bracketed(above)}/{_bracketed(below)}"
        case "msup", [base, power]:
            return base + raised(power)
        case "msub", [base, index]:
            return base + lowered(index)
        case "msubsup" | "munderover", [base, index, power]:
            return base + lowered(index) + raised(power)
        case "msqrt", _:
            return "√" + _bracketed("".join(parts))
        case "mroot", [base, degree]:
            return f"{raised(degree)}√{_bracketed(base)}"
        case "mfenced", _:
            return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return " ".join(parts)
    own: str = element.text or ""
    own = own if element.tag == "mtext" else _INVISIBLE_OPERATORS.sub("", own.strip())
    return own + "".join(parts)


def _bracketed(term: str) -> str:
    return term if re.fullmatch(r"[\w.]+", term) else f"({term})"
