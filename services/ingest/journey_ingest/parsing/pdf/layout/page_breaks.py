"""Sentences that run on from one column or page to the next are made whole."""

from journey_ingest.parsing.pdf.layout.paragraphs import PdfParagraph
from journey_ingest.parsing.pdf.page.lines import same_size
from journey_ingest.parsing.prose.hyphens import Dehyphenator
from journey_ingest.parsing.prose.lists import starts_item
from journey_text.sentences import ends_sentence, sentence_spans


def join_across_breaks(
    paragraphs: list[PdfParagraph], body_size: float, dehyphenator: Dehyphenator
) -> None:
    """The rest of a sentence moves back to the page where the sentence starts."""
    last: PdfParagraph | None = None
    for paragraph in paragraphs:
        if paragraph.level is not None:
            last = None
        elif same_size(paragraph.size, body_size) and not (paragraph.is_note or paragraph.is_row):
            if last and _runs_on(last, paragraph):
                _move_back(last, paragraph, dehyphenator)
            if paragraph.text:
                last = paragraph


def _runs_on(last: PdfParagraph, paragraph: PdfParagraph) -> bool:
    if paragraph.page == last.page:
        broken = paragraph.lines[0].baseline < last.lines[-1].baseline
    else:
        broken = paragraph.page == last.page + 1
    if not broken or ends_sentence(last.text) or starts_item(paragraph.text):
        return False
    if paragraph.text[:1].islower():
        return last.ends_full or len(last.lines) > 1
    # With a capital to follow, only running prose is taken to go on.
    is_prose = len(last.lines) > 1 or len(last.text.split()) > 7
    finishes = ends_sentence(_first_sentence(paragraph.text))
    return last.ends_full and is_prose and finishes and not last.text.endswith((":", "."))


def _first_sentence(text: str) -> str:
    return next((text[:end] for _, end in sentence_spans(text)), text)


def _move_back(last: PdfParagraph, paragraph: PdfParagraph, dehyphenator: Dehyphenator) -> None:
    same_page = paragraph.page == last.page
    moved = paragraph.text if same_page else _first_sentence(paragraph.text)
    last.text = dehyphenator.join([last.text, moved])
    paragraph.text = paragraph.text[len(moved) :].lstrip()
    if not paragraph.text:
        last.lines += paragraph.lines
        last.ends_full = paragraph.ends_full
