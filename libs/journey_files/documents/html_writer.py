"""Rich text as HTML that is well-formed as XML too, with all text escaped and no inline styles.

`read_html` reads it back unchanged.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby, pairwise
from typing import NamedTuple

from journey_contracts.rich_text import (
    Block,
    Formula,
    Inline,
    ListItem,
    Paragraph,
    PlacedImage,
    Table,
    TableCell,
    TextRun,
)
from journey_files.formulas import UnreadableFormula, mathml
from journey_files.text.characters import xml_safe
from journey_files.text.list_numbers import list_number

BULLET = "•"
LIST_TYPES = {
    "1": "decimal",
    "a": "lower-alpha",
    "A": "upper-alpha",
    "i": "lower-roman",
    "I": "upper-roman",
}
# Moodle's filters, MathJax 2 and MathJax 3 each leave such text as it is, and so does our reader.
LITERAL_CLASSES = ("nolink", "tex2jax_ignore", "mathjax_ignore")

_LIKE_A_FORMULA = re.compile(r"\\|\$\$|\$$|«")
_LIKE_A_SIGN = re.compile(r"\s*[<>+＜＞＋]\s*")
_LONGEST_LIST = 100


def as_mathml(formula: Formula) -> str:
    try:
        return mathml(formula.latex)
    except UnreadableFormula:
        return _escaped(formula.text or formula.latex)


def as_mathjax(formula: Formula) -> str:
    """For a platform that typesets LaTeX itself, as Moodle and Canvas do."""
    return rf"\({_escaped(formula.latex)}\)"


class _Numbering(NamedTuple):
    type: str
    """A key of LIST_TYPES, or the bullet."""
    number: int = 0

    @property
    def label(self) -> str:
        if self.type == BULLET:
            return BULLET
        return list_number(self.number, LIST_TYPES[self.type]) + "."

    @property
    def following(self) -> "_Numbering":
        return _Numbering(self.type, self.number + 1)


# "c." is taken for a letter, and "i." for a numeral, unless the item before says otherwise.
_NUMBERINGS = {
    numbering.label: numbering
    for numbering in (
        *(_Numbering(kind, number) for kind in "iI1" for number in range(1, _LONGEST_LIST + 1)),
        *(_Numbering(kind, number) for kind in "aA" for number in range(1, 27) if number != 9),
        _Numbering(BULLET),
    )
}


@dataclass(frozen=True, slots=True)
class HtmlWriter:
    image_address: Callable[[PlacedImage], str]
    write_formula: Callable[[Formula], str] = as_mathml
    """Gives markup, which is not escaped again."""
    strict: bool = False
    """Keeps to QTI 2's XHTML, which has no `u`, no `border`, and no `type` or `start` of a list."""

    def blocks(self, blocks: Iterable[Block]) -> str:
        written = []
        for _, group in groupby(blocks, type):
            alike = list(group)
            if items := [block for block in alike if isinstance(block, ListItem)]:
                written.append(self._real_lists(items) or self._labelled_paragraphs(items))
            for block in alike:
                if isinstance(block, Paragraph):
                    written.append(f"<p>{self.inlines(block.content)}</p>")
                elif isinstance(block, Table):
                    written.append(self._table(block))
        return "".join(written)

    def inlines(self, content: Iterable[Inline]) -> str:
        return "".join(map(self._inline, content))

    def _inline(self, inline: Inline) -> str:
        if isinstance(inline, Formula):
            return self.write_formula(inline)
        if isinstance(inline, PlacedImage):
            address = _escaped(self.image_address(inline))
            return f'<img src="{address}" alt="{_escaped(inline.alt)}"/>'
        return self._run(inline)

    def _run(self, run: TextRun) -> str:
        written = _escaped(run.text).replace("\n", "<br/>")
        if _LIKE_A_FORMULA.search(run.text) or (run.underline and _LIKE_A_SIGN.fullmatch(run.text)):
            written = f'<span class="{" ".join(LITERAL_CLASSES)}">{written}</span>'
        if run.underline and self.strict:
            written = f'<span class="underline">{written}</span>'
        tags = {
            "sup": run.script == "superscript",
            "sub": run.script == "subscript",
            "u": run.underline and not self.strict,
            "em": run.italic,
            "strong": run.bold,
        }
        for tag in filter(tags.get, tags):
            written = f"<{tag}>{written}</{tag}>"
        return written

    def _real_lists(self, items: Sequence[ListItem]) -> str | None:
        """None if a browser would not draw these labels, or the levels skip a step."""
        levels = [-1, *(item.level for item in items)]
        if any(level > before + 1 for before, level in pairwise(levels)):
            return None
        written = []
        open_lists: list[_Numbering] = []
        for item in items:
            while len(open_lists) > item.level + 1:
                written.append(_list_end(open_lists.pop()))
            before = open_lists.pop() if len(open_lists) > item.level else None
            if before and before.following.label == item.label:
                written.append("</li>")
                open_lists.append(before.following)
            elif (first := _NUMBERINGS.get(item.label)) and (start := self._list_start(first)):
                written.append((_list_end(before) if before else "") + start)
                open_lists.append(first)
            else:
                return None
            written.append(f"<li>{self.inlines(item.content)}")
        return "".join([*written, *map(_list_end, reversed(open_lists))])

    def _list_start(self, first: _Numbering) -> str | None:
        if first.type == BULLET:
            return "<ul>"
        attributes = f' type="{first.type}"' if first.type != "1" else ""
        attributes += f' start="{first.number}"' if first.number != 1 else ""
        return None if attributes and self.strict else f"<ol{attributes}>"

    def _labelled_paragraphs(self, items: Sequence[ListItem]) -> str:
        """They show the right labels on any platform, with no style sheet."""
        return "".join(
            f'<p class="list-item level-{item.level}">'
            f'<span class="list-label">{_escaped(item.label)}</span> '
            f"{self.inlines(item.content)}</p>"
            for item in items
        )

    def _table(self, table: Table) -> str:
        rows = [self._row(row) for row in table.rows]
        first = table.rows[0]
        is_headed = bool(first) and all(cell.is_header and cell.rows == 1 for cell in first)
        head = f"<thead>{rows.pop(0)}</thead>" if is_headed and len(rows) > 1 else ""
        classes = "rich-table lab-table" if table.is_lab_table else "rich-table"
        border = "" if self.strict else ' border="1"'
        return f'<table class="{classes}"{border}>{head}<tbody>{"".join(rows)}</tbody></table>'

    def _row(self, cells: Sequence[TableCell]) -> str:
        scope = "col" if all(cell.is_header for cell in cells) else "row"
        written = []
        for cell in cells:
            tag = "th" if cell.is_header else "td"
            attributes = f' scope="{scope}"' if cell.is_header else ""
            attributes += f' colspan="{cell.columns}"' if cell.columns > 1 else ""
            attributes += f' rowspan="{cell.rows}"' if cell.rows > 1 else ""
            written.append(f"<{tag}{attributes}>{self.inlines(cell.content)}</{tag}>")
        return f"<tr>{''.join(written)}</tr>"


def _list_end(last: _Numbering) -> str:
    return "</li></ul>" if last.type == BULLET else "</li></ol>"


def _escaped(text: str) -> str:
    return escape(xml_safe(text))
