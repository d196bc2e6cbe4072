"""Saves the pictures that stand beside text, for a model to read."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium
from PIL import Image

from journey_files.documents.office.markup import Element, P, name_of
from journey_files.documents.office.package import OfficePackage, open_package
from journey_ingest.parsing import pictures
from journey_ingest.parsing.file_types import container_of
from journey_ingest.parsing.office import slides
from journey_ingest.parsing.office.reader import DAMAGED
from journey_ingest.parsing.office.slide_frames import frame_of
from journey_ingest.parsing.office.slide_pictures import paint_covers, part_in, picture_in
from journey_ingest.rendering.cutouts import part_of_page
from journey_ingest.rendering.figures import figure_boxes, is_decoration
from journey_ingest.rendering.model import Diagram, Diagrams
from journey_ingest.rendering.pages import placed_words

# Shares of the area. A handout's figure may be in its margin.
_SMALLEST_ON_A_SLIDE = 0.1
_SMALLEST_ON_A_PAGE = 0.02
# With more, it is a box of text, which has been read as text.
_MOST_TYPED_WORDS = 120


class _Found(NamedTuple):
    number: int
    draw: Callable[[], Image.Image | None]


def save_diagrams(path: Path, folder: Path, left_out: Collection[int], most: int) -> Diagrams:
    """`left_out` has numbers of slides or pages. A picture that comes again is saved only once."""
    saved: dict[str, Diagram] = {}
    unreadable = set()
    past_the_cap = set()
    for number, draw in _in_pdf(path) if container_of(path) == "pdf" else _in_deck(path):
        if number in left_out:
            continue
        if len(saved) >= most:
            past_the_cap.add(number)
        elif image := draw():
            file = pictures.save(image, folder)
            saved.setdefault(file, Diagram(number, file))
        else:
            unreadable.add(number)
    return Diagrams(
        saved=tuple(saved.values()),
        unreadable=frozenset(unreadable),
        past_the_cap=frozenset(past_the_cap),
    )


def _in_pdf(path: Path) -> Iterator[_Found]:
    with pdfium.PdfDocument(path) as document:
        for number, boxes in figure_boxes(document).items():
            with closing(document[number - 1]) as page:
                width, height = page.get_size()
                smallest = _SMALLEST_ON_A_SLIDE if width > height else _SMALLEST_ON_A_PAGE
                words = list(placed_words(page))
                for box in boxes:
                    typed = sum(box.holds(word.box) for word in words)
                    if box.area > smallest and typed <= _MOST_TYPED_WORDS:
                        yield _Found(number, partial(part_of_page, page, box))


def _in_deck(path: Path) -> Iterator[_Found]:
    with path.open("rb") as file, open_package(file, DAMAGED) as package:
        deck = slides.deck_in(package)
        found = [
            (part, _Found(number, draw))
            for number, slide in enumerate(deck.slides, start=1)
            for part, draw in _on_slide(package, deck, slide)
        ]
        uses = {(part, picture.number) for part, picture in found}
        repeats = Counter(part for part, _ in uses if part)
        for part, picture in found:
            if not is_decoration(repeats[part], len(deck.slides)):
                yield picture


def _on_slide(
    package: OfficePackage, deck: slides.Deck, slide: str
) -> Iterator[tuple[str, Callable[[], Image.Image | None]]]:
    """Each large picture's part, and what draws it."""
    root = package.required(slide)
    if slides.is_hidden_slide(root):
        return
    relations = package.relations(slide)
    shapes = slides.shapes_on(root, deck)

    def draw(place: int, fill: Element) -> Image.Image | None:
        if image := picture_in(package, relations, fill):
            templates = slides.slide_templates(package, slides.layout_of(package, slide))
            paint_covers(image, frame_of(shapes[place], templates), shapes[place + 1 :])
        return image

    for place, shape in enumerate(shapes):
        if name_of(shape) == "pic" and slides.is_large(shape, deck):
            for fill in shape.findall(P + "blipFill"):
                yield part_in(fill, relations), partial(draw, place, fill)
