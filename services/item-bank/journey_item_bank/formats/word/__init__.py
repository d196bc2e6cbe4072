"""Word files. They are written in the layout that ExamSoft's Enterprise Portal imports."""

from journey_files.documents.model import Unread, paragraphs
from journey_files.documents.word import read_word
from journey_item_bank.formats import numbered
from journey_item_bank.formats.entries import ItemFile
from journey_item_bank.formats.layouts.roles import Role
from journey_item_bank.formats.word.equations import restore_latex
from journey_item_bank.formats.word.questions import write

__all__ = ["read", "write"]


def read(data: bytes, file: ItemFile) -> None:
    document = read_word(data)
    restore_latex(document, data)
    for paragraph in paragraphs(document.blocks):
        if paragraph.style_name == Role.MISSING_IMAGE:
            paragraph.content = [Unread("It has an image that the Word export could not hold.")]
    numbered.read(document, file)
