"""Reads a large text file a line at a time, whether or not it is compressed."""

import codecs
import csv
import gzip
import io
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from journey_files.text.characters import fold_heading
from journey_files.text.decoding import decode
from journey_files.zip_archive import ZIP
from journey_runtime import Hopeless

_OPENING_BYTES = 64 * 1024
_HEADER_WITHIN = 30
# A whole ontology in JSON may be one line.
_LONGEST_LINE = 200_000_000
_SEPARATORS = "\t,;|"
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class UnreadableText(Hopeless):
    """The message names the cause, and leaves the file's name to the caller."""


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError) or error.encoding != "utf-8":
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# A file of gigabytes can't be judged by its opening, so each byte that is no UTF-8 decides.
codecs.register_error("windows-1252", _as_windows_1252)


@contextmanager
def open_decompressed(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            is_packed = file.peek(2).startswith(b"\x1f\x8b")
            yield cast(BinaryIO, gzip.GzipFile(fileobj=file)) if is_packed else file
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise UnreadableText("It is cut short or damaged. Download it again.") from None
    except OSError as error:
        raise UnreadableText(f"{error.strerror}.") from None


def read_lines(path: Path) -> Iterator[str]:
    with open_decompressed(path) as file:
        encoding = "utf-16" if file.read(2) in _UTF16 else "utf-8-sig"
        file.seek(0)
        try:
            text = io.TextIOWrapper(file, encoding, "windows-1252")
            while line := text.readline(_LONGEST_LINE + 1):
                if len(line) > _LONGEST_LINE:
                    raise UnreadableText(f"It has a line of over {_LONGEST_LINE:,} characters.")
                yield line
        except UnicodeError:
            raise UnreadableText("Its text is damaged.") from None


def first_lines(path: Path) -> list[str]:
    with open_decompressed(path) as file:
        opening = file.read(_OPENING_BYTES)
    if not opening.strip():
        raise UnreadableText("It is empty.")
    if opening.startswith(ZIP):
        raise UnreadableText("It is a zip archive or a workbook. Unpack it, or save it as CSV.")
    decoded = decode(opening)
    if decoded is None:
        raise UnreadableText("It is not text.")
    return [f"{line[:2000]}\n" for line in decoded.text.splitlines()[:_HEADER_WITHIN]]


def read_columns(path: Path, *columns: str) -> Iterator[tuple[int, Sequence[str]]]:
    """Each row's line number, and its cells under these headings.

    A column may be given as "one|other", and one that ends in "?" may be absent.
    """
    text = read_lines(path)
    for before, line in enumerate(text, 1):
        for separator in _SEPARATORS:
            headings = [_key(cell) for cell in line[:2000].split(separator)]
            if places := _places(headings, columns):
                yield from _rows(csv.reader(text, delimiter=separator), places, before)
                return
        if before == _HEADER_WITHIN:
            break
    wanted = ", ".join(column.replace("|", " or ") for column in columns if column[-1] != "?")
    raise UnreadableText(f"No line near the top has the headings {wanted}.")


def _key(heading: str) -> str:
    return "".join(filter(str.isalnum, fold_heading(heading)))


def _places(headings: list[str], columns: Sequence[str]) -> list[int | None] | None:
    places = []
    for column in columns:
        names = (name for name in map(_key, column.split("|")) if name in headings)
        places.append(next(map(headings.index, names), None))
        if places[-1] is None and not column.endswith("?"):
            return None
    return places


def _rows(
    reader: Any, places: Sequence[int | None], before: int
) -> Iterator[tuple[int, Sequence[str]]]:
    try:
        for row in reader:
            found = [row[at].strip() if at is not None and at < len(row) else "" for at in places]
            if any(found):
                yield before + reader.line_num, found
    except csv.Error:
        line = before + reader.line_num
        raise UnreadableText(f"A quotation mark before line {line} is never closed.") from None
