"""What every format's reader fills in: lines of text, each under its headings and on its page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from journey_contracts.documents import Place
from journey_ingest.parsing.characters import tidy

# The path is repeated in every chunk, so a paragraph styled as a heading must not swell it.
MAX_HEADING_CHARACTERS = 250
_MOST_NUMBERS_NAMED = 20


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    whole: bool = False
    """A table row or a line of code, which is not split at its full stops."""


@dataclass(slots=True)
class Section:
    place: Place
    lines: list[Line] = field(default_factory=list)


class Outline:
    def __init__(self) -> None:
        self._sections: list[Section] = []
        self._headings: list[tuple[int, str]] = []
        self.page: int | None = None
        self._slide: int | None = None
        self._open: Section | None = None
        self._bare_heading: Place | None = None
        self._numbered_warnings: dict[tuple[str, str], dict[int, None]] = {}
        self._warnings: dict[str, None] = {}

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
            self._bare_heading = self._place()

    def leave_headings(self, level: int = 0) -> None:
        """Ends the sections of this level and deeper."""
        if self._bare_heading and self._headings[-1][0] >= level:
            # Nothing stood under it, so it would be in no chunk at all.
            self._sections.append(Section(self._bare_heading, [Line(self._headings[-1][1])]))
        self._headings = [heading for heading in self._headings if heading[0] < level]
        self._bare_heading = None
        self._open = None

    def paragraph(self, text: str) -> None:
        self._add(Line(tidy(text)))

    def unbroken(self, text: str) -> None:
        self._add(Line(tidy(text), whole=True))

    def row(self, cells: Iterable[str]) -> None:
        """Empty cells keep their place, so that a value stays under its own column."""
        texts = [tidy(cell) for cell in cells]
        while texts and not texts[-1]:
            texts.pop()
        self.unbroken(" | ".join(texts))

    def warn(self, warning: str) -> None:
        self._warnings[warning] = None

    def warn_at(self, unit: str, number: int, warning: str) -> None:
        """The same warning on many pages or slides is given once, with their numbers."""
        self._numbered_warnings.setdefault((unit, warning), {})[number] = None

    def sections(self) -> list[Section]:
        self.leave_headings()
        return self._sections

    def warnings(self) -> list[str]:
        numbered = [
            f"{_named(unit, sorted(numbers))}: {warning}"
            for (unit, warning), numbers in self._numbered_warnings.items()
        ]
        return [*self._warnings, *numbered]

    def _place(self) -> Place:
        path = " > ".join(text for _, text in self._headings)
        return Place(heading=path, page=self.page, slide=self._slide)

    def _add(self, line: Line) -> None:
        if not line.text:
            return
        if self._open is None:
            self._open = Section(self._place())
            self._sections.append(self._open)
        self._open.lines.append(line)
        self._bare_heading = None


def _named(unit: str, numbers: Sequence[int]) -> str:
    listed = ", ".join(map(str, numbers[:_MOST_NUMBERS_NAMED]))
    if len(numbers) > _MOST_NUMBERS_NAMED:
        listed += f" and {len(numbers) - _MOST_NUMBERS_NAMED} more"
    return f"{unit.capitalize()}{'s' if len(numbers) > 1 else ''} {listed}"
