from journey_files.documents.model import Unread, paragraphs
from journey_files.documents.word import read_word
from journey_item_bank.formats.entries import ItemFile
from journey_item_bank.formats.numbered.reader import read_numbered
from journey_item_bank.formats.word.equations import restore_latex
from journey_item_bank.formats.word.styles import WordStyle


def read_docx(data: bytes, file: ItemFile) -> None:
    document = read_word(data)
    restore_latex(document, data)
    for paragraph in paragraphs(document.blocks):
        if paragraph.style_name == WordStyle.MISSING_IMAGE:
            paragraph.content = [Unread("It has an image that the Word export could not hold.")]
    read_numbered(document, file)
