"""A sheet of any workbook, and what a person sees in each of its cells."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from xlfmt import format_value

from journey_files.documents.adjacent_runs import with_underlined_signs
from journey_files.documents.model import (
    Inline,
    Picture,
    Style,
    Text,
    Unread,
    UnreadableDocument,
    text_of,
)
from journey_files.text.symbols import as_drawn, private_as_drawn, symbol_family

MOST_CELLS = 5_000_000
GENERAL = "General"
WHITE = "FFFFFF"
# Excel shows these as the reader's own country writes dates, and the file does not say which.
LOCAL_DATE_FORMATS = {14: "m/d/yyyy", 22: "m/d/yyyy h:mm"}
UNREAD_DRAWING = Unread("A chart, a text box or a drawn shape on the sheet was left out.")

_LONGEST_FORMAT = 255
_CODE = re.compile(r"(?:[A-Za-z]+[ -]?)?(\d+(?:[ -]\d+)*(?:\.\d+)?)")

CellAddress = tuple[int, int]
"""A cell's row and column, from 0."""


class SheetDetail(Enum):
    """How much of a workbook's looks its reader needs. More takes longer."""

    SCORES = auto()
    """What changes a text or a whole number, such as the zeros that a student's id begins with."""
    CODES = auto()
    """Also zeros after a point, as 1.10 is another code than 1.1."""
    EVERYTHING = auto()
    """Also formats, emphasis and pictures, for `Sheet.text` and `Sheet.objects_in`."""


class Font(NamedTuple):
    style: Style = Style()
    struck: bool = False
    name: str | None = None

    @property
    def changes_text(self) -> bool:
        return bool(self.struck or self.style.script or symbol_family(self.name))


class CellRun(NamedTuple):
    text: str
    font: Font


class CellFormat(NamedTuple):
    font: Font = Font()
    fill: str | None = None
    number_format: str = GENERAL
    runs: tuple[CellRun, ...] = ()
    """Its text as it is shown, where the file has that."""

    def matters(self, detail: SheetDetail) -> bool:
        if detail is SheetDetail.EVERYTHING or self.font.changes_text:
            return True
        numbers = (1, 1.5) if detail is SheetDetail.CODES else (1,)
        return any(_in_format(number, self.number_format) != number for number in numbers)


_PLAIN = CellFormat()


