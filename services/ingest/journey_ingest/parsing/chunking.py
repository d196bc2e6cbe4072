"""Sections become chunks. A chunk never leaves its section, so its citation is exact."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from journey_contracts.tokens import TOKEN, count_tokens
from journey_ingest.parsing.outline import Line, Section
from journey_ingest.parsing.parsed import ParsedChunk
from journey_ingest.parsing.sentences import split_sentences

MAX_TOKENS = 800
OVERLAP_TOKENS = 100


class _Piece(NamedTuple):
    """The least that is moved as one: as a rule, a sentence or a table row."""

    joint: str
    """What stands between it and the piece before."""
    text: str
    tokens: int


def cut(
    sections: Iterable[Section], limit: int = MAX_TOKENS, overlap: int = OVERLAP_TOKENS
) -> Iterator[ParsedChunk]:
    for section in sections:
        place = section.place
        pieces = (piece for line in section.lines for piece in _pieces(line, limit))
        for window in _windows(pieces, limit, overlap):
            text = window[0].text + "".join(piece.joint + piece.text for piece in window[1:])
            yield ParsedChunk(
                heading=place.heading,
                page=place.page,
                slide=place.slide,
                text=text,
                tokens=count_tokens(text),
            )


def _windows(pieces: Iterable[_Piece], limit: int, overlap: int) -> Iterator[list[_Piece]]:
    window: list[_Piece] = []
    size = 0
    for piece in pieces:
        if size + piece.tokens > limit:
            yield window
            window = _tail(window, overlap, room=limit - piece.tokens)
            size = sum(kept.tokens for kept in window)
        window.append(piece)
        size += piece.tokens
    if window:
        yield window


def _tail(window: list[_Piece], overlap: int, room: int) -> list[_Piece]:
    """The last whole pieces, whose size comes nearest to the overlap."""
    size = 0
    start = len(window)
    while start > 1:
        more = window[start - 1].tokens
        if size + more > room or size + more / 2 > overlap:
            break
        size += more
        start -= 1
    return window[start:]


def _pieces(line: Line, limit: int) -> Iterator[_Piece]:
    whole = line.whole and count_tokens(line.text) <= limit
    joint = "\n"
    for sentence in [line.text] if whole else split_sentences(line.text):
        tokens = count_tokens(sentence)
        if tokens <= limit:
            yield _Piece(joint, sentence, tokens)
        else:
            yield from _words(sentence, joint, limit)
        joint = " "


def _words(sentence: str, joint: str, limit: int) -> Iterator[_Piece]:
    for word in sentence.split(" "):
        tokens = TOKEN.findall(word)
        for start in range(0, len(tokens), limit):
            part = tokens[start : start + limit]
            yield _Piece("" if start else joint, "".join(part), len(part))
        joint = " "
