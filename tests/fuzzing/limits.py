"""Files just past each stated limit on size and nesting, which must be refused at once."""

import gzip
import io
import zipfile

from tests.ingest.parsing.files import Pdf, unzipped, zipped

_LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
_ENTITIES = f'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e0 "ha">{_LAUGHS}]>'


def _swollen(sound, name, megabytes):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for other, data in unzipped(sound).items():
            if other != name:
                archive.writestr(other, data)
        with archive.open(name, "w", force_zip64=True) as part:
            for _ in range(megabytes):
                part.write(b" " * 2**20)
    return file.getvalue()


def _with(sound, name, old, new):
    parts = unzipped(sound)
    assert old in parts[name]
    return zipped(parts | {name: parts[name].replace(old, new, 1)})


def _pages(count):
    pdf = Pdf()
    for _ in range(count):
        pdf.turn()
    return pdf.data()


def _nested(tag, depth=100_000):
    return f"<{tag}>".encode() * depth + f"</{tag}>".encode() * depth


_BODY, _SHEET = "word/document.xml", "xl/worksheets/sheet1.xml"
# Each makes its file from the parser's sound one.
PAST_THE_LIMITS = {
    ("word", "1.2 GB of text"): lambda it: _swollen(it, _BODY, 1200),
    ("word", "nesting"): lambda it: _with(it, _BODY, b"<w:body>", b"<w:body>" + _nested("w:sdt")),
    ("word", "entities"): lambda it: zipped(unzipped(it) | {_BODY: f"{_ENTITIES}<a>&e9;</a>"}),
    ("slides", "1.2 GB of text"): lambda it: _swollen(it, "ppt/slides/slide1.xml", 1200),
    ("pdf", "5,001 pages"): lambda it: _pages(5001),
    ("html", "nesting"): lambda it: it.replace(b"<body>", b"<body>" + _nested("div")),
    ("items-csv", "65 MiB"): lambda it: it + b" " * 65 * 2**20,
    ("items-csv", "5,001 questions"): lambda it: (
        it + b"".join(it.splitlines(True)[1].replace(b"Q-1", b"Q%d" % n) for n in range(5001))
    ),
    ("items-qti21", "1.2 GB unpacked"): lambda it: _swollen(it, "a.xml", 1200),
    ("items-docx", "1.2 GB unpacked"): lambda it: _swollen(it, _BODY, 1200),
    ("items-moodle", "entities"): lambda it: f"{_ENTITIES}<quiz>&e9;</quiz>".encode(),
    ("items-moodle", "nesting"): lambda it: it.replace(b"<quiz>", b"<quiz>" + _nested("a")),
    ("roster", "17 MiB"): lambda it: it + b" " * 17 * 2**20,
    ("roster", "50,001 rows"): lambda it: it + it.splitlines(True)[1] * 50_001,
    ("workbook", "1.2 GB unpacked"): lambda it: _swollen(it, _SHEET, 1200),
    ("workbook", "a far cell"): lambda it: _with(it, _SHEET, b'r="A2"', b'r="XFD1048576"'),
    ("event", "513 KiB"): lambda it: it.replace(b"heart.md", b"a" * 513 * 1024),
    ("event", "nesting"): lambda it: b"[" * 400_000,
    ("nodes", "a line of 1.2 GB"): lambda it: gzip.compress(b"a" * 2**20) * 1200,
    ("mesh", "entities"): lambda it: (
        _ENTITIES.encode() + it.partition(b"?>")[2].replace(b"Zebra", b"&e9;")
    ),
}
