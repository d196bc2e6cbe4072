"""Small files for the tests to read."""

import io
import zipfile

import pypdfium2 as pdfium
from PIL import Image
from pptx import Presentation
from reportlab.pdfgen.canvas import Canvas

MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'


def lines_of(document):
    return [line for chunk in document.chunks for line in chunk.text.split("\n")]


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class Pdf:
    """Draws text at given places, in points from the bottom left of a letter-size page."""

    def __init__(self, size=(612, 792), **options):
        self._file = io.BytesIO()
        self.canvas = Canvas(self._file, pagesize=size, **options)

    def lines(self, *lines, x=72, y=680, size=10, font="Helvetica"):
        self.canvas.setFont(font, size)
        for number, line in enumerate(lines):
            self.canvas.drawString(x, y - number * size * 1.2, line)
        return self

    def runs(self, *runs, x=72, y=680, size=10):
        """One line. A run is text, or text with "raised", "lowered" or the name of a font."""
        text = self.canvas.beginText(x, y)
        for run in runs:
            words, manner = (run, "Helvetica") if isinstance(run, str) else run
            rise = {"raised": 0.35, "lowered": -0.15}.get(manner, 0)
            text.setFont("Helvetica" if rise else manner, size * (0.7 if rise else 1))
            text.setRise(rise * size)
            text.textOut(words)
        text.setRise(0)
        self.canvas.drawText(text)
        return self

    def turn(self):
        self.canvas.showPage()
        return self

    def data(self):
        self.canvas.save()
        return self._file.getvalue()


def photographed(*lines):
    page = Pdf(size=(420, 200)).lines(*lines, x=30, y=150, size=11).data()
    return pdfium.PdfDocument(page)[0].render(scale=3).to_pil()


def deck_of(slides):
    """Each is a title, its bullets and its speaker notes."""
    deck = Presentation()
    for title, bullets, notes in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, "\n".join(bullets)
        slide.notes_slide.notes_text_frame.text = notes
    return saved(deck)


def png_of(colour):
    file = io.BytesIO()
    Image.new("RGB", (40, 30), colour).save(file, "PNG")
    return file


def add_diagram(slide, colour):
    """Too large for a logo."""
    return slide.shapes.add_picture(png_of(colour), 4_000_000, 3_000_000, 4_000_000)


def picture_deck(image, crop_bottom=0.0):
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Filtration"
    file = io.BytesIO()
    image.save(file, "PNG")
    slide.shapes.add_picture(file, 0, 0, deck.slide_width).crop_bottom = crop_bottom
    return saved(deck)
