"""Words become lines, with superscripts and subscripts kept apart from the text they follow."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Literal

from journey_contracts.superscripts import lowered, raised
from journey_ingest.parsing.pdf.page.words import Word
from journey_ingest.parsing.prose.lists import BULLETS, starts_item

# Distances are in ems of the type at hand.
_WORD_GAP = 0.15
_CELL_GAP = 0.8
_BULLET_GAP = 4.0

LABEL_END = "\u2029"
"""Ends a run-in heading, which gets a line of its own."""

UNSTRESSED = "|"

Level = Literal["base", "raised", "lowered"]


@dataclass(slots=True)
class Stretch:
    level: Level
    text: str

    @property
    def shown(self) -> str:
        if self.level == "base":
            return self.text
        return raised(self.text) if self.level == "raised" else lowered(self.text)


@dataclass(slots=True)
class Line:
    """Words on one baseline with no wide gap: a line of a paragraph, or a cell of a row."""

    stretches: list[Stretch]
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    angle: int
    first_word_width: float
    is_row: bool = False
    is_code: bool = False
    """A whole block of it. Like a row, it is joined to no other line."""
    stressed: str = UNSTRESSED
    """Its bold and italic words, with a mark in place of the others."""

    @property
    def text(self) -> str:
        return "".join(stretch.shown for stretch in self.stretches).strip()

    @property
    def width(self) -> float:
        return self.right - self.left


def same_size(size: float, other: float) -> bool:
    return abs(size - other) <= 0.06 * max(size, other)


def joined(lines: list[Line], joint: str) -> Line:
    stretches = list(lines[0].stretches)
    for line in lines[1:]:
        stretches += [Stretch("base", joint), *line.stretches]
    bold = all(line.bold for line in lines)
    stressed = " ".join(line.stressed for line in lines)
    right = lines[-1].right
    return replace(lines[0], stretches=stretches, right=right, bold=bold, stressed=stressed)


def table_row(cells: list[list[Line]]) -> Line:
    """A cell's lines are kept apart by line ends, for their hyphens to be settled later."""
    filled = [line for cell in cells for line in cell]
    empty = replace(filled[0], stretches=[])
    row = joined([joined(cell, "\n") if cell else empty for cell in cells], " | ")
    return replace(row, right=max(line.right for line in filled), is_row=True)


def build_lines(words: Iterable[Word]) -> list[Line]:
    groups: list[list[Word]] = []
    anchor: Word | None = None
    for word in words:
        if anchor and _follows(groups[-1], anchor, word):
            groups[-1].append(word)
            if word.style.size >= anchor.style.size:
                anchor = word
        else:
            groups.append([word])
            anchor = word
    return [_line(group) for group in groups]


def without_overprint(words: Iterable[Word]) -> list[Word]:
    """Fake bold and shadows draw the same word twice, a hair apart."""
    seen: dict[tuple[str, int], list[Word]] = {}
    kept = []
    for word in words:
        band = round(word.baseline / 4)
        slack = min(0.12 * word.style.size, (word.right - word.left) / 2)
        if not any(
            abs(twin.left - word.left) <= slack and abs(twin.baseline - word.baseline) <= slack
            for near in (band - 1, band, band + 1)
            for twin in seen.get((word.text, near), ())
        ):
            seen.setdefault((word.text, band), []).append(word)
            kept.append(word)
    return kept


def _follows(group: list[Word], anchor: Word, word: Word) -> bool:
    size = max(anchor.style.size, word.style.size)
    if word.style.angle != anchor.style.angle or abs(word.baseline - anchor.baseline) > 0.62 * size:
        return False
    after_bullet = len(group) <= 2 and starts_item("".join(word.text for word in group) + " A")
    gap = word.left - group[-1].right
    return word.left >= group[-1].left - size and gap < size * (
        _BULLET_GAP if after_bullet else _CELL_GAP
    )


