"""Reads a large text file a line at a time, whether or not it is compressed."""

import csv
import gzip
import io
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from journey_files.text.characters import fold_heading
from journey_files.text.decoding import Decoded, decode
from journey_files.zip_archive import ZIP
from journey_runtime import Hopeless

_OPENING_BYTES = 1024**2
_HEADER_WITHIN = 30
# A whole ontology in JSON may be one line.
_LONGEST_LINE = 200_000_000
_SEPARATORS = "\t,;|"


class UnreadableText(Hopeless):
    """The message names the cause, and leaves the file's name to the caller."""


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
    """A file of gigabytes is read in the encoding of its opening."""
    encoding = _opening(path).encoding
    with open_decompressed(path) as file:
        text = io.TextIOWrapper(file, "utf_8_sig" if encoding == "utf_8" else encoding)
        try:
            while line := text.readline(_LONGEST_LINE + 1):
                if len(line) > _LONGEST_LINE:
                    raise UnreadableText(f"It has a line of over {_LONGEST_LINE:,} characters.")
                yield line
        except UnicodeError:
            raise UnreadableText(
                "Its text is damaged, or is not UTF-8. Save it as UTF-8."
            ) from None


def first_lines(path: Path) -> list[str]:
    text = _opening(path).text
    if not text.strip():
        raise UnreadableText("It is empty.")
    return [f"{line[:2000]}\n" for line in text.splitlines()[:_HEADER_WITHIN]]


def encoding_warning(path: Path) -> str | None:
    return _opening(path).warning


def _opening(path: Path) -> Decoded:
    with open_decompressed(path) as file:
        opening = bytearray(file.read(_OPENING_BYTES))
        # It must not end within a character.
        while not opening[-2:].isascii() and (more := file.read(2)):
            opening += more
    if opening.startswith(ZIP):
        raise UnreadableText("It is a zip archive or a workbook. Unpack it, or save it as CSV.")
    if (decoded := decode(bytes(opening))) is None:
        raise UnreadableText("It is not text, or is in an old encoding. Save it as UTF-8.")
    return decoded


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
