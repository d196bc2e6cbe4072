"""A report as plain blocks, which PDF and Word both show. No text in them is ever markup."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Literal, NamedTuple

Style = Literal["title", "subtitle", "h1", "h2", "h3", "body", "note", "warning", "entry", "detail"]

NAVY = "002c76"
GREY = "555555"
RULE = "c9c5bd"
# Each is a fill. The words in a cell say the same as its colour.
TONES = {
    "head": "e6ebf4",
    "green": "c5e3ac",
    "yellow": "fbe9a9",
    "red": "f4c1bb",
    # The heatmap's shades, as the page has them.
    "high": "ee9c8d",
    "medium": "f8cf8c",
    "low": "fcf0c8",
    "complete": "c5e3ac",
    "unknown": "dcdad6",
    "absent": "ffffff",
}
# In points, on US Letter with margins of three quarters of an inch.
TEXT_WIDTH = 504

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff\u202a-\u202e\u2066-\u2069]")


class Prose(NamedTuple):
    style: Style
    text: str


class ReportCell(NamedTuple):
    text: str
    tone: str | None = None


class ReportTable(NamedTuple):
    widths: list[float]
    rows: list[list[ReportCell]]
    """The first is the header."""
    is_dense: bool = False
    """In small type, and centred but for the first column. The other headings run upwards."""


class ReportDocument(NamedTuple):
    title: str
    author: str
    footer: str
    issued_at: datetime
    blocks: list[Prose | ReportTable]


Blocks = Iterator[Prose | ReportTable]


def table(widths: Mapping[str, float | None], rows: list[list[ReportCell]]) -> ReportTable:
    """`widths` are by heading. The column with none takes what is left of the page."""
    rest = TEXT_WIDTH - sum(filter(None, widths.values()))
    header = [ReportCell(heading, "head") for heading in widths]
    return ReportTable([width or rest for width in widths.values()], [header, *rows])


def printable(text: str) -> str:
    """Word's XML can't hold control characters, and direction marks would turn what follows."""
    return _UNPRINTABLE.sub(" ", text)