def _line(words: list[Word]) -> Line:
    main = _main_word(words)
    after_label = _after_label(words)
    parts: list[tuple[Level, str]] = []
    for before, word in zip([None, *words], words, strict=False):
        level = _level(word, main)
        if before is not None:
            gap = (word.left - before.right) / main.style.size
            # PDFium sees a space in the small kern beside a script.
            shifted = level != parts[-1][0]
            if word is after_label:
                parts.append(("base", LABEL_END))
            elif (
                gap > _WORD_GAP
                or (word.spaced and not shifted)
                or (shifted and _run_together(parts[-1], word))
            ):
                parts.append(("base" if shifted else level, " "))
        parts.append((level, word.text))
    first_word_end = next(
        (before.right for before, word in pairwise(words) if word.spaced),
        words[-1].right,
    )
    stretches = [
        Stretch(level, "".join(text for _, text in run))
        for level, run in groupby(parts, key=lambda part: part[0])
    ]
    return Line(
        stretches=_with_slanted_fractions(stretches),
        stressed=_stressed(words),
        left=words[0].left,
        right=max(word.right for word in words),
        baseline=main.baseline,
        size=main.style.size,
        bold=main.style.bold and all(word.style.bold for word in words if word.text[0].isalpha()),
        angle=main.style.angle,
        first_word_width=first_word_end - words[0].left,
    )


def _with_slanted_fractions(stretches: list[Stretch]) -> list[Stretch]:
    """A raised 1, a slash and a lowered 2 are 1/2, and stand apart from a whole number."""
    kept: list[Stretch] = []
    for stretch in stretches:
        kept.append(stretch)
        match kept[-3:]:
            case [Stretch("raised", above), Stretch("base", "/" | "⁄"), Stretch("lowered", below)]:
                if above.isdigit() and below.isdigit():
                    before = kept[-4].text if len(kept) > 3 else ""
                    kept[-3:] = [Stretch("base", f"{' ' * before[-1:].isdigit()}{above}/{below}")]
    return kept


def _run_together(script: tuple[Level, str], word: Word) -> bool:
    """S_t then I would read as S_tI."""
    return script[0] != "base" and script[1].isalpha() and word.text[0].isalpha()


def _after_label(words: list[Word]) -> Word | None:
    """The start of a sentence that follows a run-in heading: another font, then a wide space."""
    font = words[0].style.font
    turn = next((index for index, word in enumerate(words) if word.style.font != font), 0)
    if not (0 < turn < len(words) - 3 and words[turn].text.istitle()):
        return None
    if not all(word.text.isalpha() and len(word.text) > 1 for word in words[:turn]):
        return None
    gap, *others = (word.left - before.right for before, word in pairwise(words[turn - 1 :]))
    return words[turn] if gap > 1.4 * max(*others, 0.25 * words[turn].style.size) else None


def _main_word(words: list[Word]) -> Word:
    """A word in the line's own type: the largest that is not a stray bullet or initial."""
    letters: Counter[float] = Counter()
    for word in words:
        letters[word.style.size] += len(word.text) if any(map(str.isalnum, word.text)) else 0
    size = max(size for size, count in letters.items() if count >= min(4, letters.total() / 5))
    return max((word for word in words if word.style.size == size), key=lambda word: len(word.text))


def _level(word: Word, main: Word) -> Level:
    rise = (main.baseline - word.baseline) / main.style.size
    smaller = word.style.size < 0.92 * main.style.size
    if word.text in BULLETS:
        return "base"
    if rise > (0.15 if smaller else 0.28):
        return "raised"
    return "lowered" if rise < (-0.07 if smaller else -0.2) else "base"


def _stressed(words: list[Word]) -> str:
    text = ""
    for before, word in zip([words[0], *words], words, strict=False):
        if word.style.bold or word.style.italic:
            apart = word.spaced or word.left - before.right > _WORD_GAP * word.style.size
            text += " " * apart + word.text
        elif not text.endswith(UNSTRESSED):
            text += UNSTRESSED
    return text.strip(" ")
