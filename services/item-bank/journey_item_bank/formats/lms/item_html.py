"""The parts of a question as HTML, which Moodle XML and QTI hold them in.

Neither has a place for a vignette, a shared case or columns of options. Our exports write them
as ordinary text, in elements whose classes let a later import tell them apart again.
"""

import copy
import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import NamedTuple
from uuid import UUID

from lxml import etree
from lxml.html import defs

from journey_contracts.base import UUID_PATTERN
from journey_contracts.items import Image, ItemText, Option, SharedCase, only_attached, row_text
from journey_contracts.rich_text import Formula, PlacedImage, RichText, TextRun
from journey_files.documents.html import Fetch, parse_html, read_html
from journey_files.documents.html.markup import tag_of
from journey_files.documents.html_writer import HtmlWriter
from journey_files.documents.model import Block, Paragraph, Picture, Unread, inlines
from journey_files.text.characters import tidy
from journey_item_bank.formats.entries import EntryDraft, Images, tidy_lines
from journey_item_bank.formats.rich_text import as_rich
from journey_item_bank.formats.xml_elements import Element, empty

_OURS = "journey-"
_VIGNETTE = "journey-vignette"
_ATTACHED = "journey-attached"
_LEAD_IN = "journey-lead-in"
_COLUMN = "journey-column"
_CELL = "journey-cell"
# Moodle's and Canvas's own style sheets hide these, unless a class shows them on wider screens.
_HIDING = frozenset({"hidden", "hide", "d-none", "invisible"})
_SHOWING = re.compile(r"\bd-(?:sm|md|lg|xl)-(?!none)")
_FOLDED = "Text that showed only after a click now always shows. It may give the key away."
_OPENING_TAG = re.compile(r"""<(?P<name>[A-Za-z][\w:-]*+)(?:="[^"]*"|[^<>])*+(?P<end>>)?""")
_CASE = re.compile(rf"journey-case-(?P<id>{UUID_PATTERN})-(?P<position>[1-9]\d{{0,3}})\b")


class ItemWriter:
    def __init__(
        self,
        images: Images,
        folder: str,
        write_formula: Callable[[Formula], str],
        strict: bool = False,
    ) -> None:
        """`folder` comes before the name of each image."""
        self._html = HtmlWriter(
            lambda image: f"{folder}/{images[image.id].name}", write_formula, strict
        )

    def stem(self, item: ItemText) -> str:
        case = f" journey-case-{item.case.id}-{item.case.position}" if item.case else ""
        attached = only_attached(item.images, item.rich_vignette, item.rich_lead_in)
        return (
            _div(_VIGNETTE + case, self.text(item.vignette, item.rich_vignette))
            + self._attached(attached)
            + _div(_LEAD_IN, self.text(item.lead_in, item.rich_lead_in))
        )

    def option(self, item: ItemText, option: Option) -> str:
        attached = self._attached(only_attached(option.images, option.rich_text))
        if not item.option_columns:
            return self.text(option.text, option.rich_text) + attached
        cells = (
            f"{self._span(_COLUMN, column)}: {self._span(_CELL, cell)}"
            for column, cell in zip(item.option_columns, option.cells, strict=True)
        )
        return f"<p>{'; '.join(cells)}</p>{attached}"

    def text(self, plain: str, rich: RichText | None) -> str:
        return self._html.blocks(as_rich(tidy_lines(plain), rich))

    def _attached(self, images: Iterable[Image]) -> str:
        placed = (PlacedImage(id=image.id, alt=image.alt) for image in images)
        return _div(_ATTACHED, "".join(f"<p>{self._html.inlines([image])}</p>" for image in placed))

    def _span(self, name: str, text: str) -> str:
        return f'<span class="{name}">{self._html.inlines([TextRun(text=tidy(text))])}</span>'


def _div(classes: str, content: str) -> str:
    return content and f'<div class="{classes}">{content}</div>'


class Html(NamedTuple):
    """One part of a question in a file, and where its images are found."""

    source: str | Element
    fetch: Fetch

    def blocks(self) -> list[Block]:
        root = parse_html(self.source) if isinstance(self.source, str) else self.source
        is_folded = False
        for element in root.iterdescendants(etree.Element):
            classes = element.get("class", "")
            if _HIDING.intersection(classes.split()) and not _SHOWING.search(classes):
                element.set("hidden", "")
            is_folded |= tag_of(element) == "details" and element.get("open") is None
        document = read_html(root, self.fetch)
        remarks = [*document.remarks, *[_FOLDED] * is_folded]
        return [*document.blocks, *(Paragraph([Unread(remark)]) for remark in remarks)]


