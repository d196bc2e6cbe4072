"""Walks the elements in order, and cuts what they show into paragraphs and tables."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from journey_contracts.rich_text import MOST_COLUMNS
from journey_files.documents.html.computed_styles import ComputedStyle, computed_style, is_left_out
from journey_files.documents.html.equations import formula_in
from journey_files.documents.html.images import Fetch, embedded, linked_file
from journey_files.documents.html.lists import ListCounter, as_label
from journey_files.documents.html.markup import Element, classes_of, number_in, tag_of
from journey_files.documents.html.paragraphs import OpenParagraph
from journey_files.documents.html.style_sheets import Declarations, StyleSheet
from journey_files.documents.model import (
    Block,
    Cell,
    Paragraph,
    TableBlock,
    Text,
    has_content,
    paragraphs,
)

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = {"ol", "ul", "menu", "dir"}
_ROW_GROUPS = {"thead": 0, "tbody": 1, "tfoot": 2}
_BLOCKS = {
    *("html", "body", "p", "div", "blockquote", "pre", "center", "address", "hr", "li", "dl"),
    *("dt", "dd", "section", "article", "main", "aside", "nav", "header", "footer", "hgroup"),
    *("figure", "figcaption", "details", "summary", "dialog", "form", "fieldset", "legend"),
    *("table", "caption", "tr", "td", "th", "prompt", *_HEADINGS, *_LISTS, *_ROW_GROUPS),
}
_BLOCK_DISPLAYS = {"block", "flex", "grid", "list-item", "table", "table-row", "table-cell"}
_SECTION_TAGS = {"table", "h1", "h2"}
_LEVEL = re.compile(r"\blevel-?(\d)\b")


@dataclass(frozen=True, slots=True)
class _Context:
    look: ComputedStyle
    numbering: ListCounter | None = None
    lists: int = 0
    """How many lists it is inside."""
    heading: int | None = None
    is_code: bool = False


class Flow:
    def __init__(self, sheet: StyleSheet, fetch: Fetch) -> None:
        self._sheet = sheet
        self._fetch = fetch
        self._blocks: list[Block] = []
        self._open = OpenParagraph()
        self._label: Text | None = None
        """It waits for its item's first paragraph."""

    def read(self, root: Element) -> list[Block]:
        look = computed_style(root, self._sheet.of(root), ComputedStyle(), is_inline=False)
        return self._apart(root, _Context(look))

    def _apart(self, element: Element, context: _Context) -> list[Block]:
        """Reads what is inside the element, and leaves the present paragraph as it is."""
        outside = self._blocks, self._open, self._label
        blocks: list[Block] = []
        self._blocks = blocks
        self._open = OpenParagraph()
        self._label = None
        self._inside(element, context)
        self._end_paragraph(context)
        self._blocks, self._open, self._label = outside
        return blocks

    def _inside(self, parent: Element, context: _Context) -> None:
        if any(tag_of(child) == "tr" for child in parent) and tag_of(parent) in ("body", "html"):
            # A selection within a table is copied without the table's own tags.
            self._table(parent, context)
            return
        self._write(parent.text, context)
        for child in parent:
            self._element(child, context)
            self._write(child.tail, context)

    def _write(self, text: str | None, context: _Context) -> None:
        if text and context.look.shows_text:
            self._open.write(text, context.look)

    def _element(self, element: Element, outer: _Context) -> None:
        tag = tag_of(element)
        css = self._sheet.of(element)
        if not tag or (tag != "script" and is_left_out(element, css)):
            return
        is_block = self._is_block(tag, css, outer)
        look = computed_style(element, css, outer.look, is_inline=not is_block)
        context = outer if look is outer.look else replace(outer, look=look)
        if (formula := formula_in(element)) is not None:
            self._open.add(formula if look.is_seen else [])
        elif thing := embedded(element, self._fetch):
            self._open.add([thing] if look.is_seen else [])
        elif tag == "br":
            self._open.write_exactly("\n", look)
        elif "mso-tab-count" in css:
            self._open.write_exactly("\t", look)
        elif css.get("mso-list") == "ignore" or "list-label" in classes_of(element):
            self._typed_label(element, context)
        elif is_block and outer.is_code:
            # A highlighter may make a block of each line.
            self._open.end_line(look)
            self._inside(element, context)
            self._open.end_line(look)
        elif is_block:
            self._end_paragraph(outer)
            context = self._entered(element, css, context)
            if tag == "table" and not self._only_lays_out(element):
                self._table(element, context)
            else:
                self._inside(element, context)
            self._end_paragraph(context)
            if tag == "li" or context.lists != outer.lists:
                self._label = None
        elif tag != "script":
            self._write("“" if tag == "q" else None, context)
            self._inside(element, context)
            self._write("”" if tag == "q" else None, context)
            if tag == "a" and (file := linked_file(element)):
                self._open.add([file])

    def _is_block(self, tag: str, css: Declarations, outer: _Context) -> bool:
        display = css.get("display", "")
        if display == "inline" and tag in ("p", "div"):
            return False
        # A line of code that only its style makes a block has its own line feed.
        return tag in _BLOCKS or (display in _BLOCK_DISPLAYS and not outer.is_code)

    def _entered(self, block: Element, css: Declarations, context: _Context) -> _Context:
        tag = tag_of(block)
        if tag in _LISTS:
            items = sum(1 for _ in self._shown(block, {"li"})) if "reversed" in block.attrib else 0
            counter = ListCounter(block, css, items)
            return replace(context, numbering=counter, lists=context.lists + 1)
        if tag == "li":
            numbering = context.numbering or ListCounter(block, css, 0)
            label = numbering.label(block, css, self._sheet.before(block))
            self._label = Text(label, context.look.style) if label else None
            # Google Docs and Word Online give an item's depth, and may not nest its list.
            depth = number_in(block, "aria-level") or number_in(block, "data-aria-level")
            return replace(context, lists=max(depth or context.lists, 1))
        if tag in _HEADINGS:
            return replace(context, heading=_HEADINGS[tag])
        if tag == "pre":
            return replace(context, is_code=True)
        if level := _LEVEL.search(css.get("mso-list", "")):
            return replace(context, lists=int(level[1]))
        if "list-item" in classes_of(block) and (level := _LEVEL.search(block.get("class", ""))):
            return replace(context, lists=int(level[1]) + 1)
        return context

    def _typed_label(self, span: Element, context: _Context) -> None:
        """Word and `HtmlWriter` write a list's label out, in an element of its own."""
        shown = list(paragraphs(self._apart(span, context)))
        label = " ".join(paragraph.text for paragraph in shown)
        if label := label if "list-label" in classes_of(span) else as_label(label):
            texts = (inline for inline in shown[0].content if isinstance(inline, Text))
            self._label = Text(label, next(texts, Text("")).style)

    def _end_paragraph(self, context: _Context) -> None:
        if not self._open:
            return
        content = self._open.content(context.is_code)
        self._open = OpenParagraph()
        if has_content(content):
            level = max(context.lists - 1, 0)
            paragraph = Paragraph(content, self._label, level, context.heading, context.is_code)
            self._blocks.append(paragraph)
            self._label = None

    def _only_lays_out(self, table: Element) -> bool:
        if table.get("role") in ("presentation", "none"):
            return True
        groups = [table, *self._shown(table, _ROW_GROUPS)]
        rows = [
            [tag_of(cell) for cell in self._shown(row, {"td", "th"})]
            for group in groups
            for row in self._shown(group, {"tr"})
        ]
        if "rich-table" in classes_of(table) or any("th" in row for row in rows):
            return False
        inside = set(map(tag_of, table.iterdescendants()))
        # A highlighter sets code beside its line numbers.
        is_listing = "pre" in inside and len(rows) == 1
        return is_listing or bool(inside & _SECTION_TAGS) or all(len(row) < 2 for row in rows)

    def _table(self, table: Element, context: _Context) -> None:
        groups: list[tuple[int, list[list[Cell]]]] = []
        self._row_group(table, replace(context, numbering=None, lists=0, heading=None), groups)
        groups.sort(key=lambda group: group[0])
        rows = [row for _, group in groups for row in _with_spans_ended(group)]
        self._end_paragraph(context)
        if self._label:
            self._blocks.append(Paragraph([], self._label, max(context.lists - 1, 0)))
            self._label = None
        if any(rows):
            self._blocks.append(TableBlock(rows))

    def _row_group(
        self, group: Element, context: _Context, groups: list[tuple[int, list[list[Cell]]]]
    ) -> None:
        """A caption comes above the table, and so does whatever else stands in no cell."""
        rows: list[list[Cell]] = []
        groups.append((_ROW_GROUPS.get(tag_of(group), _ROW_GROUPS["tbody"]), rows))
        self._write(group.text, context)
        for child in group:
            tag = tag_of(child)
            if tag not in ("tr", *_ROW_GROUPS):
                self._element(child, context)
            elif inner := self._within_table(child, context):
                if tag == "tr":
                    rows.append(self._row(child, inner, is_head=tag_of(group) == "thead"))
                else:
                    self._row_group(child, inner, groups)
            self._write(child.tail, context)

    def _row(self, row: Element, context: _Context, is_head: bool) -> list[Cell]:
        cells = []
        self._write(row.text, context)
        for child in row:
            tag = tag_of(child)
            if tag not in ("td", "th"):
                self._element(child, context)
            elif inner := self._within_table(child, context):
                rows = number_in(child, "rowspan")
                cell = Cell(
                    self._apart(child, inner),
                    columns=max(1, min(number_in(child, "colspan") or 1, MOST_COLUMNS)),
                    rows=1 if rows is None or rows < 0 else rows,
                    is_header=is_head or tag == "th",
                )
                cells.append(cell)
            self._write(child.tail, context)
        return cells

    def _within_table(self, part: Element, outer: _Context) -> _Context | None:
        css = self._sheet.of(part)
        if is_left_out(part, css):
            return None
        return replace(outer, look=computed_style(part, css, outer.look, is_inline=False))

    def _shown(self, parent: Element, tags: Collection[str]) -> Iterator[Element]:
        for child in parent:
            if tag_of(child) in tags and not is_left_out(child, self._sheet.of(child)):
                yield child


def _with_spans_ended(group: list[list[Cell]]) -> list[list[Cell]]:
    """No cell runs past its group of rows, and rowspan="0" runs to the end of it."""
    ends: list[int] = []
    for position, row in enumerate(group):
        ends = [end for end in ends if end > position]
        for cell in row:
            # Each cell that hangs down pushes later rows aside, so a table could grow as a square.
            room = len(group) - position if len(ends) < MOST_COLUMNS else 1
            cell.rows = min(cell.rows or room, room)
            ends += [position + cell.rows] * cell.columns if cell.rows > 1 else []
    return group
