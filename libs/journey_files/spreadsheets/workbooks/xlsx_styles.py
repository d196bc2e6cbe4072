"""The fonts, fills and number formats of an XLSX workbook."""

import re

from xlrd.formatting import std_format_strings

from journey_files.documents.model import Style
from journey_files.documents.office.markup import SCRIPTS, Element, name_of
from journey_files.spreadsheets.workbooks.sheets import (
    GENERAL,
    LOCAL_DATE_FORMATS,
    WHITE,
    CellFormat,
    CellRun,
    Font,
    colour_name,
)

# A file names these by number alone.
_BUILT_IN: dict[int, str] = std_format_strings | LOCAL_DATE_FORMATS
_OFF = ("0", "false", "none")
_BLACKS = {("theme", "1"), ("indexed", "0"), ("indexed", "8"), ("indexed", "64")}
_WHITES = {("theme", "0"), ("indexed", "1"), ("indexed", "9"), ("indexed", "65")}
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


def cell_formats(styles: Element) -> list[CellFormat]:
    """A cell names one by its place in this list."""
    fonts = dict(enumerate(map(_font, styles.iterfind("{*}fonts//{*}font"))))
    fills = dict(enumerate(map(_fill, styles.iterfind("{*}fills//{*}fill"))))
    formats = _BUILT_IN | {
        int(own.get("numFmtId", "0")): own.get("formatCode") or GENERAL
        for own in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return [
        CellFormat(
            font=fonts.get(int(look.get("fontId", "0")), Font()),
            fill=fills.get(int(look.get("fillId", "0"))),
            number_format=formats.get(int(look.get("numFmtId", "0")), GENERAL),
        )
        for look in styles.iterfind("{*}cellXfs//{*}xf")
    ]


def runs_in(string: Element) -> list[tuple[str, Font | None]]:
    """Empty for a text in one font. A run with no font has its cell's."""
    runs: list[tuple[str, Font | None]] = []
    for run in string.iterfind("{*}r"):
        font = run.find("{*}rPr")
        runs.append((_text_in(run), None if font is None else _font(font)))
    return [(_text_in(string), None), *runs] if runs else []


def with_runs(look: CellFormat, runs: list[tuple[str, Font | None]]) -> CellFormat:
    return look._replace(runs=tuple(CellRun(text, font or look.font) for text, font in runs))


def _text_in(element: Element) -> str:
    text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), element.findtext("{*}t") or "")
    return text.replace("\r\n", "\n")


def _font(font: Element) -> Font:
    given = {name_of(child): child.get("val", "") for child in font}

    def is_on(name: str) -> bool:
        return given.get(name, "0") not in _OFF

    style = Style(
        bold=is_on("b"),
        italic=is_on("i"),
        underline=is_on("u"),
        script=SCRIPTS.get(given.get("vertAlign")),
        colour=_colour(font.find("{*}color")),
    )
    return Font(style, is_on("strike"), given.get("name") or given.get("rFont"))


def _fill(fill: Element) -> str | None:
    pattern = fill.find("{*}patternFill")
    if pattern is None:
        return "gradient" if len(fill) else None
    if pattern.get("patternType", "none") == "none":
        return None
    colour = _colour(pattern.find("{*}fgColor"))
    return None if colour == WHITE else colour or "000000"


def _colour(colour: Element | None) -> str | None:
    if colour is None:
        return None
    for kind in ("theme", "indexed"):
        if (number := colour.get(kind)) is not None:
            if tint := round(float(colour.get("tint", "0")), 2):
                return f"{kind} {number} {tint}"
            if (kind, number) in _BLACKS:
                return None
            return WHITE if (kind, number) in _WHITES else f"{kind} {number}"
    return colour_name(colour.get("rgb", ""))
