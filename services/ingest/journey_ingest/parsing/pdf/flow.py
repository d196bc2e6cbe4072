"""Sentences that run on from one column or page to the next are made whole."""

from journey_ingest.parsing.hyphens import Spelling
from journey_ingest.parsing.lists import starts_item
from journey_ingest.parsing.pdf.lines import same_size
from journey_ingest.parsing.pdf.paragraphs import Paragraph
from journey_ingest.parsing.sentences import ends_sentence, split_sentences


def mend_breaks(paragraphs: list[Paragraph], body_size: float, spelling: Spelling) -> None:
    """The rest of a sentence moves back to the page where the sentence starts."""
    last: Paragraph | None = None
    for paragraph in paragraphs:
        if paragraph.level is not None:
            last = None
        elif same_size(paragraph.size, body_size) and not (paragraph.is_note or paragraph.is_row):
            if last and _runs_on(last, paragraph):
                _move_back(last, paragraph, spelling)
            if paragraph.text:
                last = paragraph


def _runs_on(last: Paragraph, paragraph: Paragraph) -> bool:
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
    finishes = ends_sentence(split_sentences(paragraph.text)[0])
    return last.ends_full and is_prose and finishes and not last.text.endswith((":", "."))


def _move_back(last: Paragraph, paragraph: Paragraph, spelling: Spelling) -> None:
    same_page = paragraph.page == last.page
    moved, *rest = [paragraph.text] if same_page else split_sentences(paragraph.text)
    last.text = spelling.join([last.text, moved])
    paragraph.text = " ".join(rest)
    if not rest:
        last.lines += paragraph.lines
        last.ends_full = paragraph.ends_full
