"""What rendering gives, and the names of the files that it writes."""

from enum import StrEnum
from typing import Literal, NamedTuple

from journey_contracts.base import Model

# Raise it whenever some slide would be drawn differently, so that the cache is not used for it.
RENDERER_VERSION = 2
CONTENTS_FILE = "contents.json"
FIGURES_FILE = "figures.json"
PDF_FILE = "slides.pdf"


class SlideSize(StrEnum):
    FULL = "full"
    SMALL = "small"


LONGEST_SIDES = {SlideSize.FULL: 1600, SlideSize.SMALL: 800}


class Drawing(StrEnum):
    WHOLE = "whole"
    PICTURES_ONLY = "pictures-only"

    def picture_file(self, number: int, size: SlideSize) -> str:
        """It is empty if there is nothing to show."""
        return f"{self}-{number}-{size}.jpg"

    def words_file(self, number: int) -> str:
        return f"{self}-{number}.json"


class Contents(Model):
    unit: Literal["slide", "page"] | None = None
    """None for a format that has neither."""
    count: int = 0
    hidden: frozenset[int] = frozenset()


class Box(NamedTuple):
    """Its edges are shares of the picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)


class PlacedWord(NamedTuple):
    text: str
    box: Box


class PlacedFigure(NamedTuple):
    number: int
    """Of its page."""
    box: Box
    caption: str
