"""Sections become chunks. A chunk never leaves its section, so its citation is exact."""

from collections.abc import Iterable, Iterator

from journey_contracts.token_count import count_tokens
from journey_ingest.parsing.chunking.pieces import Piece, chunk_of, pieces_of
from journey_ingest.parsing.model import ParsedChunk
from journey_ingest.parsing.outline import Section

MAX_TOKENS = 800
OVERLAP_TOKENS = 100


def chunk_lecture(
    sections: Iterable[Section], limit: int = MAX_TOKENS, overlap: int = OVERLAP_TOKENS
) -> Iterator[ParsedChunk]:
    for section in sections:
        pieces = (
            piece
            for line in section.lines
            for piece in pieces_of(line, count_tokens, limit, line.unsplit)
        )
        for window in _windows(pieces, limit, overlap):
            yield chunk_of(window, section.place)


def _windows(pieces: Iterable[Piece], limit: int, overlap: int) -> Iterator[list[Piece]]:
    window: list[Piece] = []
    size = 0
    for piece in pieces:
        if size + piece.size > limit:
            yield window
            window = _carried_over(window, piece, overlap, limit)
            size = sum(kept.size for kept in window)
        window.append(piece)
        size += piece.size
    if window:
        yield window


def _carried_over(window: list[Piece], following: Piece, overlap: int, limit: int) -> list[Piece]:
    """A chunk that starts within a table starts with the names of its columns."""
    room = limit - following.size
    tail = _tail(window, overlap, room)
    first = (tail or [following])[0]
    head = first.table_head
    if head is None or first.text == head or first.joint != "\n":
        return tail
    size = count_tokens(head)
    if size > min(room, limit // 4):
        return tail
    tail = _tail(window, overlap, room - size)
    within = (tail or [following])[0].table_head == head
    return [Piece("\n", head, size), *tail] if within else tail


def _tail(window: list[Piece], overlap: int, room: int) -> list[Piece]:
    """The last whole pieces, whose size comes nearest to the overlap."""
    size = 0
    start = len(window)
    while start > 1:
        more = window[start - 1].size
        if size + more > room or size + more / 2 > overlap:
            break
        size += more
        start -= 1
    return window[start:]
