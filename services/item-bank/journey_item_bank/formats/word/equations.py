"""Formulas as Word's own equations.

An equation does not say how its LaTeX was spelled, so that is kept in the document's variables.
It is used again for each equation that still reads as it did when it was written.
"""

import json
from collections import defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress

from lxml import etree

from journey_contracts.rich_text import Formula
from journey_files.documents.model import DocumentContent, Inline, paragraphs
from journey_files.documents.office.equations import read_equation
from journey_files.documents.office.markup import M
from journey_files.formulas import formula
from journey_files.formulas.latex import parse_latex
from journey_item_bank.formats.packages import Package
from journey_item_bank.formats.xml_elements import Element, child, parse_xml, spaced

_VARIABLE = "JourneyFormula"
_SETTINGS = "word/settings.xml"
_SCRIPTS = {
    "msub": ("sSub", "e", "sub"),
    "msup": ("sSup", "e", "sup"),
    "msubsup": ("sSubSup", "e", "sub", "sup"),
    "munder": ("limLow", "e", "lim"),
    "mover": ("limUpp", "e", "lim"),
}
_ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0305", "―": "\u0305", "˙": "\u0307"}
_ACCENTS |= {"¨": "\u0308", "→": "\u20d7", "ˇ": "\u030c", "˘": "\u0306", "´": "\u0301"}
_WEIGHTS = {"normal": "p", "bold": "b", "italic": "i", "bold-italic": "bi"}


class Equations:
    def __init__(self) -> None:
        self._spellings: list[tuple[str, str]] = []

    def add(self, paragraph: Element, latex: str) -> None:
        """Raises `UnreadableFormula`."""
        math = parse_latex(latex)
        equation = child(paragraph, "oMath", M)
        _add(equation, math)
        read = [inline.latex for inline in read_equation(equation) if isinstance(inline, Formula)]
        self._spellings += [(as_read, latex) for as_read in read if len(read) == 1]

    def variables(self, parent: Element) -> None:
        for number, spelling in enumerate(self._spellings, 1):
            child(parent, "docVar", name=f"{_VARIABLE}{number:06}", val=json.dumps(spelling))


def restore_latex(document: DocumentContent, data: bytes) -> None:
    package = Package(data)
    settings = package.read(_SETTINGS) if _SETTINGS in package.names else b""
    if _VARIABLE.encode() not in settings:
        return
    spellings: dict[str, deque[Formula]] = defaultdict(deque)
    for variable in parse_xml(settings).iter("docVar"):
        values = {etree.QName(name).localname: value for name, value in variable.items()}
        with suppress(ValueError, TypeError, AttributeError):
            as_read, latex = json.loads(values.get("val", ""))
            spellings[as_read].append(formula(latex))

    def restored(inline: Inline) -> Inline:
        known = spellings.get(inline.latex) if isinstance(inline, Formula) else None
        return known.popleft() if known else inline

    for paragraph in paragraphs(document.blocks):
        paragraph.content = list(map(restored, paragraph.content))


def _add(parent: Element, math: Element) -> None:
    """MathML, as `parse_latex` gives it."""
    match math.tag:
        case "mi" | "mn" | "mo" | "mtext":
            _add_run(parent, math)
        case "mspace":
            spaced(child(parent, "r/t", M), "\u2009")
        case "mfrac":
            fraction = child(parent, "f", M)
            thickness = math.get("linethickness", "1")
            if thickness.startswith("0") and "." not in thickness:
                child(fraction, "fPr/type", M, val="noBar")
            _add_parts(fraction, ("num", "den"), math)
        case "msqrt":
            root = child(parent, "rad", M)
            child(root, "radPr/degHide", M, val=1)
            child(root, "deg", M)
            _add_all(child(root, "e", M), math)
        case "mroot":
            _add_parts(child(parent, "rad", M), ("deg", "e"), reversed(math))
        case "mover" if math[1].text in _ACCENTS:
            accent = child(parent, "acc", M)
            child(accent, "accPr/chr", M, val=_ACCENTS[math[1].text])
            _add(child(accent, "e", M), math[0])
        case "munderover":
            upper = child(parent, "limUpp", M)
            _add_parts(child(upper, "e/limLow", M), ("e", "lim"), math)
            _add(child(upper, "lim", M), math[2])
        case tag if tag in _SCRIPTS:
            name, *parts = _SCRIPTS[tag]
            _add_parts(child(parent, name, M), parts, math)
        case "mtable":
            _add_matrix(child(parent, "m", M), math)
        case "menclose":
            _add_box(child(parent, "borderBox", M), math)
        case "mphantom":
            phantom = child(parent, "phant", M)
            child(phantom, "phantPr/show", M, val=0)
            _add_all(child(phantom, "e", M), math)
        case _ if len(math) > 1 and _is_fence(math[0]) and _is_fence(math[-1]):
            fenced = child(parent, "d", M)
            ends = child(fenced, "dPr", M)
            child(ends, "begChr", M, val=math[0].text or "")
            child(ends, "endChr", M, val=math[-1].text or "")
            _add_all(child(fenced, "e", M), list(math)[1:-1])
        case _:
            _add_all(parent, math)


def _is_fence(math: Element) -> bool:
    return math.tag == "mo" and math.get("fence") == "true"


def _add_all(parent: Element, maths: Iterable[Element]) -> None:
    for math in maths:
        _add(parent, math)


def _add_parts(parent: Element, names: Iterable[str], maths: Iterable[Element]) -> None:
    for name, math in zip(names, maths, strict=False):
        _add(child(parent, name, M), math)


def _add_run(parent: Element, token: Element) -> None:
    text = token.text or ""
    run = child(parent, "r", M)
    is_name = len(text) > 1 and text.isalpha()
    weight = _WEIGHTS.get(token.get("mathvariant", "normal" if is_name else ""))
    if token.tag == "mtext":
        child(run, "rPr/nor", M)
    elif weight:
        child(run, "rPr/sty", M, val=weight)
    spaced(child(run, "t", M), text.replace("\xa0", " "))


def _add_matrix(matrix: Element, table: Element) -> None:
    width = max(map(len, table), default=0)
    for source in table:
        row = child(matrix, "mr", M)
        for column in range(width):
            _add_all(child(row, "e", M), list(source)[column : column + 1])


def _add_box(box: Element, math: Element) -> None:
    notation = math.get("notation", "box")
    if notation != "box":
        properties = child(box, "borderBoxPr", M)
        for side in ("hideTop", "hideBot", "hideLeft", "hideRight"):
            child(properties, side, M, val=1)
        for stroke, name in (("updiagonal", "strikeBLTR"), ("downdiagonal", "strikeTLBR")):
            if stroke in notation:
                child(properties, name, M, val=1)
    _add_all(child(box, "e", M), math)
