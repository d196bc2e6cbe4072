"""Which paragraphs are headings, and how deep, going by their type."""

import re
from collections import Counter

from journey_ingest.parsing.pdf.layout.paragraphs import PdfParagraph
from journey_ingest.parsing.pdf.page.lines import same_size
from journey_ingest.parsing.pdf.page.reader import ParsedPage
from journey_ingest.parsing.prose.lists import without_bullet

_MOST_WORDS = 20
_CAPTION = re.compile(r"(?:fig(?:ure|\.)?|table) ?\d", re.IGNORECASE)
_CONTENTS = re.compile(r"(?:table of )?contents", re.IGNORECASE)
_CONTENTS_ENTRY = re.compile(r"[ .]\d{1,4}$")
_TITLE_DEPTH = 0.3


def without_contents(paragraphs: list[PdfParagraph]) -> list[PdfParagraph]:
    """A table of contents teaches nothing, and its entries look just like headings."""
    kept: list[PdfParagraph] = []
    in_contents = False
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=False):
        if following and _CONTENTS.fullmatch(paragraph.text) and _is_entry(following):
            in_contents = True
        elif not (in_contents and _is_entry(paragraph)):
            in_contents = False
            kept.append(paragraph)
    return kept


def _is_entry(paragraph: PdfParagraph) -> bool:
    return _CONTENTS_ENTRY.search(paragraph.text.rstrip(" |")[-6:]) is not None


def mark_headings(paragraphs: list[PdfParagraph], body_size: float) -> None:
    on_page = Counter(paragraph.page for paragraph in paragraphs)
    headings = [
        paragraph
        for paragraph in paragraphs
        if on_page[paragraph.page] > 1 and _is_heading(paragraph, body_size)
    ]
    if len(paragraphs) > 2 and headings[:2] == paragraphs[:2] and _is_byline(paragraphs, body_size):
        del headings[1]
    looks = sorted({_look(heading) for heading in headings}, reverse=True)
    levels = {look: level for level, look in enumerate(looks, start=1)}
    for heading in headings:
        heading.level = levels[_look(heading)]


def mark_slide_title(paragraphs: list[PdfParagraph], page: ParsedPage) -> None:
    """The largest type near the top, or on a title slide anywhere. It is moved to the front."""
    worded = [
        paragraph
        for paragraph in paragraphs
        if _could_head(paragraph) and paragraph.lines[0].angle == page.angle
    ]
    if not worded or (len(paragraphs) == 1 and re.search(r"\w\.$", worded[0].text)):
        return
    high = [paragraph for paragraph in worded if page.depth(paragraph.lines[0]) < _TITLE_DEPTH]
    title = max(
        high or worded, key=lambda paragraph: (round(paragraph.size), -paragraph.lines[0].baseline)
    )
    others = [other.size for other in paragraphs if other is not title and len(other.text) > 20]
    if title.size >= max(others, default=0) * (0.95 if high else 1.1):
        title.level = 1
        paragraphs.sort(key=lambda paragraph: paragraph is not title)


def _look(paragraph: PdfParagraph) -> tuple[int, bool]:
    return round(paragraph.size), paragraph.lines[0].bold


def _could_head(paragraph: PdfParagraph) -> bool:
    text = paragraph.text
    return (
        not (paragraph.is_row or paragraph.is_note)
        and len(text.split()) <= _MOST_WORDS
        and re.search(r"[^\W\d_]{2}", text) is not None
        and without_bullet(text) == text
    )


def _is_heading(paragraph: PdfParagraph, body_size: float) -> bool:
    text = paragraph.text
    if not _could_head(paragraph) or _CAPTION.match(text) or text.endswith((".", ",", ";")):
        return False
    if text.split()[0].islower() and text[0].isascii():
        return False
    bold = all(line.bold for line in paragraph.lines) and paragraph.size > 0.95 * body_size
    return bold or paragraph.size > 1.08 * body_size


def _is_byline(paragraphs: list[PdfParagraph], body_size: float) -> bool:
    """It sits close under the title, and no body text follows it."""
    title, second, third = paragraphs[:3]
    close = second.lines[0].baseline - title.lines[-1].baseline < 1.8 * title.size
    return close and second.size < title.size and not same_size(third.size, body_size)
