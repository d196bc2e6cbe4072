"""What a reader finds, before dates are settled and ids are given."""

import re
from dataclasses import dataclass, field

from journey_extract.syllabi.lines import DocumentLine
from journey_files.text.dates import WrittenDate


@dataclass(eq=False)
class FoundSession:
    """A class session, as one place in the document gives it."""

    title: str
    line: DocumentLine
    week: int | None = None
    date: WrittenDate | None = None
    label: str = ""
    """Such as "lecture 3"."""
    listing: str = ""
    """Tells one schedule of a document from another, which may list the same sessions."""


@dataclass
class FoundObjective:
    """A learning objective."""

    text: str
    line: DocumentLine
    codes: tuple[str, ...] = ()
    points: list[str] = field(default_factory=list)
    session: FoundSession | None = None
    bloom: int | None = None
    is_summary: bool = False
    """It is a topic in a description of the course, and yields to a proper list."""
    is_implied: bool = False
    """Nothing calls it an objective, so it counts as one only in a syllabus."""


def wording(text: str) -> str:
    """The same for two texts that differ only in case, spacing and punctuation."""
    return " ".join(re.findall(r"[\w+<>=]+", text.casefold()))
