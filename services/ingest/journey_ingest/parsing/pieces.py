"""The least of a text that is moved as one: as a rule a sentence, a table row or a code block."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from journey_contracts.documents import Place
from journey_contracts.token_count import count_tokens
from journey_ingest.parsing.emphasis import standing_out
from journey_ingest.parsing.outline import Line
from journey_ingest.parsing.parsed import ParsedChunk
from journey_ingest.parsing.sentences import split_sentences

Measure = Callable[[str], int]

# Chinese and Japanese set no space after a sentence.
_FULL_WIDTH_END = re.compile(r"(?<=[。！？])(?![。！？」』）” ]|$)")


class Piece(NamedTuple):
    joint: str
    """What stands between it and the piece before."""
    text: str
    size: int
    emphasis: tuple[str, ...] = ()
    table_head: str | None = None


def pieces_of(line: Line, measure: Measure, limit: int, whole: bool) -> Iterator[Piece]:
    """No piece is over the limit. With `whole`, a line that fits is one piece."""
    phrases = standing_out(line.emphasis, line.text)
    if line.is_code:
        parts = _fitted([("\n", line.text)], measure, limit, _lines)
    elif not whole:
        parts = _fitted(_sentences("\n", line.text), measure, limit, _words)
    else:
        parts = _fitted([("\n", line.text)], measure, limit, _sentences, _words)
    for joint, text, size in parts:
        found = tuple(phrase for phrase in phrases if phrase in text)
        yield Piece(joint, text, size, found, line.table_head)


def chunk_of(pieces: Sequence[Piece], place: Place, local_start: int | None = None) -> ParsedChunk:
    text = pieces[0].text + "".join(piece.joint + piece.text for piece in pieces[1:])
    return ParsedChunk(
        **dict(place),
        text=text,
        tokens=count_tokens(text),
        emphasis=tuple(dict.fromkeys(phrase for piece in pieces for phrase in piece.emphasis)),
        local_start=local_start,
    )


_Parts = Iterable[tuple[str, str]]
"""Texts, each after its joint."""


def _fitted(
    parts: _Parts, measure: Measure, limit: int, *finer: Callable[[str, str], _Parts]
) -> Iterator[tuple[str, str, int]]:
    for joint, text in parts:
        size = measure(text)
        if size <= limit:
            yield joint, text, size
        elif finer:
            yield from _fitted(finer[0](joint, text), measure, limit, *finer[1:])
        else:
            for start in range(0, len(text), limit):
                stretch = text[start : start + limit]
                yield "" if start else joint, stretch, measure(stretch)


def _joined(first: str, joint: str, texts: Iterable[str]) -> _Parts:
    return ((joint if index else first, text) for index, text in enumerate(texts))


def _lines(joint: str, text: str) -> _Parts:
    """Empty lines go with the joint, so that no chunk starts with one."""
    for line in text.split("\n"):
        if line.strip():
            yield joint, line
            joint = "\n"
        else:
            joint += line + "\n"


def _sentences(joint: str, text: str) -> _Parts:
    for before, sentence in _joined(joint, " ", split_sentences(text)):
        yield from _joined(before, "", _FULL_WIDTH_END.split(sentence))


def _words(joint: str, text: str) -> _Parts:
    return _joined(joint, " ", text.split())
