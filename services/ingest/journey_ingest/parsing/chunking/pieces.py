"""The least of a text that is moved as one: as a rule a sentence, a table row or a code block."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from journey_contracts.documents import Place
from journey_contracts.token_count import count_tokens
from journey_ingest.parsing.model import ParsedChunk
from journey_ingest.parsing.outline import OutlineLine
from journey_ingest.parsing.prose.emphasis import standing_out
from journey_text.sentences import sentence_spans

Measure = Callable[[str], int]


class Piece(NamedTuple):
    joint: str
    """What stands between it and the piece before."""
    text: str
    size: int
    emphasis: tuple[str, ...] = ()
    table_head: str | None = None


def pieces_of(line: OutlineLine, measure: Measure, limit: int, unsplit: bool) -> Iterator[Piece]:
    """No piece is over the limit. With `unsplit`, a line that fits is one piece."""
    phrases = standing_out(line.emphasis, line.text)
    if line.is_code:
        parts = _fitted([("\n", line.text)], measure, limit, _lines)
    elif not unsplit:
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


def _lines(joint: str, text: str) -> _Parts:
    """Empty lines go with the joint, so that no chunk starts with one."""
    for line in text.split("\n"):
        if line.strip():
            yield joint, line
            joint = "\n"
        else:
            joint += line + "\n"


def _sentences(joint: str, text: str) -> _Parts:
    end = 0
    for start, stop in sentence_spans(text):
        yield text[end:start] if end else joint, text[start:stop]
        end = stop


def _words(joint: str, text: str) -> _Parts:
    return ((" " if index else joint, word) for index, word in enumerate(text.split()))
