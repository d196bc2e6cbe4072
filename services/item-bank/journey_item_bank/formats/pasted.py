"""Text from the editor or the clipboard, which may be a whole question."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from journey_contracts.items import ItemText
from journey_contracts.rich_text import RichText, Table
from journey_files.documents.html import Fetch, read_html
from journey_files.documents.html_writer import LITERAL_CLASSES
from journey_files.documents.model import Block, DocumentContent, Paragraph, Text
from journey_item_bank.formats.entries import ItemFile, UnreadableItems
from journey_item_bank.formats.images import ImageFile
from journey_item_bank.formats.numbered.reader import read_numbered, read_numbered_text
from journey_item_bank.formats.rich_text import RichTextReader

# Options are found only under a stem, so those that are pasted alone borrow this one.
_ANY_STEM = "Which of these is right?"
_MOST_MARKUP = 1024**2
_EMBEDDED_IMAGE = re.compile(r"base64,[\w+/=\s]+")


class Pasted(NamedTuple):
    blocks: RichText
    question: ItemText | None
    images: list[ImageFile]
    remarks: list[str]


def read_pasted(
    html: str, text: str, fetch: Fetch, *, typed: bool = False, find_question: bool = False
) -> Pasted:
    if len(_EMBEDDED_IMAGE.sub("", html)) > _MOST_MARKUP:
        raise UnreadableItems("This is too long for one question. Paste less, or import its file.")
    if html and typed:
        html = f'<div class="{LITERAL_CLASSES[0]}">{html}</div>'
    document = read_html(html, fetch) if html else None
    reader = RichTextReader({})
    blocks = reader.read(document.blocks if document else text)
    if typed:
        blocks = tuple(_trimmed(block) if isinstance(block, Table) else block for block in blocks)
    remarks = reader.remarks
    question = None
    file = _questions_in(document, text) if find_question else ItemFile()
    if len(file.entries) + len(file.skipped) > 1 and file.entries:
        remarks.append("This holds several questions. Paste one at a time, or import their file.")
    elif file.entries:
        entry = file.entries[0]
        question = entry.item
        remarks += [*entry.remarks, *entry.notes, *file.remarks, *filter(None, [entry.key_doubt])]
        if len(question.keyed) > 1:
            remarks.append(f"It marks {len(question.keyed)} options as right, so none is the key.")
            options = [option.model_copy(update={"correct": False}) for option in question.options]
            question = question.model_copy(update={"options": tuple(options)})
        if question.lead_in == _ANY_STEM and not question.vignette:
            question = question.model_copy(update={"lead_in": ""})
    images = list((reader.images | file.images).values())
    return Pasted(blocks, question, images, list(dict.fromkeys(remarks)))


def _trimmed(table: Table) -> Table:
    """Without the rows at its end that a new table began with, and that were never filled."""
    rows = list(table.rows)
    is_merged = any(cell.rows > 1 for row in rows for cell in row)
    while not is_merged and not any(cell.content for cell in rows[-1]):
        rows.pop()
    return Table(rows=tuple(rows))


def _questions_in(document: DocumentContent | None, text: str) -> ItemFile:
    def read(stem: str) -> ItemFile:
        file = ItemFile()
        if document:
            borrowed: Sequence[Block] = [Paragraph([Text(stem)])] if stem else []
            read_numbered(DocumentContent([*borrowed, *document.blocks]), file)
        else:
            read_numbered_text(f"{stem}\n{text}".strip(), file)
        file.entries = [entry for entry in file.entries if not entry.incomplete]
        return file

    file = read("")
    return file if file.entries else read(_ANY_STEM)
