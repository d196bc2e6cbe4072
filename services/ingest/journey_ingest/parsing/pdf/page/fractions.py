"""A stacked fraction becomes a/b. Read line by line, its bar would vanish without a trace."""

import re

from journey_ingest.parsing.pdf.page.drawings import Rule
from journey_ingest.parsing.pdf.page.lines import build_lines
from journey_ingest.parsing.pdf.page.words import BASELINE, Word, overlapping, words_between

_REACH = 50  # points above and below a bar
_LONGEST_BAR = 400
_THICKEST_BAR = 3
_ONE_TERM = re.compile(r"[\w.]+|\([^()]*\)|\[[^\[\]]*\]")
_SIMPLE = re.compile(r"\d+/\d+")


def with_fractions(words: list[Word], rules: list[Rule]) -> list[Word]:
    upright = sorted((word for word in words if word.style.angle == 0), key=BASELINE)
    replaced: dict[int, Word | None] = {}
    for (x0, y0), (x1, y1) in rules:
        left, right = sorted((x0, x1))
        bar = -(y0 + y1) / 2
        if abs(y1 - y0) > _THICKEST_BAR or not 2 < right - left < _LONGEST_BAR:
            continue
        band = words_between(upright, bar - _REACH, bar + _REACH)
        near = overlapping(band, left, right)
        above = [word for word in near if 0 < bar - word.baseline < 1.0 * word.style.size]
        reach = 1.35 * max((word.style.size for word in above), default=0)
        below = [word for word in near if 0 < word.baseline - bar < reach]
        if not (above and below) or any(id(word) in replaced for word in above + below):
            continue
        size = max(word.style.size for word in above + below)
        beside = [
            word
            for word in band
            if abs(word.baseline - bar - 0.27 * word.style.size) < 0.15 * word.style.size
            and 0 < max(left - word.right, word.left - right) + 0.5 < 1.5 * size
        ]
        # Text level with the bar, such as "=", tells it from an underline or a table's rule.
        if beside and _fit_the_bar(above, below, left, right, size):
            text = f"{_term(above)}/{_term(below)}"
            is_mixed = _SIMPLE.fullmatch(text) is not None and any(
                word.left < left and word.text[-1].isdigit() and left - word.right < 0.5 * size
                for word in beside
            )
            if not is_mixed and any(word.left > left and word.text[0].isalnum() for word in beside):
                text = f"({text})"
            replaced |= {id(word): None for word in above + below}
            level = beside[0]
            replaced[id(above[0])] = Word(text, left, right, level.baseline, level.style, is_mixed)
    kept = (replaced.get(id(word), word) for word in words)
    return [word for word in kept if word is not None]


def _fit_the_bar(
    above: list[Word], below: list[Word], left: float, right: float, em: float
) -> bool:
    """Both halves are centred on it, and the longer is as long as it is."""
    margins = [
        (min(word.left for word in half) - left, right - max(word.right for word in half))
        for half in (above, below)
    ]
    centred = all(abs(start - end) < 0.4 * em for start, end in margins)
    return centred and abs(min(start for start, _ in margins)) < 0.4 * em


def _term(words: list[Word]) -> str:
    lines = build_lines(sorted(words, key=lambda word: word.left))
    text = " ".join(line.text for line in lines)
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
