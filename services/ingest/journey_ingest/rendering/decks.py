"""What can be had of a deck without LibreOffice: which slides it has, and their own pictures."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from more_itertools import flatten
from PIL import Image, ImageDraw, ImageFont

from journey_files.documents.office.markup import A, Element, P
from journey_files.documents.office.package import OfficePackage, open_package
from journey_ingest.parsing.office.reader import DAMAGED, is_deck
from journey_ingest.parsing.office.slide_frames import INCH, Frame, Span, frame_of
from journey_ingest.parsing.office.slide_pictures import COVER_COLOUR, is_cover, picture_in
from journey_ingest.parsing.office.slides import (
    deck_in,
    is_hidden_slide,
    layout_of,
    shown_shapes,
    slide_templates,
)
from journey_ingest.rendering.model import LONGEST_SIDES, Contents, Drawing, SlideSize
from journey_ingest.rendering.picture_files import save_slide

_SIDE = LONGEST_SIDES[SlideSize.FULL]
_CAPTION = "Only the slide's own pictures: LibreOffice is not installed, or could not draw it."
_CAPTION_HEIGHT = 64

# With no picture, it is a shape that covers what lies under it.
Layer = tuple[Image.Image | None, Frame]


def deck_contents(path: Path) -> Contents:
    with path.open("rb") as file, open_package(file, DAMAGED) as package:
        if not is_deck(package):
            return Contents()
        slides = deck_in(package).slides
        hidden = frozenset(
            number
            for number, part in enumerate(slides, start=1)
            if is_hidden_slide(package.required(part))
        )
        return Contents(unit="slide", count=len(slides), hidden=hidden)


def draw_own_pictures(path: Path, numbers: Iterable[int], folder: Path) -> None:
    with path.open("rb") as file, open_package(file, DAMAGED) as package:
        deck = deck_in(package)
        whole = Frame(Span(0, deck.width or 10 * INCH), Span(0, deck.height or 7.5 * INCH))
        for number in numbers:
            pictures = _pictures_on(package, deck.slides[number - 1], whole)
            save_slide(folder, Drawing.PICTURES_ONLY, number, _laid_out(pictures, whole))


def _pictures_on(package: OfficePackage, slide: str, whole: Frame) -> Iterator[Layer]:
    """From the back to the front, cropped and turned as the slide shows them."""
    root = package.required(slide)
    relations = package.relations(slide)
    templates = slide_templates(package, layout_of(package, slide))

    def pictures(fills: Iterable[Element], frame: Frame) -> Iterator[Layer]:
        for fill in fills:
            if image := picture_in(package, relations, fill):
                yield image, frame

    yield from pictures(root.findall(f"{P}cSld/{P}bg//{A}blipFill"), whole)
    for shape in flatten(map(shown_shapes, root.findall(f"{P}cSld/{P}spTree/*"))):
        if frame := frame_of(shape, templates):
            yield from pictures(shape.iter(P + "blipFill"), frame)
            if is_cover(shape):
                yield None, frame


def _laid_out(layers: Iterable[Layer], whole: Frame) -> Image.Image | None:
    """None if there is no picture."""
    scale = _SIDE / max(whole.across.length, whole.down.length)

    def pixels(span: Span) -> int:
        return min(max(1, round(span.length * scale)), 4 * _SIDE)

    slide = None
    for image, frame in layers:
        size = pixels(frame.across), pixels(frame.down)
        corner = round(frame.across.start * scale), round(frame.down.start * scale)
        if image:
            slide = slide or Image.new("RGB", (pixels(whole.across), pixels(whole.down)), "white")
            sized = image.convert("RGBA").resize(size)
            slide.paste(sized, corner, sized)
        elif slide:
            slide.paste(Image.new("RGB", size, COVER_COLOUR), corner)
    return slide and _captioned(slide)


def _captioned(slide: Image.Image) -> Image.Image:
    """So that no one takes it for the slide, wherever it is shown."""
    image = Image.new("RGB", (slide.width, slide.height + _CAPTION_HEIGHT), COVER_COLOUR)
    image.paste(slide)
    middle = slide.width / 2, slide.height + _CAPTION_HEIGHT / 2
    font = ImageFont.load_default(max(1, slide.width / 42))
    ImageDraw.Draw(image).text(middle, _CAPTION, "#333333", font, anchor="mm")
    return image
