"""What charts and SmartArt say. Word and PowerPoint store them alike."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from journey_files.documents.model import Paragraph
from journey_files.documents.office.drawing_text import box_paragraphs
from journey_files.documents.office.markup import C, Element

SMARTART = "The words of SmartArt are read, but not its arrows or layout."
_LONG_CHART = "A chart has too many points to quote, so only its titles are read."
_BARE_CHART = "A chart's values are not read, as it does not hold them in the usual form."
_MOST_POINTS = 200
_DAY_ZERO = date(1899, 12, 30)
_LAST_DAY = 100_000
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')


class Chart(NamedTuple):
    titles: list[str]
    rows: list[list[str]]
    """A head with the names of the series, then a row for each category."""
    shortfall: str = ""
    """Why there are no rows."""


def smartart_paragraphs(diagram: Element) -> list[Paragraph]:
    boxes = diagram.findall(".//{*}pt/{*}t")
    return [paragraph for box in boxes for paragraph in box_paragraphs(box)]


def read_chart(root: Element) -> Chart:
    """From the values that Office keeps beside a chart, so its workbook is never opened."""
    titles = [
        " ".join(paragraph.text for paragraph in box_paragraphs(title))
        for title in root.findall(".//{*}title/{*}tx/{*}rich")
    ]
    columns: list[tuple[str, dict[tuple[int, str], str]]] = []
    for number, series in enumerate(root.iter(C + "ser"), start=1):
        name = " ".join(value.text or "" for value in series.findall(f"{C}tx//{C}v"))
        labels = _points(series.find(C + "cat")) or _points(series.find(C + "xVal"))
        values = _points(series.find(C + "val")) or _points(series.find(C + "yVal"))
        by_label = {(at, labels.get(at, str(at + 1))): value for at, value in values.items()}
        columns.append((name or f"Series {number}", by_label))
    places = sorted({place for _, values in columns for place in values})
    if not places or max(len(places), len(columns)) > _MOST_POINTS:
        return Chart(titles, [], _LONG_CHART if places else _BARE_CHART)
    rows = [[place[1], *(values.get(place, "") for _, values in columns)] for place in places]
    return Chart(titles, [["Chart", *(name for name, _ in columns)], *rows])


def _points(source: Element | None) -> dict[int, str]:
    if source is None:
        return {}
    if levels := source.findall(f".//{C}lvl"):
        return _nested_labels([_points(level) for level in reversed(levels)])
    is_numeric = source.find(f".//{C}numCache") is not None or source.find(C + "numLit") is not None
    style = source.findtext(f".//{C}formatCode") or ""
    points = {
        int(point.get("idx", "0")): point.findtext(C + "v") or "" for point in source.iter(C + "pt")
    }
    return {at: _shown(text, style) if is_numeric else text for at, text in points.items()}


def _nested_labels(levels: list[dict[int, str]]) -> dict[int, str]:
    """An outer label is stored once, at the first of the points that it covers."""
    current = [""] * len(levels)
    labels = {}
    for at in sorted(levels[-1]):
        current = [level.get(at, before) for level, before in zip(levels, current, strict=True)]
        labels[at] = ", ".join(filter(None, current))
    return labels


def _shown(stored: str, style: str) -> str:
    try:
        value = float(stored)
    except ValueError:
        return stored
    style = _LITERAL.sub("", style).lower()
    if "%" in style:
        return f"{value * 100:.10g}%"
    if re.search("yy|mmm|d", style) and 0 < value < _LAST_DAY:
        return (_DAY_ZERO + timedelta(days=int(value))).isoformat()
    return f"{value:.12g}"
