"""A PDF, from its pages to its outline."""

from collections import Counter
from pathlib import Path
from statistics import median

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from more_itertools import map_reduce

from journey_files.documents.model import UnreadableDocument
from journey_ingest.parsing import ocr
from journey_ingest.parsing.model import MAX_PAGES
from journey_ingest.parsing.outline import Outline
from journey_ingest.parsing.pdf.code_blocks import with_code_blocks
from journey_ingest.parsing.pdf.layout import headings
from journey_ingest.parsing.pdf.layout.footnotes import drop_note_marks
from journey_ingest.parsing.pdf.layout.headers_and_footers import drop_headers_and_footers
from journey_ingest.parsing.pdf.layout.ligatures import repair_ligatures
from journey_ingest.parsing.pdf.layout.page_breaks import join_across_breaks
from journey_ingest.parsing.pdf.layout.paragraphs import (
    PdfParagraph,
    build_paragraphs,
    usual_leadings,
)
from journey_ingest.parsing.pdf.layout.reading_order import footnotes_last, in_reading_order
from journey_ingest.parsing.pdf.layout.unruled_tables import with_unruled_tables
from journey_ingest.parsing.pdf.page.lines import LABEL_END, UNSTRESSED
from journey_ingest.parsing.pdf.page.reader import ParsedPage, read_page
from journey_ingest.parsing.pdf.page.scans import looks_scanned, recognised, rendered
from journey_ingest.parsing.prose.hyphens import Dehyphenator
from journey_ingest.parsing.prose.lists import without_bullet
from journey_ingest.parsing.warnings import UNREAD_PICTURE

_DAMAGED = "The PDF is corrupt or truncated. Export it again from its source and send the new copy."
_ENCRYPTED = "The PDF is encrypted with a password. Save a copy without the password and send that."
_SCANNED = (
    "The PDF has no text, only pictures or blank pages, as in a scan. {}"
    "Run text recognition (OCR) on it, or send the file that it was made from."
)
_NO_OCR = "Tesseract, which reads scans, is not installed. "
_LARGE_PICTURES = 0.15
_USUAL_SIZE = 11.0
_SCREEN_SHAPES = 1.6, 1.8  # 4:3 is left out, as a sheet of paper on its side has that shape
_TAIL_BYTES = 4096
_FULLEST_SLIDE = 1000  # characters


def read_pdf(path: Path, outline: Outline) -> None:
    with _opened(path) as document:
        pages = _read_pages(document, outline)
        outline.is_deck = _is_deck(pages)
        if not outline.is_deck and ocr.ocr_available():
            pages = [_with_recognised_text(document, page, outline) for page in pages]
        body_size = _body_size(pages)
        drop_headers_and_footers(pages, body_size, outline.is_deck)
        dehyphenator = Dehyphenator(line.text for page in pages for line in page.lines)
        paragraphs = _paragraphs(pages, body_size, outline.is_deck, dehyphenator)
        repair_ligatures(paragraphs, outline)
        by_page = map_reduce(paragraphs, lambda paragraph: paragraph.page)
        for page in pages:
            if outline.is_deck:
                outline.leave_headings()
            outline.turn_to_page(page.number)
            outline.transcribed_by = ocr.OCR_NAME if page.transcribed else None
            on_page = by_page.get(page.number, [])
            for paragraph in on_page:
                _write(paragraph, dehyphenator, outline)
            if _is_all_picture(page, on_page, outline):
                outline.progress(page.number - 1, len(pages))
                known = [paragraph.text for paragraph in on_page]
                outline.picture(rendered(document[page.number - 1]), known)
            else:
                _warn_of_unread(page, outline)
    if not outline.sections() and not outline.pictures:
        raise UnreadableDocument(_SCANNED.format("" if ocr.ocr_available() else _NO_OCR))


def _write(paragraph: PdfParagraph, dehyphenator: Dehyphenator, outline: Outline) -> None:
    if paragraph.lines[0].is_code:
        outline.code(paragraph.lines[0].stretches[0].text)
    elif paragraph.level is not None:
        outline.heading(paragraph.level, paragraph.text)
    elif paragraph.is_row:
        outline.row(paragraph.text.split("|"))
    else:
        for line in without_bullet(paragraph.text).split(LABEL_END):
            outline.paragraph(line)
        if any(line.stressed != UNSTRESSED for line in paragraph.lines):
            stressed = dehyphenator.join(line.stressed for line in paragraph.lines)
            outline.emphasise(filter(str.strip, stressed.split(UNSTRESSED)))


def _opened(path: Path) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise UnreadableDocument(_ENCRYPTED if locked else _DAMAGED) from error
    # PDFium opens what is left of a cut file, and would give a part as if it were the whole.
    if not (raw.FPDF_DocumentHasValidCrossReferenceTable(document.raw) or _has_its_end(path)):
        document.close()
        raise UnreadableDocument(_DAMAGED)
    return document


