"""Tells a syllabus from a lecture by what it says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self


class Passage(Protocol):
    """A chunk, before or after it has been given its id."""

    @property
    def heading(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def slide(self) -> int | None: ...
    @property
    def page(self) -> int | None: ...


_COURSE = r"(?:course|clerkship|rotation|block|module|unit|elective)"
COURSE_DESCRIPTION = re.compile(
    rf"\b(?:{_COURSE} (?:description|overview|abstract|summary|purpose)|about this {_COURSE})\b",
    re.IGNORECASE,
)
# The parts of a syllabus that a lecture or a chapter has no use for.
_PARTS = [
    re.compile(rf"\b(?:{part})\b", re.IGNORECASE)
    for part in (
        COURSE_DESCRIPTION.pattern,
        rf"{_COURSE} (?:learning )?(?:objectives|goals|outcomes|aims)",
        rf"(?:{_COURSE}|class|lecture|weekly|session|tentative) (?:schedule|calendar)|timetable",
        r"office hours",
        r"grading$|grades?$|grading (?:policy|scale)|final (?:exam|grade)|shelf exam|pass/fail",
        r"attendance|absences?",
        r"pre-?requisites?",
        r"credits?$|credit hours|ects",
        r"academic (?:integrity|honesty)|honou?r code|plagiarism|accommodations",
        r"(?:required|recommended) (?:text|textbook|reading|material)s?",
    )
]
_NAMED = re.compile(rf"(?i)\bsyllabus\b|\b{_COURSE} (?:handbook|guide|outline|manual)\b")
# A lecture's handout has these at its head too, so together they are only one sign.
_LETTERHEAD = re.compile(
    rf"""\b(?: [A-Z]{{2,5}} \s? -? \d{{3,4}} [A-Z]?
    | (?i: {_COURSE} \s (?: director | coordinator | lead | convenor | staff | faculty ) s?
         | instructors? | semester | academic \s year
         | (?: fall | autumn | spring | summer | winter ) \s (?: \w+ \s )? 20\d\d ) )\b""",
    re.VERBOSE,
)
_CLASS = re.compile(r"(?i)(?:session|lecture|seminar|tutorial)(?: ?#?\d| [ivx]+\b|:| [–—-] )")
_WEEK = re.compile(r"(?i)weeks? ?\d")
_OBJECTIVES = re.compile(r"(?i)(?:(?:learning|lecture|session) )?objectives|learning outcomes")
_LECTURES = re.compile(r"(?i)(?:list of )?lectures|lecture (?:list|topics)|schedule")
_WHEN_COLUMN = re.compile(r"(?i)(?:^|\| )(?:weeks?|wk|dates?|session|lecture)\b[^|]{0,12}(?:\||$)")
_TOPIC_COLUMN = re.compile(r"(?i)\| (?:\w+ )?(?:topics?|titles?|lectures?|sessions?|class)\b")
_TITLE_LINES = 8
_LONGEST_TITLE = 120
_LONGEST_LABEL = 8
_SHORTEST_SENTENCE = 12
_FEW = 3
_FEW_WORDS = 150
_MOST_WORDS_OF_A_SESSION = 250
_FEWEST_SLIDES = 10
_MOST_WORDS_OF_A_SLIDE = 100
_MOST_LINES = 1_000
_ENOUGH = 3
_ENOUGH_IF_LONG = 5


@dataclass(frozen=True)
class SyllabusSigns:
    """How much of a syllabus a document has in it."""

    count: int
    is_titled: bool
    """It calls itself a syllabus."""
    is_long: bool
    """It is a deck, or as long as a book."""
    teaches: bool
    """It explains things at some length, and has none of the parts of a syllabus."""

    @classmethod
    def of(cls, chunks: Sequence[Passage]) -> Self:
        lines = _lines(chunks)
        labels = [label for line in lines if (label := label_of(line))]
        lengths = [len(line.split()) for line in lines]
        pages = max((chunk.page or 0 for chunk in chunks), default=0)
        is_pdf_deck = pages >= _FEWEST_SLIDES and sum(lengths) < pages * _MOST_WORDS_OF_A_SLIDE
        is_deck = is_pdf_deck or any(chunk.slide for chunk in chunks)
        parts = sum(any(map(part.search, labels)) for part in _PARTS)
        parts += _schedule_signs(lines, labels, is_deck, sum(lengths))
        title = " ".join(line for line in lines[:_TITLE_LINES] if len(line) < _LONGEST_TITLE)
        is_titled = bool(_NAMED.search(title))
        has_letterhead = any(map(_LETTERHEAD.search, [title, *labels]))
        prose = sum(length for length in lengths if length >= _SHORTEST_SENTENCE)
        explains = sum(lengths) >= _FEW_WORDS and (is_deck or 2 * prose > sum(lengths))
        teaches = explains and not parts
        # Some schools call a course's lecture notes its syllabus.
        count = parts + has_letterhead + _ENOUGH * (is_titled and not teaches)
        return cls(count, is_titled, is_deck or len(lines) > _MOST_LINES, teaches)

    @property
    def describes_a_course(self) -> bool:
        """True also of a first lecture that has several slides on how its course is run."""
        return self.count >= (_ENOUGH_IF_LONG if self.is_long else _ENOUGH)

    def is_syllabus(self, filename: str) -> bool:
        """The file's name decides only where the content leaves it open."""
        if self.describes_a_course and (self.is_titled or not self.is_long):
            return True
        return "syllabus" in filename.casefold() and not self.teaches


def label_of(line: str) -> str:
    """A heading, a short line, or the name of a field."""
    label = re.split(r":| \|", line, maxsplit=1)[0]
    return label if len(label.split()) <= _LONGEST_LABEL else ""


def _lines(chunks: Sequence[Passage]) -> list[str]:
    lines: list[str] = []
    above: list[str] = []
    for chunk in chunks:
        headings = chunk.heading.split(" > ")
        lines += [text for at, text in enumerate(headings, 1) if headings[:at] != above[:at]]
        lines += [text for text in chunk.text.split("\n") if text != headings[-1]]
        above = headings
    return [line for line in lines if line]


def _schedule_signs(lines: Sequence[str], labels: Sequence[str], is_deck: bool, words: int) -> int:
    classes = len({line for line in lines if _CLASS.match(line)})
    listed = max(classes, sum(bool(_OBJECTIVES.fullmatch(label)) for label in labels))
    if not is_deck and listed >= _FEW and words <= listed * _MOST_WORDS_OF_A_SESSION:
        return _ENOUGH
    if any(_WHEN_COLUMN.search(line) and _TOPIC_COLUMN.search(line) for line in lines):
        return 2
    # An embryo has weeks too, so they say less.
    weeks = sum(bool(_WEEK.match(line)) for line in lines)
    return (classes >= 2 or weeks >= _FEW) + any(map(_LECTURES.fullmatch, labels))
