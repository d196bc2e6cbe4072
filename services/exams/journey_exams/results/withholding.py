"""Keeps an explanation from quoting teaching that is not released to the student."""

import re
from collections.abc import Callable

from journey_text.sentences import sentence_spans

_QUOTED = re.compile(r"“([^“”]+?)[.…]?”")
_WITHHELD = "The details are in course material that is not released to you."
# Anything shorter is a name.
_WORDS_OF_A_PASSAGE = 3


def quoted_passages(text: str) -> list[str]:
    return [quote for quote in _QUOTED.findall(text) if len(quote.split()) >= _WORDS_OF_A_PASSAGE]


def without_unreleased(text: str, is_released: Callable[[str], bool]) -> str:
    """A sentence makes no sense without its quote, so it goes whole. One notice stands for all."""
    masked = _QUOTED.sub(_masked, text)
    kept = []
    position = 0
    notice = _WITHHELD
    for start, end in sentence_spans(masked):
        if all(map(is_released, quoted_passages(text[start:end]))):
            kept.append(text[position:end])
        elif notice:
            kept.append(text[position:start] + notice)
            notice = ""
        elif "\n" in text[position:start]:
            kept.append(text[position:start])
        position = end
    return "".join(kept) + text[position:]


def _masked(quote: re.Match[str]) -> str:
    """Of the same length. No sentence ends inside a quote, though one may end with it."""
    ending = ".”" if quote[0][-2] in ".!?" else "”"
    return ending.rjust(len(quote[0]), "Q")
