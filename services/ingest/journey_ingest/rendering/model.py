"""What rendering gives, and the names of the files that it writes."""

from enum import StrEnum
from typing import Literal, NamedTuple

from journey_contracts.base import Model

# Raise it whenever some slide would be drawn differently, so that the cache is not used for it.
RENDERER_VERSION = 3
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

    def holds(self, other: "Box") -> bool:
        is_between_sides = self.left <= other.left and other.right <= self.right
        return is_between_sides and self.top <= other.top and other.bottom <= self.bottom


class PlacedWord(NamedTuple):
    text: str
    box: Box
    after: str = " "
    """The punctuation and space between it and the next word."""


class PlacedFigure(NamedTuple):
    number: int
    """Of its page."""
    box: Box
    caption: str


class Diagram(NamedTuple):
    number: int
    """Of its slide or page."""
    file: str


class Diagrams(Model):
    saved: tuple[Diagram, ...]
    unreadable: frozenset[int]
    """The slides that have a picture which can't be opened."""
    past_the_cap: frozenset[int]
