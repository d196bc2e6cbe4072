"""What reading a file gives, and the limits on what is read."""

from typing import Literal

from journey_contracts.base import Model
from journey_contracts.documents import DocumentKind, Place

# Raise it whenever some file would be read differently: replay goes by it.
PARSER_VERSION: int = 5

# On a slide, all that follows it is the speaker's own.
NOTES_LABEL = "Speaker notes:"
MAX_FILE_BYTES = 500 * 1024**2
MAX_PAGES = 5000

Format = Literal["pdf", "pptx", "docx", "html", "markdown", "text"]


class ParsedChunk(Place):
    text: str
    """Each paragraph, bullet or table row is one line."""
    tokens: int
    emphasis: tuple[str, ...] = ()
    """Short phrases of the text that its author set in bold or italics."""
    local_start: int | None = None
    """In a textbook, how many tokens of headings and passages come before it."""


class SavedPicture(Place):
    """A picture that is saved for a model to read."""

    file: str
    """Its name in the folder that was given for pictures. Equal pictures share one file."""
    is_beside_text: bool = False
    """If not, its slide or page is all picture."""


class ParsedDocument(Model):
    format: Format
    chunks: tuple[ParsedChunk, ...]
    warnings: tuple[str, ...] = ()
    """What was left out or may be misread, in words for the teacher."""
    kind: DocumentKind = DocumentKind.LECTURE
    pictures: tuple[SavedPicture, ...] = ()
    slug: str | None = None
    """The book that a slice is from."""
    slice_token_start: int = 0
