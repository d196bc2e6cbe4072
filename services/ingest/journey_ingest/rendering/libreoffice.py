"""Turns a deck into a PDF with LibreOffice."""

import os
import subprocess
from pathlib import Path

from journey_files.documents.model import UnreadableDocument
from journey_files.documents.office.package import open_package
from journey_ingest.parsing.office.reader import DAMAGED
from journey_ingest.parsing.office.slides import deck_in
from journey_ingest.rendering.deck_copy import copy_for_drawing
from journey_ingest.rendering.pages import count_pages


def convert_deck(program: str, path: Path, target: Path) -> None:
    """It works in a folder beside the target, which the caller deletes."""
    work = target.parent / "libreoffice"
    work.mkdir()
    copy = work / "deck.pptx"
    with path.open("rb") as file, open_package(file, DAMAGED) as package:
        slides = len(deck_in(package).slides)
        copy_for_drawing(package, copy)
    # Two conversions can't share a profile. The filter keeps it from guessing at another format.
    profile = f"-env:UserInstallation={(work / 'profile').as_uri()}"
    reading = "--infilter=Impress MS PowerPoint 2007 XML"
    subprocess.run(
        [program, profile, "--headless", reading, "--convert-to", "pdf", "--outdir", work, copy],
        stdin=subprocess.DEVNULL,
        cwd=work,
        env=os.environ | {"HOME": str(work), "TMPDIR": str(work)},
        # It exits with 0 after some failures too.
        check=False,
    )
    pdf = copy.with_suffix(".pdf")
    if not pdf.exists() or count_pages(pdf) != slides:
        raise UnreadableDocument("LibreOffice did not draw every slide.")
    pdf.replace(target)
