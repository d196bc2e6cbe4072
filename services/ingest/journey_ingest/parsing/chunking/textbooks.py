"""A textbook becomes passages of 150 to 400 words, which neither overlap nor lose a word.

Every place where a passage could start has a price, and the cheapest set of cuts is taken. A cut
at a heading pays, so sections that are long enough are cut alone, whatever changes elsewhere.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from journey_contracts.documents import Place
from journey_contracts.token_count import count_tokens
from journey_ingest.parsing.chunking.pieces import Piece, chunk_of, pieces_of
from journey_ingest.parsing.model import ParsedChunk
from journey_ingest.parsing.outline import OutlineLine, Section

FEWEST_WORDS = 150
MOST_WORDS = 400
_BEST_WORDS = (FEWEST_WORDS + MOST_WORDS) // 2

# Prices, of which the greater always outweighs a few of the lesser.
_TOO_SHORT = 1_000_000
_AT_NUMBERED_HEADING = -100_000
_WITHIN_A_THOUGHT = 5000
_AT_HEADING = -2000
_WITHIN_A_LIST_OR_TABLE = 500
_UNEVEN = 100  # for a passage at either end of the range

_NUMBERED = re.compile(r"(?:§ ?|[^\W\d]{3,12} )?(?:\d{1,3}(?:\.\d{1,3})*|[IVXL]{1,6})\b")
_OPTION = re.compile(r"\(?[A-Ha-hА-Еа-е][.)] ")
# Scripts that set no spaces, and strings too long to be words, count a word to two characters.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+|(?<!\S)\S{500,}")


class _Step(NamedTuple):
    """A paragraph, or a sentence of one that is too long, with the headings just above it."""

    titles: tuple[str, ...]
    title_words: int
    piece: Piece
    place: Place
    price: int
    """Of starting a passage here."""


def count_words(text: str) -> int:
    return len(text.split()) + sum(len(run) // 2 for run in _UNSPACED.findall(text))


def chunk_textbook(sections: Iterable[Section]) -> Iterator[ParsedChunk]:
    steps = list(_steps(sections))
    position = 0
    for start, end in pairwise(_cuts(steps)):
        first, *others = steps[start:end]
        pieces = [first.piece]
        for step in others:
            pieces += [*(Piece("\n", title, 0) for title in step.titles), step.piece]
        readers = (step.place.transcribed_by for step in steps[start:end])
        place = first.place.model_copy(update={"transcribed_by": next(filter(None, readers), None)})
        position += sum(map(count_tokens, first.titles))
        passage = chunk_of(pieces, place, position)
        position += passage.tokens
        yield passage


def _steps(sections: Iterable[Section]) -> Iterator[_Step]:
    before = OutlineLine("")
    for section in sections:
        titles = section.titles
        for line in section.lines:
            price = _price_at(titles, section.place) if titles else _price_between(before, line)
            for piece in pieces_of(line, count_words, MOST_WORDS, unsplit=True):
                yield _Step(titles, sum(map(count_words, titles)), piece, section.place, price)
                titles = ()
                price = _WITHIN_A_LIST_OR_TABLE
            before = line


def _price_at(titles: Sequence[str], place: Place) -> int:
    """The higher the heading, the better the cut."""
    depth = place.heading.count(" > ") + 1 - len(titles)
    numbered = any(map(_NUMBERED.match, titles))
    return (_AT_NUMBERED_HEADING if numbered else _AT_HEADING) * (20 - min(depth, 10)) // 20


def _price_between(before: OutlineLine, line: OutlineLine) -> int:
    if _OPTION.match(line.text) or before.text.endswith(":") or before.text == line.table_head:
        return _WITHIN_A_THOUGHT
    if before.table_head and line.table_head:
        return _WITHIN_A_LIST_OR_TABLE
    if _OPTION.match(before.text) or before.unsplit:
        return 0
    if line.table_head:
        return _WITHIN_A_LIST_OR_TABLE  # it would part a table from its caption
    return 0 if before.text.rstrip(')]"”’').endswith(tuple(".?!。")) else _WITHIN_A_LIST_OR_TABLE


def _cuts(steps: Sequence[_Step]) -> list[int]:
    """The indexes at which passages start, and then the number of steps."""
    words = [0, *accumulate(step.title_words + step.piece.size for step in steps)]
    # The headings above a passage are its citation, and not its text.
    opening = [words[index] + step.title_words for index, step in enumerate(steps)]
    prices = [0]
    starts = [0]
    earliest = 0
    for end in range(1, len(steps) + 1):
        while words[end] - opening[earliest] > MOST_WORDS:
            earliest += 1
        price, start = min(
            (prices[at] + steps[at].price + _SIZE_PRICES[words[end] - opening[at]], at)
            for at in range(earliest, end)
        )
        prices.append(price)
        starts.append(start)
    cuts = [len(steps)]
    while cuts[-1]:
        cuts.append(starts[cuts[-1]])
    return cuts[::-1]


def _size_price(words: int) -> int:
    uneven = _UNEVEN * (words - _BEST_WORDS) ** 2 // (MOST_WORDS - _BEST_WORDS) ** 2
    return uneven + (_TOO_SHORT if words < FEWEST_WORDS else 0)


_SIZE_PRICES = [_size_price(words) for words in range(MOST_WORDS + 1)]