def _read_pages(document: pdfium.PdfDocument, outline: Outline) -> list[ParsedPage]:
    if len(document) > MAX_PAGES:
        raise UnreadableDocument(
            f"The PDF has {len(document):,} pages, over the limit of {MAX_PAGES:,}. "
            "Split it into parts."
        )
    pages = []
    for number in range(1, len(document) + 1):
        outline.progress(number - 1, len(document))
        try:
            source = document[number - 1]
            pages.append(read_page(source, number))
            source.close()
        except pdfium.PdfiumError:
            outline.warn_on_page(number, "damaged, and not read.")
    if not pages:
        raise UnreadableDocument(_DAMAGED)
    return pages


def _with_recognised_text(
    document: pdfium.PdfDocument, page: ParsedPage, outline: Outline
) -> ParsedPage:
    if not looks_scanned(page):
        return page
    outline.progress(page.number - 1, len(document))
    if ocr.seconds_left() <= 0:
        outline.warn_on_page(page.number, "no time was left for OCR. Split the scan into parts.")
        return page
    try:
        return recognised(page, rendered(document[page.number - 1])) or page
    except ocr.OcrFailed:
        outline.warn_on_page(page.number, "Tesseract failed on the scan, or took too long.")
        return page


def _is_all_picture(page: ParsedPage, paragraphs: list[PdfParagraph], outline: Outline) -> bool:
    """And there is something that can read it."""
    if not outline.is_deck:
        return outline.keeps_pictures and not page.transcribed and looks_scanned(page)
    bare = all(paragraph.level is not None for paragraph in paragraphs)
    pictured = page.picture_share > _LARGE_PICTURES or looks_scanned(page)
    return bare and pictured and outline.reads_pictures


def _has_its_end(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        return file.read().rstrip(b"\x00 \t\r\n").endswith(b"%%EOF")


def _body_size(pages: list[ParsedPage]) -> float:
    letters: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            # Tables are often set smaller, so they decide only where there is nothing else.
            letters[line.size] += 1 if line.is_row else len(line.text)
    return max(letters, key=letters.__getitem__, default=_USUAL_SIZE)


def _is_deck(pages: list[ParsedPage]) -> bool:
    wide = sum(page.width > page.height for page in pages) * 2 > len(pages)
    sparse = median(sum(len(line.text) for line in page.lines) for page in pages) < _FULLEST_SLIDE
    if not any(page.lines for page in pages):
        return wide and all(round(page.width / page.height, 1) in _SCREEN_SHAPES for page in pages)
    return wide and sparse and median(page.height for page in pages) / _body_size(pages) < 48


def _warn_of_unread(page: ParsedPage, outline: Outline) -> None:
    if page.has_equations:
        outline.warn_on_page(page.number, "equations are put on one line, and may be misread.")
    if page.has_doubtful_strikes:
        outline.warn_on_page(page.number, "a line runs through text, which was read anyway.")
    if page.has_insertions:
        outline.warn_on_page(page.number, "text that a comment inserts is not read.")
    if page.recognised:
        outline.warn_on_page(page.number, "a scan, whose recognised text may hold mistakes.")
    elif not page.lines and page.has_drawings:
        outline.warn_on_page(page.number, f"no text, {UNREAD_PICTURE}")
    elif not page.lines:
        outline.warn_on_page(page.number, "no text.")
    elif page.picture_share > _LARGE_PICTURES and not outline.keeps_pictures:
        outline.warn_on_page(page.number, "pictures are not read.")


def _paragraphs(
    pages: list[ParsedPage], body_size: float, slides: bool, dehyphenator: Dehyphenator
) -> list[PdfParagraph]:
    leadings = usual_leadings(page.lines for page in pages)
    paragraphs: list[PdfParagraph] = []
    for page in pages:
        lines = with_unruled_tables([line for line in page.lines if not line.is_code])
        note_starts = drop_note_marks(lines, body_size)
        on_page = build_paragraphs(page.number, lines, note_starts, leadings)
        for paragraph in on_page:
            paragraph.text = dehyphenator.join(
                part for line in paragraph.lines for part in line.text.split("\n")
            )
        if slides:
            headings.mark_slide_title(on_page, page)
        else:
            on_page = footnotes_last(
                headings.without_contents(in_reading_order(on_page, body_size))
            )
        paragraphs += with_code_blocks(on_page, page.number, page.lines)
    if not slides:
        headings.mark_headings(paragraphs, body_size)
        join_across_breaks(paragraphs, body_size, dehyphenator)
    return paragraphs
