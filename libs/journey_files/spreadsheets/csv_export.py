"""CSV that opens rightly in a spreadsheet, in which no cell becomes a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence

# With the apostrophes of earlier guarding, so that reading gives back just what was written.
_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]|'*[\t\r]")


def escape_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text[1:]) else text


def csv_rows(rows: Iterable[Sequence[object]]) -> bytes:
    """All is quoted, or a spreadsheet that cuts at semicolons would find new cells within."""
    written = io.StringIO()
    csv.writer(written, quoting=csv.QUOTE_ALL).writerows(
        ["" if cell is None else escape_formula(str(cell)) for cell in row] for row in rows
    )
    return written.getvalue().encode()


def csv_file(header: Sequence[str], rows: Iterable[Sequence[object]] = ()) -> bytes:
    """Without the mark, Excel would not take it for UTF-8."""
    return codecs.BOM_UTF8 + csv_rows([header, *rows])
