"""Blocks of code, whose spaces and empty lines a PDF has only as distances."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from more_itertools import split_when

from journey_ingest.parsing.pdf.layout.paragraphs import PdfParagraph
from journey_ingest.parsing.pdf.page.lines import Line, Stretch, same_size
from journey_ingest.parsing.pdf.page.words import Word
from journey_ingest.parsing.prose.code import reads_as_code

_MONOSPACE = re.compile(
    r"courier|consol|menlo|monaco|mono(?!type)|nimbusmon|code|^(?:cm|sf)\w{0,2}tt", re.IGNORECASE
)
# Distances are in ems of the type at hand.
_WIDEST_STEP = 4.5
_WIDEST_LEADING = 1.8
_USUAL_LEADING = 1.2
_NARROWEST_LETTER = 0.3


def take_code_blocks(words: list[Word]) -> tuple[list[Word], list[Line]]:
    """The other words, and each block as one line that no other is joined to."""
    if not any(map(_MONOSPACE.search, {word.style.font for word in words})):
        return words, []
    others: list[Word] = []
    code_blocks = []
    for rows in _blocks(words):
        lines = list(_typed(rows)) if _is_typewritten(rows[0]) else []
        if reads_as_code(lines):
            code_blocks.append(_code_block(rows, "\n".join(lines)))
        else:
            others += (word for row in rows for word in row)
    return others, code_blocks


def with_code_blocks(
    paragraphs: list[PdfParagraph], page: int, lines: list[Line]
) -> list[PdfParagraph]:
    """Each follows the nearest paragraph above it in its column."""
    placed = list(paragraphs)
    for code_block in (line for line in lines if line.is_code):
        above = [
            (last.baseline, position + 1)
            for position, paragraph in enumerate(placed)
            if (last := paragraph.lines[-1]).baseline < code_block.baseline
            and last.left < code_block.right
            and code_block.left - _WIDEST_STEP * code_block.size < last.right
        ]
        _, position = max(above, default=(0, 0))
        placed.insert(position, PdfParagraph(page, [code_block], text=code_block.text))
    return placed


def _blocks(words: list[Word]) -> list[list[list[Word]]]:
    """Rows of words, of which those in a typewriter's font are together with their like."""
    rows: list[list[Word]] = []
    for word in words:
        if rows and abs(word.baseline - rows[-1][0].baseline) < 0.5 * word.style.size:
            rows[-1].append(word)
        else:
            rows.append([word])
    return list(split_when(rows, lambda above, row: not _goes_on(above, row)))


def _goes_on(above: list[Word], row: list[Word]) -> bool:
    size = row[0].style.size
    is_near = 0 < row[0].baseline - above[0].baseline < _WIDEST_STEP * size
    is_alike = same_size(above[0].style.size, size)
    return is_near and is_alike and _is_typewritten(above) and _is_typewritten(row)


def _is_typewritten(row: list[Word]) -> bool:
    return all(_MONOSPACE.search(word.style.font) for word in row)


def _typed(rows: list[list[Word]]) -> Iterator[str]:
    size = rows[0][0].style.size
    widths = [(word.right - word.left) / len(word.text) for row in rows for word in row]
    letter = max(median(widths), _NARROWEST_LETTER * size)
    steps = [below[0].baseline - above[0].baseline for above, below in pairwise(rows)]
    leading = min(steps, default=0)
    leading = leading if size <= leading < _WIDEST_LEADING * size else _USUAL_LEADING * size
    margin = min(row[0].left for row in rows)
    for row, step in zip(rows, [leading, *steps], strict=True):
        yield from [""] * (round(step / leading) - 1)
        line = ""
        end = margin
        for word in row:
            spaces = max(round((word.left - end) / letter), bool(line) and word.spaced)
            line += " " * spaces + word.text
            end = word.right
        yield line


def _code_block(rows: list[list[Word]], text: str) -> Line:
    first = rows[0][0]
    return Line(
        stretches=[Stretch("base", text)],
        left=min(row[0].left for row in rows),
        right=max(row[-1].right for row in rows),
        baseline=first.baseline,
        size=first.style.size,
        bold=False,
        angle=first.style.angle,
        first_word_width=first.right - first.left,
        is_row=True,
        is_code=True,
    )