def plain_html(text: str) -> str:
    return escape(text, quote=False).replace("\n", "<br/>")


def typed_html(text: str) -> str:
    """Text whose line breaks count, and in which HTML may stand."""
    if not re.search(r"</\w+>|<(?:br|img)\b|&#?\w+;", text):
        return plain_html(text)
    lines = "\n".join(map(str.strip, without_false_tags(text).strip().split("\n")))
    return re.sub(r"(?<!>)\n(?!<)", "<br/>", lines)


def without_false_tags(typed: str) -> str:
    """In "<LLN and raised", a person meant "less than", but a browser would hide the words."""
    names = defs.tags | {name.lower() for name in re.findall(r"</([\w:-]+)", typed)}

    def shown(found: re.Match[str]) -> str:
        is_tag = found["end"] and (found["name"].lower() in names or found[0].endswith("/>"))
        return found[0] if is_tag else "&lt;" + found[0][1:]

    return _OPENING_TAG.sub(shown, typed)


def read_stem(draft: EntryDraft, stem: Html) -> None:
    rest = _editable_copy(stem)
    if rest is not None:
        vignette, attached, lead_in = (
            _take(rest, name) for name in (_VIGNETTE, _ATTACHED, _LEAD_IN)
        )
        # Someone may have added to the question since, outside our elements.
        if lead_in is not None and not Html(rest, stem.fetch).blocks():
            draft.keeps_images_placed = True
            draft.vignette = [] if vignette is None else Html(vignette, stem.fetch).blocks()
            draft.stated_case = None if vignette is None else _stated_case(vignette)
            draft.images = _images(draft, attached, stem.fetch)
            draft.stem = Html(lead_in, stem.fetch).blocks()
            return
    draft.stem = stem.blocks()


def read_options(
    draft: EntryDraft, options: Sequence[Html], reasons: Sequence[list[Block]]
) -> None:
    copies = [_editable_copy(option) for option in options]
    attached = [None if tree is None else _take(tree, _ATTACHED) for tree in copies]
    rows = [_row(tree) for tree in copies]
    headings = {row.columns if row else () for row in rows}
    draft.option_columns = headings.pop() if len(headings) == 1 else ()
    for option, tree, figure, row, reason in zip(
        options, copies, attached, rows, reasons, strict=True
    ):
        images = _images(draft, figure, option.fetch)
        if row and draft.option_columns:
            draft.add_option_row(row.cells, reason=reason, images=images)
        else:
            text = option if tree is None else Html(tree, option.fetch)
            draft.add_option(text.blocks(), reason=reason, images=images)


class _OptionRow(NamedTuple):
    columns: tuple[str, ...]
    cells: tuple[str, ...]


def _row(option: Element | None) -> _OptionRow | None:
    """None unless the option holds nothing but its cells."""
    if option is None or next(option.iter("img", "math"), None) is not None:
        return None
    row = _OptionRow(*(tuple(map(_text, _marked(option, name))) for name in (_COLUMN, _CELL)))
    is_whole = len(row.columns) == len(row.cells) and _text(option) == tidy(row_text(*row))
    return row if is_whole else None


def _editable_copy(part: Html) -> Element | None:
    """A tree that may be taken apart, if the part has any of our classes."""
    if isinstance(part.source, str):
        return parse_html(part.source) if _OURS in part.source else None
    classes = (element.get("class", "") for element in part.source.iter(etree.Element))
    return copy.deepcopy(part.source) if any(_OURS in names for names in classes) else None


def _marked(root: Element, name: str) -> list[Element]:
    return [
        element
        for element in root.iterdescendants(etree.Element)
        if name in element.get("class", "").split()
    ]


def _take(root: Element, name: str) -> Element | None:
    """Cuts out the one element of this class. Attached images that have gained text stay."""
    marked = _marked(root, name)
    if len(marked) != 1 or (name == _ATTACHED and _text(marked[0])):
        return None
    taken = copy.deepcopy(marked[0])
    taken.tail = None
    empty(marked[0], "div")
    return taken


def _text(element: Element) -> str:
    return tidy(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def _stated_case(vignette: Element) -> SharedCase | None:
    stated = _CASE.search(vignette.get("class", ""))
    return stated and SharedCase(id=UUID(stated["id"]), position=int(stated["position"]))


def _images(draft: EntryDraft, attached: Element | None, fetch: Fetch) -> list[Image]:
    blocks = [] if attached is None else Html(attached, fetch).blocks()
    figures = (inline for inline in inlines(blocks) if isinstance(inline, Picture | Unread))
    return [image for figure in figures for image in draft.attach(figure)]
