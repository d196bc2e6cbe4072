"""Finds quoted words in a text that has been read again or corrected."""

import re
import unicodedata
from difflib import SequenceMatcher
from typing import NamedTuple

from journey_text.sentences import sentences, without_bullet

# What changes a statement: words, numbers and signs. Spacing, stops and drawn arrows do not.
_TOKEN = re.compile(
    r"""
    \d+ (?: [.,] \d+ )* | [⁰¹²³⁴-⁹]+ | [₀-₉]+
    | [^\W\d_⁰¹²³⁴-⁹₀-₉]+
    | [<>≤≥≠≈~±+⁺⁻=×÷%/^↑↓] | [-–−] (?= \d )
    """,
    re.VERBOSE,
)
_DASHES = str.maketrans("–−", "--")
_CLOSING_STOP = re.compile(r"[)\]”\"’]*[.?!]?")


class Likeness(NamedTuple):
    share: float
    """Of their words, from 0 to 1."""
    quote: str


def words_of(text: str) -> list[str]:
    return [_evened(token) for token in _TOKEN.findall(text)]


def find_quote(quote: str, text: str) -> str | None:
    """The text's own letters for these words, if it still has them. Lines may have moved."""
    spans = [_span_of(without_bullet(quote), text)]
    if spans == [None]:
        lines = [line for line in map(without_bullet, quote.splitlines()) if words_of(line)]
        spans = [_span_of(line, text) for line in lines]
    found = [span for span in spans if span]
    if not found or len(found) < len(spans):
        return None
    if quote in text:
        return quote
    start = min(span.start for span in found)
    end = max(span.stop for span in found)
    stop = _CLOSING_STOP.match(text, end)
    return text[start : stop.end() if stop else end]


def closest_quote(quote: str, text: str) -> Likeness:
    """The run of sentences that is most like the quote."""
    if (same := find_quote(quote, text)) is not None:
        return Likeness(1, same)
    spans = _sentence_spans(text)
    length = len(_sentence_spans(quote))
    matcher = SequenceMatcher(b=words_of(quote), autojunk=False)
    best = Likeness(0, text[spans[0].start : spans[0].stop] if spans else "")
    for size in {max(1, length - 1), max(1, length), length + 1}:
        for first, last in zip(spans, spans[size - 1 :], strict=False):
            candidate = text[first.start : last.stop]
            matcher.set_seq1(words_of(candidate))
            if matcher.quick_ratio() > best.share and matcher.ratio() > best.share:
                best = Likeness(matcher.ratio(), candidate)
    return best


def _evened(token: str) -> str:
    return unicodedata.normalize("NFKC", token).translate(_DASHES).casefold()


def _joinable(word: str) -> str:
    """Letters run together, so a mended hyphen or space is no change. Numbers stay apart."""
    return word if word.isalpha() else f" {word} "


def _span_of(quote: str, text: str) -> range | None:
    wanted = "".join(map(_joinable, words_of(quote)))
    starts = {}
    ends = {}
    pieces = []
    length = 0
    for token in _TOKEN.finditer(text):
        pieces.append(_joinable(_evened(token[0])))
        starts[length] = token.start()
        length += len(pieces[-1])
        ends[length] = token.end()
    joined = "".join(pieces)
    for place, start in starts.items() if wanted else ():
        if place + len(wanted) in ends and joined.startswith(wanted, place):
            return range(start, ends[place + len(wanted)])
    return None


def _sentence_spans(text: str) -> list[range]:
    spans: list[range] = []
    for line in text.splitlines():
        for sentence in sentences(without_bullet(line)):
            start = text.index(sentence, spans[-1].stop if spans else 0)
            spans.append(range(start, start + len(sentence)))
    return spans
