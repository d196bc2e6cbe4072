import random

import pytest
from docx import Document
from pptx import Presentation

from journey_files.documents.model import UnreadableDocument
from journey_files.documents.office import package
from journey_ingest.parsing.model import MAX_FILE_BYTES, MAX_PAGES
from journey_ingest.parsing.reader import read_file
from tests.ingest.parsing.files import Pdf, lines_of, saved, unzipped, zipped


def pdf(**options):
    return Pdf(**options).lines("Renin rises.").data()


def docx():
    document = Document()
    document.add_paragraph("Renin rises.")
    return saved(document)


def pptx():
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Renin rises."
    return saved(deck)


def old_office(stream):
    return b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504) + stream.encode("utf-16-le")


def with_body(xml):
    return zipped(unzipped(docx()) | {"word/document.xml": xml})


BAD_FILES = [
    ("empty.pdf", lambda: b"", "empty"),
    ("blank.txt", lambda: b" \r\n\n", "empty"),
    ("blank.pptx", lambda: saved(Presentation()), "no text"),
    ("blank.docx", lambda: saved(Document()), "no text"),
    ("scan.pdf", lambda: Pdf().turn().data(), "OCR"),
    ("cut.pdf", lambda: pdf()[:-200], "truncated"),
    ("cut.pptx", lambda: pptx()[:-500], "truncated"),
    ("broken.docx", lambda: with_body("<w:document"), "corrupt"),
    ("entity.docx", lambda: with_body('<!DOCTYPE d [<!ENTITY a "b">]><d>&a;</d>'), "entities"),
    ("locked.pdf", lambda: pdf(encrypt="secret"), "password"),
    ("locked.docx", lambda: old_office("EncryptedPackage"), "encrypted with a password"),
    ("old.ppt", lambda: old_office("PowerPoint Document"), "save it as .pptx"),
    ("old.docx", lambda: old_office("WordDocument"), "save it as .docx"),
    ("picture.pdf", lambda: b"\x89PNG\r\n\x1a\n" + bytes(50), "PNG"),
    ("sheet.pptx", lambda: zipped({"xl/workbook.xml": "<a/>"}), "spreadsheet"),
    ("folder.docx", lambda: zipped({"notes.txt": "Renin"}), "ZIP archive"),
    ("noise.pdf", lambda: random.Random(1).randbytes(4000), "corrupt"),
    ("noise.txt", lambda: random.Random(2).randbytes(4000), "binary"),
    ("zeros.md", lambda: bytes(4000), "empty"),
    ("error.pdf", lambda: b"<!DOCTYPE html><html>404</html>", "HTML"),
    ("words.pdf", lambda: b"Renin rises.", "plain text"),
]


@pytest.mark.parametrize(("name", "make", "cause"), BAD_FILES, ids=[bad[0] for bad in BAD_FILES])
def test_a_bad_file_is_refused_in_one_line_that_names_the_cause(read, name, make, cause):
    with pytest.raises(UnreadableDocument, match=cause) as refusal:
        read(make(), name)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(("make", "name"), [(pdf, "a.docx"), (docx, "a.pptx"), (pptx, "a.pdf")])
def test_a_real_file_under_the_wrong_name_is_read_with_a_warning(read, make, name):
    document = read(make(), name)
    assert (document.format, lines_of(document)) == (make.__name__, ["Renin rises."])
    assert document.warnings[0].startswith(f"The file is named {name[1:]} but is")
    assert read(make(), f"A.{make.__name__.upper()}").warnings == ()


def test_a_file_over_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(UnreadableDocument, match="500 MB"):
        read_file(tmp_path / "big", "big.pdf")


def test_too_many_pages_are_refused(read):
    long = Pdf()
    for _ in range(MAX_PAGES + 1):
        long.turn()
    with pytest.raises(UnreadableDocument, match="5,001 pages"):
        read(long.data(), "a.pdf")


def test_an_archive_that_unpacks_too_far_is_refused(read, monkeypatch):
    monkeypatch.setattr(package, "MAX_UNPACKED_BYTES", 2_000_000)
    with pytest.raises(UnreadableDocument, match="unpacks"):
        read(zipped(unzipped(docx()) | {"word/media/a.bin": bytes(2_000_000)}), "a.docx")


@pytest.mark.parametrize("make", [pdf, docx, pptx])
def test_random_damage_gives_a_reading_or_a_refusal_and_never_a_crash(read, make):
    chance, sound, refused = random.Random(7), make(), 0
    for _ in range(15):
        data = bytearray(sound)
        for _ in range(8):
            data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            read(bytes(data), f"a.{make.__name__}")
        except UnreadableDocument:
            refused += 1
    assert refused > 0
