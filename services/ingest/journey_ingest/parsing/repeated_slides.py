"""Slides that add nothing: a copy of the one before, or an earlier step of the next."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby

from journey_contracts.documents import Place
from journey_ingest.parsing.outline import Section


class _Slide:
    def __init__(self, sections: Sequence[Section]) -> None:
        self.sections = sections
        self._headings = {section.place.heading for section in sections} - {""}
        texts = {line.text for section in sections for line in section.lines}
        # The space makes a line's start match in whole words: "Give 5" is no step of "Give 50".
        self._lines = sorted(text + " " for text in texts | self._headings)

    def is_within(self, other: "_Slide") -> bool:
        return self._headings <= other._headings and all(map(other._starts_a_line, self._lines))

    def _starts_a_line(self, text: str) -> bool:
        index = bisect_left(self._lines, text)
        return index < len(self._lines) and self._lines[index].startswith(text)


def without_repeats(sections: Sequence[Section]) -> tuple[list[Section], list[Place]]:
    """What is kept, and the places of the slides that are not. No text is lost."""
    kept: list[_Slide] = []
    dropped: list[_Slide] = []
    slides = groupby(sections, lambda section: (section.place.slide, section.place.page))
    for _, group in slides:
        slide = _Slide(list(group))
        if kept and slide.is_within(kept[-1]):
            dropped.append(slide)
            continue
        while kept and kept[-1].is_within(slide):
            dropped.append(kept.pop())
        kept.append(slide)
    return (
        [section for slide in kept for section in slide.sections],
        [slide.sections[0].place for slide in dropped],
    )
