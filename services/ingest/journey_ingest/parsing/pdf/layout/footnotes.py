"""Footnote marks, which would otherwise read as exponents in the middle of a sentence."""

import re
from itertools import pairwise
from typing import NamedTuple

from journey_ingest.parsing.pdf.page.lines import Line, Stretch

_MARK = re.compile(r"\d{1,3}|[*∗†‡§¶]{1,2}|[a-z]")
_UNRAISED_MARK = re.compile(r"(\d{1,3})\.? (?=[A-Z])")
_CITATION = re.compile(r"\d[\d, –-]*")
_PUNCTUATED = re.compile(r"[^\d\s][.,;:]$")
# What a true exponent follows.
_POWER_BASE = re.compile(r"(?<![\w.])(?:10|[cdkmµμn]?m|s|[rRχ])$")
_NUMBER = re.compile(r"(?<![\w-])[\d.]+$")


class _Reference(NamedTuple):
    doubt: int
    stretch: Stretch


def drop_note_marks(lines: list[Line], body_size: float) -> set[int]:
    """Takes off the marks that pair up, and gives the ids of the lines that start a note.

    A raised number with no note on its page stays, as it may be an exponent.
    """
    references: dict[str, list[_Reference]] = {}
    for line in lines:
        for index, stretch in enumerate(line.stretches):
            if index and stretch.level == "raised":
                doubt = _doubt(line.stretches[index - 1].text)
                for mark in stretch.text.replace(" ", "").split(","):
                    references.setdefault(mark, []).append(_Reference(doubt, stretch))
    starts = set()
    for line in lines:
        if line.is_row or not line.stretches:
            continue
        first = line.stretches[0]
        if first.level == "raised" and _MARK.fullmatch(first.text) and len(line.stretches) > 1:
            mark = first.text
            rest = ""
            # ¹³¹I and ¹⁴C are isotopes.
            certain = line.size < body_size and line.stretches[1].text.startswith(" ")
        elif line.size < 0.92 * body_size and (found := _UNRAISED_MARK.match(first.text)):
            mark = found[1]
            rest = first.text[found.end() :]
            certain = False
        else:
            continue
        likely = [reference for reference in references.get(mark, []) if reference.doubt < 2]
        if likely:
            min(likely, key=lambda reference: reference.doubt).stretch.text = ""
        if likely or certain:
            first.text = rest
            starts.add(id(line))
    _drop_citations(lines)
    return starts


def _drop_citations(lines: list[Line]) -> None:
    """Numbers raised after a word and its punctuation can only point to references."""
    for line in lines:
        for before, stretch in pairwise(line.stretches):
            cites = stretch.level == "raised" and _CITATION.fullmatch(stretch.text)
            if cites and _PUNCTUATED.search(before.text[-3:]):
                stretch.text = ""


def _doubt(before: str) -> int:
    ending = before[-12:]
    if _POWER_BASE.search(ending):
        return 2
    return 1 if _NUMBER.search(ending) and ending[-1] != "." else 0
