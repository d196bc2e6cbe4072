import re

import pytest
from reportlab.lib.utils import ImageReader

from journey_contracts.documents import DocumentKind
from journey_files.documents.model import UnreadableDocument
from journey_ingest.parsing.ocr import OcrLine, OcrWord, ocr_available
from journey_ingest.parsing.picture_text import text_of
from tests.ingest.parsing.files import Pdf, lines_of, photographed, picture_deck

needs_ocr = pytest.mark.skipif(not ocr_available(), reason="Tesseract is not installed")
SENTENCE = "The kidney filters the plasma and returns most of its water to the blood."


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setenv("PATH", "")


def with_scan(pdf, image, width=612, height=792):
    pdf.canvas.drawImage(ImageReader(image), 0, 0, width, height, preserveAspectRatio=True)
    return pdf


@needs_ocr
@pytest.mark.parametrize("angle", [0, 90, 180])
def test_a_scanned_page_is_read_and_marked_whichever_way_it_lies(read, angle):
    pdf = Pdf().lines("This page was typed.").turn()
    document = read(with_scan(pdf, photographed(SENTENCE).rotate(angle, expand=True)).data(), "a")
    assert [(c.page, c.transcribed_by, c.text) for c in document.chunks] == [
        (1, None, "This page was typed."),
        (2, "tesseract", SENTENCE),
    ]
    assert document.warnings == ("Page 2: a scan, whose recognised text may hold mistakes.",)


def test_without_ocr_a_scan_is_named_and_a_file_of_scans_is_refused(read, no_ocr):
    scan = photographed(SENTENCE)
    mixed = with_scan(Pdf().lines("This page was typed.").turn(), scan)
    assert read(mixed.data(), "a.pdf").warnings == (
        "Page 2: no text, only pictures, which are not read.",
    )
    with pytest.raises(UnreadableDocument, match="Tesseract, which reads scans, is not installed"):
        read(with_scan(Pdf(), scan).data(), "a.pdf")


def test_without_ocr_a_scan_is_kept_for_the_model(read, no_ocr, tmp_path):
    scan = with_scan(Pdf(), photographed(SENTENCE)).data()
    (picture,) = read(scan, "a.pdf", DocumentKind.LECTURE, tmp_path / "pictures").pictures
    assert picture.page == 1
    assert (tmp_path / "pictures" / picture.file).stat().st_size > 1000


@needs_ocr
def test_a_picture_slide_is_read_as_it_is_cropped(read):
    image = photographed(SENTENCE, *[""] * 7, "This line is cropped away from view.")
    document = read(picture_deck(image, crop_bottom=0.5), "a.pptx")
    assert lines_of(document) == [SENTENCE]
    assert (document.chunks[0].heading, document.chunks[0].transcribed_by) == (
        "Filtration",
        "tesseract",
    )


def test_a_picture_slide_is_kept_for_the_model(read, tmp_path):
    deck = picture_deck(photographed(SENTENCE))
    (picture,) = read(deck, "a.pptx", DocumentKind.LECTURE, tmp_path / "pictures").pictures
    assert (picture.slide, picture.heading) == (1, "Filtration")


def seen(*rows):
    """As Tesseract gives them, with each word in its column. A doubtful word ends in "?"."""

    def word(match):
        confidence = 30 if match[0].endswith("?") else 96
        return OcrWord(match[0].rstrip("?"), 10 * match.start(), 10 * match.end(), confidence)

    return [
        OcrLine(list(map(word, re.finditer(r"\S+", row))), 24 * number, 0, 20, 0, False)
        for number, row in enumerate(rows)
        if row
    ]


def test_a_diagram_gives_its_labels_and_not_what_its_arrows_look_like():
    lines = seen(
        "Vagal              Sinus",
        "tone ~s==p?        node",
        "",
        "T? Heart rate   oo.?   =   Does net? rise",
    )
    assert text_of(lines) == ["Vagal tone", "Sinus node", "Heart rate", "Does", "rise"]


def test_a_text_keeps_its_doubtful_words_and_numbers_but_no_noise():
    lines = seen(SENTENCE, "It is not? safe ==s=>? in a few (<5%)? of them.")
    assert text_of(lines) == [f"{SENTENCE} It is not safe in a few (<5%) of them."]
