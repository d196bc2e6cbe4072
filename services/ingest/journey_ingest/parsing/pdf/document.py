"""A PDF, from its pages to its outline."""

from collections import Counter
from pathlib import Path
from statistics import median

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from journey_ingest.parsing.hyphens import Spelling
from journey_ingest.parsing.lists import without_bullet
from journey_ingest.parsing.outline import Outline
from journey_ingest.parsing.parsed import MAX_PAGES, Unreadable
from journey_ingest.parsing.pdf.flow import mend_breaks
from journey_ingest.parsing.pdf.footnotes import drop_note_marks
from journey_ingest.parsing.pdf.furniture import drop_furniture
from journey_ingest.parsing.pdf.headings import mark_headings, mark_slide_title, without_contents
from journey_ingest.parsing.pdf.ligatures import repair_ligatures
from journey_ingest.parsing.pdf.lines import LABEL_END
from journey_ingest.parsing.pdf.order import footnotes_last, in_reading_order
from journey_ingest.parsing.pdf.page import Page, read_page
from journey_ingest.parsing.pdf.paragraphs import (
    Paragraph,
    build_paragraphs,
    usual_leadings,
)
from journey_ingest.parsing.pdf.rows import settle_rows

_DAMAGED = "The PDF is corrupt or truncated. Export it again from its source and send the new copy."
_ENCRYPTED = "The PDF is encrypted with a password. Save a copy without the password and send that."
_SCANNED = (
    "The PDF has no text, only pictures or blank pages, as in a scan. "
    "Run text recognition (OCR) on it, or send the file that it was made from."
)
_LARGE_PICTURES = 0.15
_TAIL_BYTES = 4096
_FULLEST_SLIDE = 1000  # characters


def read_pdf(path: Path, outline: Outline) -> None:
    pages = _read_pages(path, outline)
    if not any(page.lines for page in pages):
        raise Unreadable(_SCANNED)
    body_size = _body_size(pages)
    slides = _is_deck(pages, body_size)
    drop_furniture(pages, body_size, slides)
    for page in pages:
        _warn_of_unread(page, outline)
    paragraphs = _paragraphs(pages, body_size, slides)
    repair_ligatures(paragraphs, outline)
    for paragraph in paragraphs:
        if slides and outline.page != paragraph.page:
            outline.leave_headings()
        outline.turn_to_page(paragraph.page)
        if paragraph.level is not None:
            outline.heading(paragraph.level, paragraph.text)
        elif paragraph.is_row:
            outline.row(paragraph.text.split("|"))
        else:
            for line in without_bullet(paragraph.text).split(LABEL_END):
                outline.paragraph(line)


def _read_pages(path: Path, outline: Outline) -> list[Page]:
    try:
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Unreadable(_ENCRYPTED if locked else _DAMAGED) from error
    with document:
        # PDFium opens what is left of a cut file, and would give a part as if it were the whole.
        if not (raw.FPDF_DocumentHasValidCrossReferenceTable(document.raw) or _has_its_end(path)):
            raise Unreadable(_DAMAGED)
        if len(document) > MAX_PAGES:
            raise Unreadable(
                f"The PDF has {len(document):,} pages, over the limit of {MAX_PAGES:,}. "
                "Split it into parts."
            )
        pages = []
        for number in range(1, len(document) + 1):
            try:
                source = document[number - 1]
                pages.append(read_page(source, number))
                source.close()
            except pdfium.PdfiumError:
                outline.warn_at("page", number, "damaged, and not read.")
    if not pages:
        raise Unreadable(_DAMAGED)
    return pages


def _has_its_end(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        return file.read().rstrip(b"\x00 \t\r\n").endswith(b"%%EOF")


def _body_size(pages: list[Page]) -> float:
    letters: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            # Tables are often set smaller, so they decide only where there is nothing else.
            letters[line.size] += 1 if line.is_row else len(line.text)
    return letters.most_common(1)[0][0]


def _is_deck(pages: list[Page], body_size: float) -> bool:
    wide = sum(page.width > page.height for page in pages) * 2 > len(pages)
    sparse = median(sum(len(line.text) for line in page.lines) for page in pages) < _FULLEST_SLIDE
    return wide and sparse and median(page.height for page in pages) / body_size < 48


def _warn_of_unread(page: Page, outline: Outline) -> None:
    if page.has_equations:
        outline.warn_at("page", page.number, "equations are put on one line, and may be misread.")
    if page.recognised:
        outline.warn_at("page", page.number, "a scan, whose recognised text may hold mistakes.")
    elif not page.lines and page.has_drawings:
        outline.warn_at("page", page.number, "no text, only pictures, which are not read.")
    elif not page.lines:
        outline.warn_at("page", page.number, "no text.")
    elif page.picture_share > _LARGE_PICTURES:
        outline.warn_at("page", page.number, "pictures are not read.")


def _paragraphs(pages: list[Page], body_size: float, slides: bool) -> list[Paragraph]:
    spelling = Spelling(line.text for page in pages for line in page.lines)
    leadings = usual_leadings(page.lines for page in pages)
    paragraphs: list[Paragraph] = []
    for page in pages:
        lines = settle_rows(page.lines)
        note_starts = drop_note_marks(lines, body_size)
        on_page = build_paragraphs(page.number, lines, note_starts, leadings)
        for paragraph in on_page:
            paragraph.text = spelling.join(
                part for line in paragraph.lines for part in line.text.split("\n")
            )
        if slides:
            mark_slide_title(on_page, page)
        else:
            on_page = footnotes_last(without_contents(in_reading_order(on_page, body_size)))
        paragraphs += on_page
    if not slides:
        mark_headings(paragraphs, body_size)
        mend_breaks(paragraphs, body_size, spelling)
    return paragraphs
