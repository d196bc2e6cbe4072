"""What every format's reader fills in: lines of text, each under its headings and on its page."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from journey_contracts.documents import Place
from journey_files.text.characters import printable, tidy
from journey_ingest.parsing import ocr
from journey_ingest.parsing.model import SavedPicture
from journey_ingest.parsing.prose.emphasis import MOST_PHRASES_IN_A_LINE, as_phrase, as_written
from journey_ingest.parsing.warnings import READ_PICTURE, UNREAD_PICTURE, Warnings

if TYPE_CHECKING:
    from PIL.Image import Image

# The path is repeated in every chunk, so a paragraph styled as a heading must not swell it.
MAX_HEADING_CHARACTERS = 250
_MOST_LINES_IN_A_PARAGRAPH = 20

OnProgress = Callable[[int, int], None]
"""Is told how many pages or slides are done, and how many there are."""


@dataclass(slots=True)
class OutlineLine:
    text: str
    unsplit: bool = False
    """A table row, a formula or a block of code, which is not split at its full stops."""
    table_head: str | None = None
    """For a row, the first row of its table."""
    emphasis: tuple[str, ...] = ()
    is_code: bool = False


@dataclass(slots=True)
class Section:
    place: Place
    lines: list[OutlineLine] = field(default_factory=list)
    titles: tuple[str, ...] = ()
    """The headings that stand between it and the section before."""


class Outline:
    def __init__(
        self, pictures_to: Path | None = None, on_progress: OnProgress | None = None
    ) -> None:
        self.page: int | None = None
        self.transcribed_by: str | None = None
        """Marks the text that is added while it is set."""
        self.is_deck = False
        """Whether pages are slides, of which those that only repeat another are dropped."""
        self.pictures: list[SavedPicture] = []
        self.warnings = Warnings()
        self._pictures_to = pictures_to
        self._on_progress = on_progress
        self._sections: list[Section] = []
        self._headings: list[tuple[int, str]] = []
        self._titles: list[str] = []
        self._slide: int | None = None
        self._open: Section | None = None
        self._bare_heading: Place | None = None

    def turn_to_page(self, page: int) -> None:
        if page != self.page:
            self.page = page
            self._open = None

    def turn_to_slide(self, slide: int) -> None:
        self.leave_headings()
        self._slide = slide

    def heading(self, level: int, text: str) -> None:
        text = tidy(text)
        if len(text) > MAX_HEADING_CHARACTERS:
            self.paragraph(text)
        elif text:
            self.leave_headings(level)
            self._headings.append((level, text))
            self._titles.append(text)
            self._bare_heading = self._place()

    def leave_headings(self, level: int = 0) -> None:
        """Ends the sections of this level and deeper."""
        if self._bare_heading and self._headings[-1][0] >= level:
            # Nothing stood under it, so it would be in no chunk at all.
            line = OutlineLine(self._titles.pop())
            self._begin(self._bare_heading).lines.append(line)
        self._headings = [heading for heading in self._headings if heading[0] < level]
        self._bare_heading = None
        self._open = None

    def paragraph(self, text: str) -> None:
        self._add(OutlineLine(tidy(text)))

    def code(self, text: str) -> None:
        """A block, which is kept letter for letter, less the empty lines above and below it."""
        lines = printable(text).split("\n")
        filled = [number for number, line in enumerate(lines) if line.strip()]
        if filled:
            block = "\n".join(lines[filled[0] : filled[-1] + 1])
            self._add(OutlineLine(block, unsplit=True, is_code=True))

    def row(self, cells: Iterable[str], starts_table: bool = False) -> None:
        """Empty cells keep their place, so that a value stays under its own column."""
        texts = [tidy(cell) for cell in cells]
        while texts and not texts[-1]:
            texts.pop()
        text = tidy(" | ".join(texts))
        head = self._open.lines[-1].table_head if self._open and not starts_table else None
        # A row of one cell is the table's title, and the names of its columns come next.
        head = head or (text if len(texts) > 1 else None)
        self._add(OutlineLine(text, unsplit=True, table_head=head))

    def table(self, rows: Iterable[Iterable[str]]) -> None:
        for number, cells in enumerate(rows):
            self.row(cells, starts_table=number == 0)

    def emphasise(self, phrases: Iterable[str]) -> None:
        """Bold or italic phrases in the line just added, or in one of the few before it."""
        lines = self._open.lines[-_MOST_LINES_IN_A_PARAGRAPH:] if self._open else []
        for phrase in filter(None, map(as_phrase, islice(phrases, MOST_PHRASES_IN_A_LINE))):
            for line in reversed(lines):
                if written := as_written(phrase, line.text):
                    line.emphasis += (written,)
                    break

    @property
    def reads_pictures(self) -> bool:
        return self.keeps_pictures or ocr.ocr_available()

    @property
    def keeps_pictures(self) -> bool:
        """Whether they are saved for a model to read."""
        return self._pictures_to is not None

    def picture(self, image: "Image", known: Iterable[str] = ()) -> None:
        """The slide or page is all picture, apart from the `known` text, such as a title."""
        from journey_files.documents.pictures import on_white
        from journey_ingest.parsing import picture_text, pictures

        if self._pictures_to is not None:
            file = pictures.save(image, self._pictures_to)
            self.pictures.append(SavedPicture(**dict(self._place()), file=file))
            return
        known = {tidy(text).casefold() for text in known}
        seen = picture_text.read_picture(on_white(image)) if ocr.ocr_available() else []
        lines = [line for line in seen if tidy(line).casefold() not in known]
        before = self.transcribed_by
        self.transcribed_by = ocr.OCR_NAME
        for line in lines:
            self.paragraph(line)
        self.transcribed_by = before
        self.warn_here(READ_PICTURE if lines else UNREAD_PICTURE)

    def progress(self, done: int, total: int) -> None:
        if self._on_progress:
            self._on_progress(done, total)

    def warn(self, warning: str) -> None:
        self.warnings.add(warning)

    def warn_here(self, warning: str) -> None:
        """Names the present page or slide, if the format has them."""
        self.warnings.add_at(self._place(), warning)

    def warn_on_page(self, page: int, warning: str) -> None:
        self.warnings.add_at(Place(page=page), warning)

    def sections(self) -> list[Section]:
        self.leave_headings()
        return self._sections

    def _place(self) -> Place:
        return Place(
            heading=" > ".join(text for _, text in self._headings),
            page=self.page,
            slide=self._slide,
            transcribed_by=self.transcribed_by,
        )

    def _begin(self, place: Place) -> Section:
        self._sections.append(Section(place, titles=tuple(self._titles)))
        self._titles.clear()
        return self._sections[-1]

    def _add(self, line: OutlineLine) -> None:
        if not line.text:
            return
        if self._open is None or self._open.place.transcribed_by != self.transcribed_by:
            self._open = self._begin(self._place())
        self._open.lines.append(line)
        self._bare_heading = None
