"""Where the order of drawing is plainly not the order of reading."""

from itertools import pairwise

from more_itertools import split_before

from journey_ingest.parsing.pdf.layout.paragraphs import PdfParagraph

_COLUMN_SLACK = 10  # points


def in_reading_order(paragraphs: list[PdfParagraph], body_size: float) -> list[PdfParagraph]:
    """A single column is read from the top, however it was drawn. Small print keeps its anchor."""

    def is_body(paragraph: PdfParagraph) -> bool:
        return paragraph.size >= 0.92 * body_size and not paragraph.lines[0].angle

    groups = sorted(split_before(paragraphs, is_body), key=lambda group: group[0].lines[0].baseline)
    for (upper, *_), (lower, *_) in pairwise(groups):
        beside = lower.lines[0].baseline < upper.lines[-1].baseline + 0.7 * lower.size
        right = max(line.right for line in upper.lines)
        if beside or lower.lines[0].left > right + 10 * lower.size:
            return paragraphs
    return [paragraph for group in groups for paragraph in group]


def footnotes_last(paragraphs: list[PdfParagraph]) -> list[PdfParagraph]:
    """A note under the text goes to the page's end. One in the margin stays by its paragraph."""
    notes = [paragraph for paragraph in paragraphs if paragraph.is_note]
    body_lefts = {
        round(paragraph.lines[-1].left / _COLUMN_SLACK)
        for paragraph in paragraphs
        if notes and paragraph.size > 1.06 * notes[0].size
    }

    def is_footnote(paragraph: PdfParagraph) -> bool:
        left = round(paragraph.lines[-1].left / _COLUMN_SLACK)
        return paragraph.is_note and not body_lefts.isdisjoint((left - 1, left, left + 1))

    return sorted(paragraphs, key=is_footnote)
