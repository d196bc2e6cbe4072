"""Rewrites Word's XML into what it shows, wherever mammoth would drop or misread it."""

from lxml import etree

from journey_files.symbols import as_drawn
from journey_ingest.parsing.office.equations import equation_text
from journey_ingest.parsing.office.markup import Element, M, W, attribute, is_true
from journey_ingest.parsing.office.word_styles import VALUE, Numbering, Styles

# The style ids by which a paragraph's role gets through mammoth. A heading's ends in its level.
HEADING = "journey-heading-"
NEVER_HEADING = "journey-body"
CONTENTS = "journey-contents"

_UNSEEN = ("vanish", "strike", "dstrike")


def repair(root: Element, styles: Styles, numbering: Numbering) -> None:
    etree.strip_elements(root, W + "moveFrom")
    for equation in list(root.iter(M + "oMath")):
        _become_run(equation, equation_text(equation))
    etree.strip_tags(root, M + "oMathPara", W + "moveTo", W + "fldSimple", W + "customXml")
    for old, known in (("cr", "br"), ("ptab", "tab")):
        for element in root.iter(W + old):
            element.tag = W + known
    for row in root.iter(W + "tr"):
        _fill_late_start(row)
    for paragraph in list(root.iter(W + "p")):
        for run in paragraph.iter(W + "r"):
            if next(run.iterancestors(W + "p")) is paragraph:
                _repair_run(run, styles.of_run(run, paragraph))
        _mark_role(paragraph, styles, numbering)


def _fill_late_start(row: Element) -> None:
    """A row may skip its first columns, which would shift its cells under the wrong heads."""
    skipped, first = attribute(row, f"{W}trPr/{W}gridBefore", VALUE), row.find(W + "tc")
    if skipped and int(skipped) and first is not None:
        cell = etree.Element(W + "tc")
        etree.SubElement(etree.SubElement(cell, W + "tcPr"), W + "gridSpan").set(VALUE, skipped)
        first.addprevious(cell)


def _become_run(element: Element, text: str) -> None:
    element.clear()
    element.tag = W + "r"
    etree.SubElement(element, W + "t").text = text


def _repair_run(run: Element, properties: dict[str, Element]) -> None:
    def is_on(name: str) -> bool:
        return W + name in properties and is_true(properties[W + name].get(VALUE, "1"))

    if any(map(is_on, _UNSEEN)):
        del run[:]
        return
    fonts = properties.get(W + "rFonts")
    font = None if fonts is None else fonts.get(W + "ascii") or fonts.get(W + "hAnsi")
    for text in run.findall(W + "t"):
        text.text = as_drawn(text.text or "", font)
    for symbol in run.findall(W + "sym"):
        code = int(symbol.get(W + "char", "FFFD"), 16)
        stored = chr(code if code > 0xFF else 0xF000 + code)
        symbol.tag, symbol.text = W + "t", as_drawn(stored, symbol.get(W + "font"))
    _spell_out(run, properties)


def _spell_out(run: Element, properties: dict[str, Element]) -> None:
    """mammoth sees only what is set on the run itself, and no raising done by hand."""
    values = {
        name: properties[W + name].get(VALUE, "1")
        for name in ("b", "i", "sz", "vertAlign", "position")
        if W + name in properties
    }
    half_points = float(values.pop("position", "0").removesuffix("pt"))
    if abs(half_points) >= 4 and len(run.findtext(W + "t") or "") <= 3:
        values.setdefault("vertAlign", "superscript" if half_points > 0 else "subscript")
    own = _emptied(run, W + "rPr")
    for name, value in values.items():
        etree.SubElement(own, W + name).set(VALUE, value)


def _mark_role(paragraph: Element, styles: Styles, numbering: Numbering) -> None:
    if paragraph.find(f"{W}pPr/{W}rPr/{W}del") is not None:
        return
    level, name = styles.heading_level(paragraph), styles.name(paragraph)
    label = numbering.next_label(paragraph)
    properties = _emptied(paragraph, W + "pPr")
    if label and any(text.text for text in paragraph.iter(W + "t")):
        number = etree.Element(W + "r")
        etree.SubElement(number, W + "t").text = label + " "
        properties.addnext(number)
    if level is not None:
        role = f"{HEADING}{level}"
    elif name.startswith("toc "):
        role = CONTENTS
    elif label is not None or name == "caption":
        role = NEVER_HEADING
    else:
        return
    etree.SubElement(properties, W + "pStyle").set(VALUE, role)


def _emptied(parent: Element, tag: str) -> Element:
    for old in parent.findall(tag):
        parent.remove(old)
    new = etree.Element(tag)
    parent.insert(0, new)
    return new
