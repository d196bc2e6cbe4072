"""Charts and SmartArt become tables and paragraphs, since mammoth would skip them."""

import posixpath

from lxml import etree

from journey_ingest.parsing.office.archive import Parts
from journey_ingest.parsing.office.graphics import SMARTART, read_chart, smartart_lines
from journey_ingest.parsing.office.markup import A, Element, R, W, name_of, parse_xml
from journey_ingest.parsing.outline import Outline


def spell_out_graphics(root: Element, story: str, parts: Parts, outline: Outline) -> None:
    folder, name = posixpath.split(story)
    if not (relations := parts.get(f"{folder}/_rels/{name}.rels")):
        return
    targets = {
        each.get("Id"): posixpath.normpath(posixpath.join("/", folder, each.get("Target", "")))[1:]
        for each in parse_xml(relations)
    }
    for graphic in reversed(root.findall(f".//{A}graphicData/*")):
        stored = parts.get(targets.get(graphic.get(R + "id") or graphic.get(R + "dm"), ""))
        holder = next(graphic.iterancestors(W + "p"), None)
        if not stored or holder is None or next(graphic.iterancestors(W + "del"), None) is not None:
            continue
        blocks = []
        if name_of(graphic) == "relIds":
            outline.warn_here(SMARTART)
            blocks = list(map(_paragraph, smartart_lines(parse_xml(stored))))
        elif name_of(graphic) == "chart":
            chart = read_chart(parse_xml(stored))
            if not chart.rows:
                outline.warn_here(chart.shortfall)
            blocks = [*map(_paragraph, chart.titles), _table(chart.rows)]
        for block in reversed(blocks):
            holder.addnext(block)


def _paragraph(text: str) -> Element:
    paragraph = etree.Element(W + "p")
    etree.SubElement(etree.SubElement(paragraph, W + "r"), W + "t").text = text
    return paragraph


def _table(rows: list[list[str]]) -> Element:
    table = etree.Element(W + "tbl")
    for texts in rows:
        row = etree.SubElement(table, W + "tr")
        for text in texts:
            etree.SubElement(row, W + "tc").append(_paragraph(text))
    return table