@dataclass
class Sheet:
    name: str
    values: list[list[object]]
    """From the first row and column. An empty cell is an empty text."""
    formats: dict[CellAddress, CellFormat] = field(default_factory=dict)
    objects: dict[CellAddress, list[Picture | Unread]] = field(default_factory=dict)
    """What lies in a cell or on it, besides text."""
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged_into: dict[CellAddress, CellAddress] = field(default_factory=dict)

    def add_object(self, place: CellAddress, found: Picture | Unread) -> None:
        self.objects.setdefault(place, []).append(found)

    def merge(self, ranges: Sequence[tuple[CellAddress, CellAddress]]) -> None:
        """A cell that is merged downwards speaks for each of its rows. Do this last."""
        covered = 0
        for (top, left), (bottom, right) in ranges:
            rows = range(top, min(bottom + 1, len(self.values)))
            columns = range(left, right + 1 if self.objects else left + 1)
            covered += len(rows) * len(columns)
            if covered > MOST_CELLS:
                raise UnreadableDocument(
                    "The workbook's merged cells overlap. Save its sheet as CSV."
                )
            for row in rows:
                if row > top:
                    self.merged_into[row, left] = top, left
                for column in columns:
                    if (row, column) != (top, left) and (row, column) in self.objects:
                        moved = self.objects.pop((row, column))
                        self.objects.setdefault((top, left), []).extend(moved)

    def value(self, place: CellAddress) -> object:
        """A text as it is seen, and a number or a date exactly, however it is rounded for show.

        A number that is shown as a code, such as 007, 1.10 or ILO-3, is that text.
        """
        place = self.merged_into.get(place, place)
        value = self._stored(place)
        look = self.formats.get(place, _PLAIN)
        if look.runs or look.font.changes_text:
            text = text_of(self._texts(value, look))
            if isinstance(value, str) or not text:
                return text
            return _as_code(value, text) if isinstance(value, float) else value
        return _in_format(value, look.number_format) if isinstance(value, float | int) else value

    def text(self, place: CellAddress) -> list[Inline]:
        """As it is seen. The cell's fill is its highlight."""
        place = self.merged_into.get(place, place)
        value = self._stored(place)
        look = self.formats.get(place, _PLAIN)
        content = self._texts(value, look)
        if not look.runs and _formatted(value, look.number_format) is None:
            content.append(Unread("A cell's format could not be applied to its value."))
        return content

    def objects_in(self, place: CellAddress) -> list[Picture | Unread]:
        return self.objects.get(self.merged_into.get(place, place), [])

    def struck_cells(self) -> Iterator[CellAddress]:
        """Those of which nothing is left."""
        for place, look in self.formats.items():
            is_struck = look.font.struck or (
                look.runs and any(run.font.struck for run in look.runs)
            )
            if is_struck and self._stored(place) != "" and not str(self.value(place)).strip():
                yield place

    def _stored(self, place: CellAddress) -> object:
        row, column = place
        cells = self.values[row] if row < len(self.values) else []
        return cells[column] if column < len(cells) else ""

    def _texts(self, value: object, look: CellFormat) -> list[Inline]:
        runs = look.runs
        if not runs:
            shown = _formatted(value, look.number_format)
            runs = (CellRun(str(value) if shown is None else shown, look.font),)
        seen = [run for run in runs if run.text and not run.font.struck]
        if look.fill is None:
            # A cell that is all white may stand on a table style's colour, which is not known here.
            seen = [run for run in seen if run.font.style.colour != WHITE] or seen
        return list(with_underlined_signs(_drawn(run, look.fill) for run in seen))


def refuse_if_vast(cells: int) -> None:
    """A sheet is held as one block, from its first cell to its last."""
    if cells > MOST_CELLS:
        raise UnreadableDocument(
            f"The workbook spans over {MOST_CELLS:,} cells. Delete what lies far from the "
            "table, or save its sheet as CSV."
        )


def colour_name(rgb: str) -> str | None:
    """None for black."""
    return None if rgb[-6:] in ("", "000000") else rgb[-6:].upper()


def _drawn(run: CellRun, fill: str | None) -> Text:
    text = private_as_drawn(as_drawn(run.text, run.font.name), "Symbol")
    return Text(text, replace(run.font.style, highlight=fill) if fill else run.font.style)


def _formatted(value: object, number_format: str) -> str | None:
    """None if the format does not fit the value."""
    if isinstance(value, str) and number_format == GENERAL:
        return value
    if isinstance(value, float) and number_format in (GENERAL, "@"):
        # Excel shortens a long number to fit its column, which would lose digits.
        return f"{value:.15g}".upper() if abs(value) >= 1e10 else str(format_value(value))
    if isinstance(value, datetime.timedelta):
        value = value / datetime.timedelta(days=1)
    if len(number_format) > _LONGEST_FORMAT:
        return None
    try:
        shown = str(format_value(value, number_format))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return None
    if isinstance(value, str):
        return shown
    return None if shown.startswith("###") else " ".join(shown.split())


@lru_cache(maxsize=4096, typed=True)
def _in_format(number: float, number_format: str) -> object:
    return _as_code(number, _formatted(number, number_format))


def _as_code(number: float, shown: str | None) -> object:
    code = _CODE.fullmatch(shown or "")
    if code is None or shown == f"{number:.15g}" or (number % 1 == 0 and "." in code[1]):
        return number
    return shown if float(re.sub("[ -]", "", code[1])) == number else number
