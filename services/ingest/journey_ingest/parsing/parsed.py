"""What reading a file gives, and the limits on what is read."""

from typing import Literal

from journey_contracts.base import Model
from journey_contracts.documents import Place
from journey_runtime.failures import Hopeless

MAX_FILE_BYTES = 500 * 1024**2
MAX_UNPACKED_BYTES = 2 * 1024**3
MAX_PAGES = 5000

Format = Literal["pdf", "pptx", "docx", "markdown", "text"]


class ParsedChunk(Place):
    text: str
    """Each paragraph, bullet or table row is one line."""
    tokens: int


class ParsedDocument(Model):
    format: Format
    chunks: tuple[ParsedChunk, ...]
    warnings: tuple[str, ...] = ()
    """What was left out or may be misread, in words for the teacher."""


class Unreadable(Hopeless):
    """The file is at fault. The message is one line with the cause and the cure."""
