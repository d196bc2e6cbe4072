"""Tables whose cells span rows and columns, as Word and web pages have them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

_WIDEST_SPAN = 63  # Word's own limit on columns


class Cell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


def spread(rows: Sequence[Sequence[Cell]]) -> Iterator[list[str]]:
    """A cell merged downward is repeated, so that each row can be quoted alone."""
    hanging: dict[int, tuple[str, int]] = {}
    for index, cells in enumerate(rows):
        hanging = {column: held for column, held in hanging.items() if held[1] > index}
        texts = {column: text for column, (text, _) in hanging.items()}
        column = 0
        for cell in cells:
            while column in texts:
                column += 1
            for offset in range(max(1, min(cell.columns, _WIDEST_SPAN))):
                texts[column + offset] = "" if offset else cell.text
                hanging[column + offset] = texts[column + offset], index + cell.rows
        yield [texts.get(column, "") for column in range(max(texts, default=-1) + 1)]
