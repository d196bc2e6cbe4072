"""A Word lecture."""

from journey_files.documents.model import Picture, Unread, paragraphs
from journey_files.documents.office.archive import OfficePackage
from journey_files.documents.word import read_word_package
from journey_ingest.parsing.blocks import add_blocks
from journey_ingest.parsing.outline import Outline


def read_word_lecture(package: OfficePackage, outline: Outline) -> None:
    document = read_word_package(package, with_pictures=False)
    # Often the only place that names the course.
    for line in document.page_header:
        outline.paragraph(line)
    add_blocks(document.blocks, outline)
    for paragraph in paragraphs(document.blocks):
        for inline in paragraph.content:
            if isinstance(inline, Unread):
                outline.warn(inline.reason)
            elif isinstance(inline, Picture):
                outline.warn("Pictures are not read.")
