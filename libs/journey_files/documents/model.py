"""What a person sees in a file, whatever its format. Struck and hidden text is not in it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby

from journey_contracts.rich_text import Formula, Script, shifted
from journey_runtime.failures import HopelessInPrivate


class UnreadableDocument(HopelessInPrivate):
    """The file as a whole can't be read. The message gives the cause and the cure."""


@dataclass(frozen=True, slots=True)
class Style:
    bold: bool = False
    italic: bool = False
    underline: bool = False
    script: Script | None = None
    highlight: str | None = None
    """A marker or shading behind the text, by any name that tells two colours apart."""
    colour: str | None = None
    """None for black."""


@dataclass(frozen=True, slots=True)
class Text:
    """It may hold tabs, and line feeds for line breaks."""

    text: str
    style: Style = Style()


@dataclass(frozen=True, slots=True)
class Picture:
    name: str
    data: bytes | None
    """None if the file only names it."""
    alt: str = ""


@dataclass(frozen=True, slots=True)
class Unread:
    """Stands in the place of what could not be read faithfully."""

    reason: str
    """A sentence for the teacher."""


Inline = Text | Formula | Picture | Unread


@dataclass(slots=True)
class Paragraph:
    content: list[Inline] = field(default_factory=list)
    label: Text | None = None
    """An automatic list's number or bullet as it is shown, such as "b." or "•"."""
    level: int = 0
    """How deep in a list it is."""
    heading: int | None = None
    """Its level, if it is styled as a heading."""
    is_code: bool = False
    """Its spaces and line breaks count."""
    style_name: str = ""
    """Its paragraph style in Word, such as "caption". A note's is "footnote text"."""

    @property
    def text(self) -> str:
        """Without the label."""
        return text_of(self.content)


@dataclass(slots=True)
class Cell:
    blocks: list["Block"] = field(default_factory=list)
    columns: int = 1
    rows: int = 1
    is_header: bool = False


@dataclass(slots=True)
class TableBlock:
    rows: list[list[Cell]]
    """As in HTML, a merged cell stands once, where it begins."""


Block = Paragraph | TableBlock


class Unseen(StrEnum):
    STRUCK = "struck text"
    HIDDEN = "hidden text"
    COMMENTS = "comments"


@dataclass(slots=True)
class DocumentContent:
    blocks: list[Block] = field(default_factory=list)
    page_header: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What was left out and has no place in the text."""
    unseen: set[Unseen] = field(default_factory=set)
    """What a Word file has besides, which is left out on purpose."""


def text_of(content: Iterable[Inline]) -> str:
    """Superscripts and subscripts are written out, as in 10⁹ and V_max."""
    text = ""
    worded = (inline for inline in content if isinstance(inline, Text | Formula))
    for script, group in groupby(worded, _script):
        text += shifted("".join(inline.text for inline in group), script)
    return text


def paragraphs(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    """In reading order, those inside tables too."""
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        else:
            for row in block.rows:
                yield from paragraphs(inner for cell in row for inner in cell.blocks)


def inlines(blocks: Iterable[Block]) -> Iterator[Inline]:
    return (inline for paragraph in paragraphs(blocks) for inline in paragraph.content)


def has_content(content: Iterable[Inline]) -> bool:
    """Whether there is more than blank space."""
    return any(not isinstance(inline, Text) or inline.text.strip() for inline in content)


def _script(inline: Text | Formula) -> Script | None:
    return inline.style.script if isinstance(inline, Text) else None
