"""Which pictures beside text go to a model, and how its reading joins the document."""

import io
from functools import partial

import pytest
from PIL import Image
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE
from reportlab.lib.utils import ImageReader

from journey_contracts.documents import DocumentKind
from journey_files.documents.model import UnreadableDocument
from journey_ingest.parsing.reader import read_file
from journey_ingest.rendering.diagrams import save_diagrams
from journey_ingest.transcription.diagrams import find_diagrams
from journey_ingest.transcription.merge import with_transcripts
from tests.ingest.parsing.files import Pdf, add_diagram, deck_of, png_of, saved

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def lecture(count):
    slides = [(f"Step {number}", [f"Enzyme {number} acts."], "") for number in range(1, count + 1)]
    return Presentation(io.BytesIO(deck_of(slides)))


@pytest.fixture
def find(tmp_path):
    """Gives the parsed file, its diagrams and the faults."""

    async def save(path, left_out, most):
        return save_diagrams(path, tmp_path, left_out, most)

    async def found(content, most=100, save=save):
        path = tmp_path / "original"
        path.write_bytes(content)
        parsed = read_file(path, "lecture", DocumentKind.LECTURE, tmp_path)
        return parsed, *await find_diagrams(parsed, partial(save, path), most)

    return found


def colours_of(file):
    return {colour for _, colour in Image.open(file).getcolors(2**24)} & {RED, GREEN, BLUE}


async def test_a_deck_gives_each_diagram_once_and_no_logo_background_or_hidden_one(find, tmp_path):
    deck = lecture(9)
    for slide in deck.slides:
        add_diagram(slide, "grey")
    for number, colour in (1, "red"), (2, "blue"), (3, "red"), (4, "lime"):
        add_diagram(deck.slides[number - 1], colour)
    deck.slides[3]._element.set("show", "0")
    add_diagram(deck.slides[4], "lime").left = deck.slide_width + 10
    deck.slides[5].shapes.add_picture(png_of("lime"), 0, 0, 1_000_000)
    parsed, diagrams, faults = await find(saved(deck))
    assert [(d.slide, d.heading, colours_of(tmp_path / d.file)) for d in diagrams] == [
        (1, "Step 1", {RED}),
        (2, "Step 2", {BLUE}),
    ]
    assert (faults, parsed.warnings) == ([], ("Slide 4: hidden, and left out.",))

    _, (only,), faults = await find(saved(deck), most=1)
    assert only.slide == 1
    assert (2, "not read, as Claude reads at most 1 pictures of one document.") in [
        (place.slide, fault) for place, fault in faults
    ]


@pytest.mark.parametrize("text", ["Renin rises.", ""], ids=["beside text", "alone"])
async def test_a_model_does_not_see_what_is_cropped_or_covered(find, tmp_path, text):
    image = Image.new("RGB", (400, 300), "red")
    image.paste("blue", (10, 10, 90, 90))
    image.paste("lime", (0, 210, 400, 300))
    file = io.BytesIO()
    image.save(file, "PNG")
    deck = Presentation(io.BytesIO(deck_of([("Renin", [text], "")])))
    shapes = deck.slides[0].shapes
    shapes.add_shape(MSO_SHAPE.RECTANGLE, 0, 0, deck.slide_width, deck.slide_height)
    shapes.add_picture(file, 1_000_000, 2_000_000, 4_000_000, 2_000_000).crop_bottom = 1 / 3
    shapes.add_shape(MSO_SHAPE.RECTANGLE, 1_000_000, 2_000_000, 1_000_000, 1_000_000)
    parsed, diagrams, _ = await find(saved(deck))
    (picture,) = (*parsed.pictures, *diagrams)
    assert (picture.is_beside_text, colours_of(tmp_path / picture.file)) == (bool(text), {RED})


async def test_a_pdf_gives_its_figures_and_not_what_is_on_every_page(find, tmp_path):
    pdf = Pdf()
    for colour in "red", "lime", "blue", None:
        pdf.canvas.drawImage(ImageReader(png_of("grey")), 50, 500, 500, 250)
        if colour:
            pdf.canvas.drawImage(ImageReader(png_of(colour)), 450, 100, 120, 120)
        pdf.lines(f"The figure in the margin is {colour}.").turn()
    _, diagrams, _ = await find(pdf.data())
    assert [(d.page, colours_of(tmp_path / d.file)) for d in diagrams] == [
        (1, {RED}),
        (2, {GREEN}),
        (3, {BLUE}),
    ]


async def test_a_reading_is_a_passage_of_its_own_and_the_typed_ones_stay_as_they_are(find):
    deck = lecture(2)
    for slide, colour in zip(deck.slides, ("red", "blue"), strict=True):
        add_diagram(slide, colour)
    parsed, (diagram, photograph), _ = await find(saved(deck))
    merged = with_transcripts(parsed, {diagram: ["Renin"], photograph: []}, "a-model", [])
    first, read, second = merged.chunks
    assert (first, second) == parsed.chunks
    assert (read.text, read.cited_in("Deck")) == ("Renin", "Deck, slide 1, read from a picture")
    assert [warning.partition(":")[0] for warning in merged.warnings] == ["Slide 1"]


async def test_a_picture_that_crashes_the_drawing_costs_no_text(find):
    async def crash(*_):
        raise UnreadableDocument("The file crashed the parser.")

    parsed, diagrams, faults = await find(saved(lecture(1)), save=crash)
    merged = with_transcripts(parsed, {}, "a-model", faults)
    assert (diagrams, merged.chunks) == ([], parsed.chunks)
    assert merged.warnings[0].startswith("Slide 1: pictures are not read, as drawing them failed")
