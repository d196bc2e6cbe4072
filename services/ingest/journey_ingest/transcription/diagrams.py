"""Adds the pictures that stand beside a document's text to those that a model is to read."""

from bisect import bisect_left
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from journey_contracts.documents import Place
from journey_files.documents.model import UnreadableDocument
from journey_ingest.parsing.model import ParsedDocument, SavedPicture
from journey_ingest.parsing.warnings import UNOPENED_PICTURE
from journey_ingest.rendering.model import Diagrams

SaveDiagrams = Callable[[frozenset[int], int], Awaitable[Diagrams]]
"""Is given the slides or pages to leave out, and the most pictures to save."""

_FAILED = "pictures are not read, as drawing them failed or took too much time or memory."


class FoundDiagrams(NamedTuple):
    pictures: list[SavedPicture]
    faults: list[tuple[Place, str]]
    """Where a picture could not be had, and why."""


def over_the_cap(most: int) -> str:
    return f"not read, as Claude reads at most {most} pictures of one document."


async def find_diagrams(parsed: ParsedDocument, save: SaveDiagrams, most: int) -> FoundDiagrams:
    """It has a process of its own, so that a picture which crashes that costs no text."""
    if parsed.format not in ("pptx", "pdf"):
        return FoundDiagrams([], [])
    scans = [chunk for chunk in parsed.chunks if chunk.transcribed_by]
    all_picture = frozenset(place.number for place in (*parsed.pictures, *scans))
    taken = {picture.file for picture in parsed.pictures}
    try:
        diagrams = await save(all_picture, most - len(taken))
    except UnreadableDocument:
        typed = [chunk for chunk in parsed.chunks if chunk.number not in all_picture]
        return FoundDiagrams([], [(chunk, _FAILED) for chunk in typed])
    pictures = [
        SavedPicture(**dict(_place(parsed, number)), file=file, is_beside_text=True)
        for number, file in diagrams.saved
        if file not in taken
    ]
    faults = [(_place(parsed, number), UNOPENED_PICTURE) for number in diagrams.unreadable]
    faults += [(_place(parsed, number), over_the_cap(most)) for number in diagrams.past_the_cap]
    return FoundDiagrams(pictures, faults)


def _place(parsed: ParsedDocument, number: int) -> Place:
    """Under the first heading of its slide or page."""
    index = bisect_left(parsed.chunks, number, key=lambda chunk: chunk.number)
    headings = [chunk.heading for chunk in parsed.chunks[index:][:1] if chunk.number == number]
    heading = next(iter(headings), "")
    if parsed.format == "pptx":
        return Place(heading=heading, slide=number)
    return Place(heading=heading, page=number)
