from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from journey_contracts.base import Model
from journey_contracts.documents import Chunk
from journey_ingest.rendering.model import Box

Share = Annotated[float, Field(ge=0, le=1)]

_SMALLEST_CROP = 0.02


class Slide(Model):
    """A deck's slide, or a PDF's page."""

    number: int
    """As in its passages' `slide` or `page`. Hidden slides count."""
    title: str
    """The heading of its first passage, if it has one."""
    hidden: bool
    """Its author has hidden it. It has no passages, and students never get it."""
    chunks: tuple[UUID, ...]
    """Its passages."""
    picture_url: str


class SlideWithPassages(Slide):
    passages: tuple[Chunk, ...]


class DocumentSlides(Model):
    version: int | None = None
    """The version whose file they are from. Null if no file of the document has been read."""
    in_use: bool = False
    """Whether the document's passages are from that file."""
    unit: Literal["slide", "page"] | None = None
    """Null for a format that has neither, such as Word or Markdown."""
    notice: str | None = None
    """Why slides are not drawn whole, and what to do about it."""
    slides: tuple[Slide, ...] = ()


class SlideArea(Model):
    """Its edges are shares of the picture's width and height, from the top left."""

    left: Share = 0
    top: Share = 0
    right: Share = 1
    bottom: Share = 1

    @model_validator(mode="after")
    def _check_edges(self) -> Self:
        if self.left >= self.right or self.top >= self.bottom:
            raise ValueError("its left must be less than its right, and its top than its bottom")
        return self

    def as_box(self) -> Box:
        return Box(self.left, self.top, self.right, self.bottom)


class SlideWord(Model):
    text: str
    after: str
    """The punctuation and space between it and the next word."""
    box: SlideArea


class SlideFigure(Model):
    number: int
    """Of its slide or page."""
    box: SlideArea
    caption: str
    """Such as "Figure 2: Growth of bone." If it has none, the title of its slide."""


class CutoutRequest(Model):
    crop: SlideArea = SlideArea()
    covers: tuple[SlideArea, ...] = Field(default=(), max_length=50)
    """What to paint over. These too are shares of the whole slide."""
    numbered: bool = False
    """Writes 1, 2, 3 and so on upon the covers, so that a question can ask about one."""

    @model_validator(mode="after")
    def _check_areas(self) -> Self:
        crop = self.crop
        if min(crop.right - crop.left, crop.bottom - crop.top) < _SMALLEST_CROP:
            raise ValueError("the crop is too small to show anything")
        for cover in self.covers:
            is_beside = cover.right <= crop.left or cover.left >= crop.right
            if is_beside or cover.bottom <= crop.top or cover.top >= crop.bottom:
                raise ValueError("a cover lies outside the crop, so it would cover nothing")
        return self
