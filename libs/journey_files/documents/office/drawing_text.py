"""The text of a slide's box or table, and of charts and SmartArt."""

from collections.abc import Iterator

from journey_files.documents.adjacent_runs import as_seen
from journey_files.documents.model import Inline, Paragraph, Style, Text, has_content
from journey_files.documents.office.equations import read_equation
from journey_files.documents.office.markup import (
    A,
    Element,
    M,
    attribute,
    attributes,
    children,
    is_true,
    name_of,
    whole_number,
)
from journey_files.text.list_numbers import list_number
from journey_files.text.symbols import as_drawn, is_monospace, private_as_drawn


def box_paragraphs(body: Element | None) -> list[Paragraph]:
    """Empty ones are kept only in code."""
    paragraphs: list[Paragraph] = []
    counts: dict[int, int] = {}
    for source in [] if body is None else body.findall(A + "p"):
        paragraph = Paragraph(
            as_seen(inline for run in children(source) for inline in _content(run)),
            level=whole_number(attribute(source, A + "pPr", "lvl")),
        )
        if has_content(paragraph.content):
            paragraph.label = _label(source, paragraph.level, counts)
            paragraph.is_code = paragraph.label is None and _is_code(source)
            paragraphs.append(paragraph)
        elif paragraphs and paragraphs[-1].is_code:
            paragraphs.append(Paragraph(is_code=True))
    return paragraphs


def _content(run: Element) -> Iterator[Inline]:
    match name_of(run):
        case "br":
            yield Text("\n")
        case "m":
            for index, equation in enumerate(run.iter(M + "oMath")):
                yield Text("\n" if index else "")
                yield from read_equation(equation)
        case "r" | "fld" if run.get("type") != "slidenum" and not _is_struck(run):
            text = (run.findtext(A + "t") or "").replace("_x000B_", "\n")
            text = private_as_drawn(text, attribute(run, f"{A}rPr/{A}sym", "typeface"))
            yield Text(as_drawn(text, attribute(run, f"{A}rPr/{A}latin", "typeface")), _style(run))


def _is_code(paragraph: Element) -> bool:
    worded = [run for run in paragraph.iter(A + "r") if (run.findtext(A + "t") or "").strip()]
    fonts = [attribute(run, f"{A}rPr/{A}latin", "typeface") for run in worded]
    return bool(fonts) and all(map(is_monospace, fonts))


def _is_struck(run: Element) -> bool:
    return attribute(run, A + "rPr", "strike") in ("sngStrike", "dblStrike")


def _style(run: Element) -> Style:
    settings = attributes(run.find(A + "rPr"))
    shift = whole_number(settings.get("baseline"))
    return Style(
        bold=is_true(settings.get("b")),
        italic=is_true(settings.get("i")),
        underline=settings.get("u", "none") != "none",
        script="superscript" if shift > 0 else "subscript" if shift < 0 else None,
    )


def _label(paragraph: Element, depth: int, counts: dict[int, int]) -> Text | None:
    automatic = paragraph.find(f"{A}pPr/{A}buAutoNum")
    for ended in [level for level in counts if level >= depth + (automatic is not None)]:
        del counts[ended]
    if automatic is not None:
        counts[depth] = counts.get(depth, whole_number(automatic.get("startAt"), 1) - 1) + 1
        return Text(list_number(counts[depth], automatic.get("type", "")) + ".")
    bullet = attribute(paragraph, f"{A}pPr/{A}buChar", "char")
    font = attribute(paragraph, f"{A}pPr/{A}buFont", "typeface")
    return Text(as_drawn(bullet, font)) if bullet else None
