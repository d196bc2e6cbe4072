"""Lines that change what text says: one through it strikes it, and one under < makes ≤."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from more_itertools import map_reduce

from journey_files.text.symbols import as_underlined
from journey_ingest.parsing.pdf.page.drawings import PageDrawings, Rule
from journey_ingest.parsing.pdf.page.words import (
    BASELINE,
    PageText,
    Word,
    overlapping,
    turned,
    words_between,
)

# Distances are in ems of the type at hand, and heights are above its baseline.
_STRIKE_HEIGHTS = 0.13, 0.48
_UNDERLINE_HEIGHTS = -0.3, 0.02
_MIDDLE = 0.3
_SCRIPT_REACH = 0.62
_SPACE = 0.15
_WIDEST_SPACE = 1.5
# A strike ends with its text or the space after it. A rule, an axis or an arrow runs on.
_STRIKE_OVERHANG = 0.7
_DOUBTFUL_OVERHANG = 2.0
_UNDERLINE_OVERHANG = 0.35
_LEVEL = 0.3  # points
_TOUCHING = 1.0  # points
_STEEPEST = 3.0  # points

Changes = dict[int, str]
"""What letters become, by their index on the page. A struck one becomes nothing."""


class MarkedText(NamedTuple):
    words: list[Word]
    used: set[Rule]
    """The lines that were strikes and signs, and so are no table's or fraction's."""
    is_in_doubt: bool
    """A line runs through some text, and may or may not strike it."""


@dataclass
class _Stroke:
    left: float
    right: float
    y: float
    parts: dict[int, Rule]
    """By their places among the page's strokes."""

    def crossing(self, words: list[Word], low: float, high: float) -> list[Word]:
        """Those that it passes between these heights."""
        return [word for word in words if low <= (word.baseline - self.y) / word.style.size <= high]


class _Letter(NamedTuple):
    number: int
    text: str
    left: float
    right: float


def as_marked(text: PageText, drawings: PageDrawings) -> MarkedText:
    changes: Changes = {}
    used: set[Rule] = set()
    is_in_doubt = False
    by_angle = map_reduce(text.words, lambda word: word.style.angle)
    for angle in by_angle.keys() & {0, 90, 180, 270}:
        words = sorted(by_angle[angle], key=BASELINE)
        reach = _SCRIPT_REACH * max(word.style.size for word in words)
        for stroke in _strokes(drawings.strokes, angle):
            band = words_between(words, stroke.y - reach, stroke.y + reach)
            found = _changes_by(stroke, overlapping(band, stroke.left, stroke.right), text)
            if found == {} or _is_painted_over(stroke, drawings):
                continue
            is_in_doubt |= found is None
            if found:
                changes |= found
                used.update(stroke.parts.values())
        for box in drawings.struck_boxes:
            changes |= _struck_in(box, angle, words, text)
    kept = _closed_up(_changed(text, changes)) if changes else text.words
    return MarkedText(kept, used, is_in_doubt)


def _strokes(rules: list[Rule], angle: int) -> list[_Stroke]:
    """Those that run with the text. One line is often drawn in pieces."""
    pieces = []
    for number, rule in enumerate(rules):
        (x0, y0), (x1, y1) = (turned(x, y, angle) for x, y in rule)
        if abs(y1 - y0) <= _STEEPEST and abs(x1 - x0) > 2 * abs(y1 - y0):
            pieces.append(_Stroke(min(x0, x1), max(x0, x1), (y0 + y1) / 2, {number: rule}))
    strokes: list[_Stroke] = []
    for piece in sorted(pieces, key=lambda piece: (round(piece.y / _LEVEL), piece.left)):
        last = strokes[-1] if strokes and abs(strokes[-1].y - piece.y) <= _LEVEL else None
        if last and last.left <= piece.left <= last.right + _TOUCHING:
            last.right = max(last.right, piece.right)
            last.parts |= piece.parts
        else:
            strokes.append(piece)
    return strokes


def _is_painted_over(stroke: _Stroke, drawings: PageDrawings) -> bool:
    """A diagram's line often runs to the middle of a label, whose ground then hides it."""
    return any(
        number < patch.strokes_before and _meet(part, patch.box)
        for number, part in stroke.parts.items()
        for patch in drawings.patches
    )


