"""What a person sees in the cells of a table of questions."""

from collections import defaultdict
from dataclasses import replace

from journey_files.documents.html.cells import html_in_cell
from journey_files.documents.model import (
    Block,
    Inline,
    Paragraph,
    Picture,
    Text,
    Unread,
    UnreadableDocument,
)
from journey_files.spreadsheets.csv_export import unescape_formula
from journey_files.spreadsheets.tables import Column, Row, Table

CellObject = Picture | Unread


class Cells:
    def __init__(self, table: Table, is_literal: bool) -> None:
        """In a table that `is_literal`, what looks like HTML is text."""
        self._sheet = table.source
        self._table = table
        self._is_literal = is_literal
        self._struck = set(self._sheet.struck_cells()) if self._sheet else set()
        self._elsewhere: dict[int, list[tuple[int, CellObject]]] = defaultdict(list)
        for (row, column), found in sorted(self._sheet.objects.items()) if self._sheet else ():
            self._elsewhere[row + 1] += ((column, drawing) for drawing in found)

    def blocks(self, row: Row, column: Column) -> list[Block]:
        """Its text, and then its pictures."""
        found: list[Inline] = [*self.objects(row, column)]
        return [*self.text(row, column), *([Paragraph(found)] if found else [])]

    def text(self, row: Row, column: Column) -> list[Block]:
        if not row[column]:
            return []
        try:
            if not self._is_literal and (blocks := html_in_cell(row[column])) is not None:
                return blocks
        except UnreadableDocument:
            return [Paragraph([Text(row[column]), Unread("A cell's HTML could not be read.")])]
        if self._sheet is None:
            return [Paragraph([Text(row[column])])]
        content = self._sheet.text(row.place_of(column))
        if content and isinstance(first := content[0], Text):
            content[0] = replace(first, text=unescape_formula(first.text))
        return [Paragraph(content)]

    def objects(self, row: Row, column: Column) -> list[CellObject]:
        if self._sheet is None or column not in self._table.places:
            return []
        return self._sheet.objects_in(row.place_of(column))

    def is_unseen(self, row: Row, column: Column) -> bool:
        """Whether it has something that is struck out, or in a hidden column."""
        if self._sheet is None or column not in self._table.places:
            return False
        _, place = cell = row.place_of(column)
        return cell in self._struck or (place in self._sheet.hidden_columns and bool(row[column]))

    def is_hidden(self, row: Row) -> bool:
        return self._sheet is not None and row.number - 1 in self._sheet.hidden_rows

    def beside(self, row: Row, read: set[Column]) -> list[tuple[str, CellObject]]:
        """What lies in a row but in none of these columns, each with the heading above it."""
        if self._sheet is None or row.number not in self._elsewhere:
            return []
        unwanted = {place for column, place in self._table.places.items() if column in read}
        return [
            (self._heading_at(place), found)
            for place, found in self._elsewhere[row.number]
            if place not in unwanted and place not in self._sheet.hidden_columns
        ]

    def rows_with_objects(self) -> set[int]:
        hidden = self._sheet.hidden_rows if self._sheet else ()
        return {number for number in self._elsewhere if number - 1 not in hidden}

    def _heading_at(self, place: int) -> str:
        header = self._table.header
        return header[place] if place < len(header) else ""
