"""Word files. They are written in the layout that ExamSoft's Enterprise Portal imports."""

from journey_files.documents.word import read_word
from journey_item_bank.formats import numbered
from journey_item_bank.formats.entries import ItemFile
from journey_item_bank.formats.word.equations import restore_latex
from journey_item_bank.formats.word.questions import write

__all__ = ["read", "write"]


def read(data: bytes, file: ItemFile) -> None:
    document = read_word(data)
    restore_latex(document, data)
    numbered.read(document, file)
