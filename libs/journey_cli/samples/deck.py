"""Builds a PowerPoint deck from its text, so that the project holds no binary file."""

import io
import tomllib
import zipfile
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.util import Inches, Pt

from journey_contracts.base import Model

# Layouts of python-pptx's default template.
_COVER = 0
_BULLETS = 1
_TITLE_ONLY = 5


class SampleSlide(Model):
    title: str
    bullets: tuple[str, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()
    notes: str = ""


class SampleDeck(Model):
    slides: tuple[SampleSlide, ...]


def write_deck(source: Path, target: Path) -> None:
    deck = SampleDeck.model_validate(tomllib.loads(source.read_text(encoding="utf-8")))
    presentation = Presentation()
    presentation.core_properties.title = deck.slides[0].title
    presentation.core_properties.last_modified_by = "Journey OS"
    for slide in deck.slides:
        layout = _COVER if slide is deck.slides[0] else _TITLE_ONLY if slide.table else _BULLETS
        _fill(presentation.slides.add_slide(presentation.slide_layouts[layout]), slide)
    saved = io.BytesIO()
    presentation.save(saved)
    _write_undated(saved, target)


def _fill(page: Any, slide: SampleSlide) -> None:
    _write(page.shapes.title, slide.title, points=30)
    if slide.bullets:
        _write(page.placeholders[1], "\n".join(slide.bullets), points=19)
    if slide.table:
        frame = Inches(0.5), Inches(1.6), Inches(9), Inches(5)
        table = page.shapes.add_table(len(slide.table), len(slide.table[0]), *frame).table
        for row, texts in enumerate(slide.table):
            for column, text in enumerate(texts):
                _write(table.cell(row, column), text, points=15)
    if slide.notes:
        page.notes_slide.notes_text_frame.text = slide.notes


def _write(box: Any, text: str, points: int) -> None:
    box.text_frame.text = text
    for paragraph in box.text_frame.paragraphs:
        for run in paragraph.runs:
            run.font.size = Pt(points)


def _write_undated(saved: io.BytesIO, target: Path) -> None:
    """With no time of day in the archive, a second demo sends the very same file."""
    with zipfile.ZipFile(saved) as dated, zipfile.ZipFile(target, "w") as undated:
        for name in dated.namelist():
            undated.writestr(zipfile.ZipInfo(name), dated.read(name), zipfile.ZIP_DEFLATED)
