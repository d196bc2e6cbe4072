"""Rich text that has been reworded as plain text, by a model or an API client."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from uuid import UUID

from journey_contracts.rich_text import (
    MOST_COLUMNS,
    MOST_ROWS,
    Block,
    Inline,
    ListItem,
    PlacedImage,
    RichText,
    Table,
    TableCell,
    TextRun,
    from_plain,
    inline_text,
    plain_text,
    unless_plain,
)


def reworded(before: RichText | None, text: str) -> RichText | None:
    """Each paragraph, list or table cell that still reads the same keeps its formatting."""
    if before is None or plain_text(before) == text:
        return before
    known = {plain_text(part): part for part in _parts(before)}
    cells = {
        inline_text(cell.content): cell.model_copy(update={"columns": 1, "rows": 1})
        for block in before
        if isinstance(block, Table)
        for row in block.rows
        for cell in row
    }
    blocks = tuple(
        block
        for part in filter(None, text.split("\n\n"))
        for block in known.get(part) or _as_table(part, cells) or from_plain(part)
    )
    return unless_plain(blocks) if plain_text(blocks) == text else None


def with_only(blocks: RichText | None, images: Collection[UUID]) -> RichText | None:
    """Without the other images."""

    def kept(content: Iterable[Inline]) -> dict[str, tuple[Inline, ...]]:
        shown = (
            inline
            for inline in content
            if not isinstance(inline, PlacedImage) or inline.id in images
        )
        return {"content": tuple(shown)}

    left: list[Block] = []
    for block in blocks or ():
        if isinstance(block, Table):
            rows = (
                tuple(cell.model_copy(update=kept(cell.content)) for cell in row)
                for row in block.rows
            )
            left.append(Table(rows=tuple(rows)))
        elif (trimmed := block.model_copy(update=kept(block.content))).content:
            left.append(trimmed)
    return unless_plain(tuple(left))


def _parts(blocks: RichText) -> Iterator[RichText]:
    """What an empty line parts in the plain text."""
    for is_list, group in groupby(blocks, lambda block: isinstance(block, ListItem)):
        run = tuple(group)
        yield from [run] if is_list else ((block,) for block in run)


def _as_table(text: str, cells: dict[str, TableCell]) -> RichText:
    rows = [[cell.strip() for cell in line.split("|")] for line in text.split("\n")]
    if not cells or len(rows) > MOST_ROWS or not all(1 < len(row) <= MOST_COLUMNS for row in rows):
        return ()
    built = (
        tuple(cells.get(cell) or TableCell(content=(TextRun(text=cell),)) for cell in row)
        for row in rows
    )
    return (Table(rows=tuple(built)),)
