"""A Word lecture."""

from journey_files.documents.office.package import OfficePackage
from journey_files.documents.word import read_word_package
from journey_ingest.parsing.blocks import add_blocks, warn_of_unread
from journey_ingest.parsing.outline import Outline


def read_word_lecture(package: OfficePackage, outline: Outline) -> None:
    document = read_word_package(package, with_pictures=False)
    # Often the only place that names the course.
    for line in document.page_header:
        outline.paragraph(line)
    add_blocks(document.blocks, outline)
    warn_of_unread(document.blocks, outline)
