"""Parsing speed beside markitdown's, and how time and memory grow with a PDF's length."""

import json
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pypdfium2 as pdfium

from journey_runtime.terminal import note
from tests.shared_data import SHARED_DATA

MARKITDOWN = "markitdown[pdf]"
ROUNDS = 3
OURS = "from journey_ingest.parsing.reader import read_file\nread = lambda p: read_file(p, p.name)"
THEIRS = "from markitdown import MarkItDown\nread = MarkItDown().convert"
# Each reader has a process of its own, and reads one file first so that its imports are done.
TIMING = """
    import json, pathlib, resource, sys, time
    rounds, *names = sys.argv[1:]
    paths = list(map(pathlib.Path, names))
    read(min(paths, key=lambda path: path.stat().st_size))
    seconds = []
    for _ in range(int(rounds)):
        start = time.perf_counter()
        for path in paths:
            read(path)
        seconds.append(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(json.dumps([sorted(seconds)[len(seconds) // 2], megabytes]))
"""
WITHOUT_TEXT = {"password-protected.pdf", "scanned-no-text.pdf"}


def rows():
    paths = [p for p in sorted(SHARED_DATA.glob("documents/*/*.pdf")) if p.name not in WITHOUT_TEXT]
    if not paths:
        note("Parsing is not measured: set JOURNEY_TEST_DATA to the folder of real teaching files.")
        return
    with tempfile.TemporaryDirectory() as folder:
        yield _speed(paths, Path(folder))
        yield from _growth(paths, Path(folder))


def _speed(paths, folder):
    note("Installing markitdown, for this run only")
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    python = folder / "venv/bin/python"
    subprocess.run([python, "-m", "pip", "install", "-qqq", MARKITDOWN], check=True)
    pages = sum(len(pdfium.PdfDocument(path)) for path in paths)
    note(f"Reading {len(paths)} PDFs of {pages} pages with each")
    theirs, _ = _timed(THEIRS, paths, python)
    ours, _ = _timed(OURS, paths)
    figures = f"{pages / ours:,.0f}", f"{pages / theirs:,.1f}", f"{theirs / ours:.1f}"
    return "PDF pages/s, beside markitdown", *figures, "at least 10", theirs >= 10 * ours


def _growth(paths, folder):
    note("Reading 100 pages, and the same ten times over")
    short, long = pdfium.PdfDocument.new(), pdfium.PdfDocument.new()
    sources = [pdfium.PdfDocument(path) for path in paths]
    upright = [each for each in sources if each[0].get_height() > each[0].get_width()]
    while len(short) < 100:
        for source in upright:
            if wanted := min(len(source), 100 - len(short)):
                short.import_pages(source, list(range(wanted)))
    for _ in range(10):
        long.import_pages(short)
    short.save(folder / "100.pdf")
    long.save(folder / "1000.pdf")
    few, _ = _timed(OURS, [folder / "100.pdf"])
    many, megabytes = _timed(OURS, [folder / "1000.pdf"])
    figures = f"{many:.1f}", f"{few:.2f}", f"{many / few:.1f}"
    yield "Seconds for 1,000 pages, beside 100", *figures, "at most 12", many <= 12 * few
    yield "Peak MB for 1,000 pages", f"{megabytes:.0f}", "", "", "at most 500", megabytes <= 500


def _timed(reader, paths, python=sys.executable):
    """With no PATH there is no Tesseract, so both readers do the same job."""
    command = [python, "-c", reader + textwrap.dedent(TIMING), str(ROUNDS), *paths]
    done = subprocess.run(command, env={"PATH": ""}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
