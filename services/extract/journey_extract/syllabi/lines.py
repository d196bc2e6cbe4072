"""Puts chunks back together as the lines of their document, each line once."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from journey_contracts.documents import Chunk, Place

# No objective or row of a schedule is longer. It also bounds the work of every pattern.
LONGEST_LINE = 4_000
_CELL_BREAK = re.compile(r"(?:^| )\|(?= |$)")
_NOTES = "Speaker notes:"


@dataclass(frozen=True)
class DocumentLine:
    number: int
    text: str
    chunk: Chunk
    depth: int = 0
    """Of a heading, from 1. Other lines have none."""

    @cached_property
    def cells(self) -> list[str]:
        """Empty unless it is a row of a table."""
        cells = [cell.strip() for cell in _CELL_BREAK.split(self.text)]
        return cells if len(cells) > 1 and not self.depth else []

    @property
    def headings(self) -> list[str]:
        return _headings(self.chunk)

    @property
    def place(self) -> Place:
        return Place(**self.chunk.model_dump(include=set(Place.model_fields)))


def lines_of(chunks: Sequence[Chunk]) -> list[DocumentLine]:
    lines: list[DocumentLine] = []
    for before, chunk in zip([None, *chunks], chunks, strict=False):
        new_headings = list(_new_headings(before, chunk))
        for depth, heading in new_headings:
            lines.append(DocumentLine(len(lines), heading[:LONGEST_LINE], chunk, depth))
        text = chunk.text
        if before and not new_headings and (repeated := _overlap(before, chunk)):
            # The overlap may end between two sentences of one paragraph.
            rest, _, text = text[repeated:].partition("\n")
            if rest and lines:
                lines[-1] = replace(lines[-1], text=(lines[-1].text + rest)[:LONGEST_LINE])
        for line in text.split("\n"):
            line = " ".join(line.split())[:LONGEST_LINE]
            if line == _NOTES:
                break
            # A section with no text of its own repeats its heading.
            if line and not (lines and lines[-1].depth and lines[-1].text == line):
                lines.append(DocumentLine(len(lines), line, chunk))
    return lines


def _headings(chunk: Chunk) -> list[str]:
    return [" ".join(part.split()) for part in chunk.heading.split(" > ") if part.strip()]


def _new_headings(before: Chunk | None, chunk: Chunk) -> Iterator[tuple[int, str]]:
    old = _headings(before) if before else []
    new = _headings(chunk)
    shared = 0
    while shared < min(len(old), len(new)) and old[shared] == new[shared]:
        shared += 1
    if old != new:
        # Going back to an outer heading ends the inner section too.
        shared = max(min(shared, len(new) - 1), 0)
    return enumerate(new[shared:], start=shared + 1)


def _overlap(before: Chunk, chunk: Chunk) -> int:
    """How many characters at its start repeat the end of the chunk before."""
    if (before.page, before.slide) != (chunk.page, chunk.slide) or chunk.local_start is not None:
        return 0
    tail = before.text[-LONGEST_LINE:]
    for gap in re.finditer(r"\s", tail):
        end = len(tail) - gap.end()
        if chunk.text[end : end + 1].isspace() and chunk.text.startswith(tail[gap.end() :]):
            return end
    return 0