def _meet(line: Rule, box: Rule) -> bool:
    (x0, y0), (x1, y1) = line
    (left, bottom), (right, top) = box
    return x0 < right - _TOUCHING and x1 > left + _TOUCHING and y0 < top and y1 > bottom


def _letters(word: Word, text: PageText) -> list[_Letter]:
    return [
        _Letter(number, letter, *text.edges(number, word.style.angle))
        for number, letter in enumerate(word.text, word.index)
    ]


def _covered(words: list[Word], left: float, right: float, text: PageText) -> list[_Letter]:
    letters = (letter for word in words for letter in _letters(word, text))
    inside = (letter for letter in letters if left <= (letter.left + letter.right) / 2 <= right)
    return sorted(inside, key=lambda letter: letter.left)


def _changes_by(stroke: _Stroke, near: list[Word], text: PageText) -> Changes | None:
    """None if that is in doubt."""
    through = stroke.crossing(near, *_STRIKE_HEIGHTS)
    under = stroke.crossing(near, *_UNDERLINE_HEIGHTS)
    # An underline runs through a subscript, and a strike under a superscript.
    main = max([*under, *through], key=lambda word: word.style.size, default=None)
    if main is None:
        return {}
    size = main.style.size
    on_line = [word for word in near if abs(word.baseline - main.baseline) < _SCRIPT_REACH * size]
    is_strike = main in through
    start = min(word.left for word in on_line)
    end = max(word.right for word in on_line)
    if max(start - stroke.left, stroke.right - end) > _DOUBTFUL_OVERHANG * size:
        return {}
    if not is_strike and all(as_underlined(letter) == letter for letter in main.text):
        return {}
    letters = _covered(on_line, stroke.left, stroke.right, text)
    if not letters:
        return {}
    overhang = max(letters[0].left - stroke.left, stroke.right - letters[-1].right) / size
    if is_strike:
        gaps = (after.left - before.right for before, after in pairwise(letters))
        if overhang > _STRIKE_OVERHANG or max(gaps, default=0) > _WIDEST_SPACE * size:
            return None
        return {letter.number: "" for letter in letters}
    sign = as_underlined(letters[0].text)
    is_sign = len(letters) == 1 and sign != letters[0].text and overhang <= _UNDERLINE_OVERHANG
    return {letters[0].number: sign} if is_sign else {}


def _struck_in(box: Rule, angle: int, words: list[Word], text: PageText) -> Changes:
    xs, ys = zip(*(turned(x, y, angle) for x, y in box), strict=True)
    top, bottom = sorted(ys)
    left, right = sorted(xs)
    band = words_between(words, top, bottom + _MIDDLE * max(bottom - top, 40))
    near = overlapping(band, left, right)
    inside = [word for word in near if top <= word.baseline - _MIDDLE * word.style.size <= bottom]
    return {letter.number: "" for letter in _covered(inside, left, right, text)}


def _changed(text: PageText, changes: Changes) -> Iterator[Word]:
    """A struck stretch comes as a word with no text."""
    for word in text.words:
        if changes.keys().isdisjoint(range(word.index, word.index + len(word.text))):
            yield word
            continue
        spelt = _letters(word, text)
        for _, group in groupby(spelt, lambda letter: changes.get(letter.number) == ""):
            letters = list(group)
            yield replace(
                word,
                text="".join(changes.get(letter.number, letter.text) for letter in letters),
                left=letters[0].left,
                right=letters[-1].right,
                spaced=word.spaced and letters[0].number == word.index,
            )


def _closed_up(words: Iterator[Word]) -> list[Word]:
    """A neighbour takes the room of struck text, or the gap would part a line into cells."""
    kept: list[Word] = []
    for word in words:
        if kept and not kept[-1].text and _adjoins(kept[-1], word):
            struck = kept.pop()
            is_apart = word.spaced or word.left - struck.right > _SPACE * word.style.size
            spaced = struck.spaced or (is_apart and bool(word.text))
            word = replace(word, left=struck.left, spaced=spaced)
        kept.append(word)
    for before, word in pairwise(kept):
        if not word.text and _adjoins(before, word):
            before.right = word.right
    return [word for word in kept if word.text]


def _adjoins(before: Word, word: Word) -> bool:
    size = max(before.style.size, word.style.size)
    is_level = abs(word.baseline - before.baseline) < _SCRIPT_REACH * size
    return is_level and -size < word.left - before.right < _STRIKE_OVERHANG * size
