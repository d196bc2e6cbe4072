"""Text from the editor or the clipboard, which may be a whole question."""

from collections.abc import Sequence
from typing import NamedTuple

from journey_contracts.items import ItemText
from journey_contracts.rich_text import RichText
from journey_files.documents.html import Fetch, read_html
from journey_files.documents.model import Block, Document, Paragraph, Text
from journey_files.rich_html import LITERAL_CLASSES
from journey_item_bank.formats import numbered
from journey_item_bank.formats.entries import ItemFile
from journey_item_bank.formats.images import ImageFile
from journey_item_bank.formats.rich import RichTextReader

# Options are found only under a stem, so those that are pasted alone borrow this one.
_ANY_STEM = "Which of these is right?"


class Pasted(NamedTuple):
    blocks: RichText
    question: ItemText | None
    images: list[ImageFile]
    remarks: list[str]


def read_pasted(
    html: str, text: str, fetch: Fetch, *, typed: bool = False, find_question: bool = False
) -> Pasted:
    if html and typed:
        html = f'<div class="{LITERAL_CLASSES[0]}">{html}</div>'
    document = read_html(html, fetch) if html else None
    reader = RichTextReader({})
    blocks = reader.read(document.blocks if document else text)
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


def _questions_in(document: Document | None, text: str) -> ItemFile:
    def read(stem: str) -> ItemFile:
        file = ItemFile()
        if document:
            borrowed: Sequence[Block] = [Paragraph([Text(stem)])] if stem else []
            numbered.read(Document([*borrowed, *document.blocks]), file)
        else:
            numbered.read_text(f"{stem}\n{text}".strip(), file)
        file.entries = [entry for entry in file.entries if not entry.incomplete]
        return file

    file = read("")
    return file if file.entries else read(_ANY_STEM)
