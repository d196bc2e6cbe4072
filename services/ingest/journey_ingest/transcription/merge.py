"""What a model read in a document's pictures joins the rest of its text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from journey_contracts.documents import Chunk, DocumentKind, Place
from journey_files.documents.model import UnreadableDocument
from journey_files.text.characters import tidy
from journey_ingest.parsing.chunking.lectures import chunk_lecture
from journey_ingest.parsing.chunking.textbooks import chunk_textbook
from journey_ingest.parsing.model import ParsedChunk, ParsedDocument, SavedPicture
from journey_ingest.parsing.outline import OutlineLine, Section
from journey_ingest.parsing.prose.lists import without_bullet
from journey_ingest.parsing.warnings import READ_PICTURE, UNREAD_PICTURE, Warnings

_READ_DIAGRAM = "a picture beside the text was read by a model, which may make mistakes."


def with_transcripts(
    parsed: ParsedDocument,
    transcripts: Mapping[SavedPicture, Sequence[str]],
    by: str,
    faults: Iterable[tuple[Place, str]],
) -> ParsedDocument:
    """`transcripts` has the lines of each picture read, and `faults` why others weren't."""
    remarks = Warnings()
    for place, fault in faults:
        remarks.add_at(place, fault)
    if not parsed.chunks and not transcripts:
        raise UnreadableDocument(
            f"The file has only pictures, and none was read. {remarks.messages()[-1]}"
        )
    alone: list[Section] = []
    beside: list[Section] = []
    for picture, transcript in transcripts.items():
        section = _section(picture, transcript, by)
        if section.lines:
            (beside if picture.is_beside_text else alone).append(section)
            remarks.add_at(picture, _READ_DIAGRAM if picture.is_beside_text else READ_PICTURE)
        elif not picture.is_beside_text:
            remarks.add_at(picture, UNREAD_PICTURE)
    if parsed.kind is DocumentKind.TEXTBOOK:
        chunks = list(_with_passages(parsed.chunks, [*alone, *beside]))
    else:
        # A title is a chunk only while nothing stands under it.
        titles = {(section.place.number, section.place.heading) for section in alone}
        typed = [chunk for chunk in parsed.chunks if (chunk.number, chunk.text) not in titles]
        chunks = _by_page([*chunk_lecture(alone), *typed, *chunk_lecture(beside)])
    if not chunks:
        raise UnreadableDocument(
            "The file has only pictures, and no text could be read in them. "
            "Send a copy with its text."
        )
    warnings = (*parsed.warnings, *remarks.messages())
    return parsed.model_copy(update={"chunks": tuple(chunks), "warnings": warnings, "pictures": ()})


def with_earlier_transcripts(
    chunks: Sequence[ParsedChunk], earlier: Sequence[Chunk]
) -> Sequence[ParsedChunk]:
    """`earlier` were read from the same file, in pictures that can't be read as well now."""
    if not earlier:
        return chunks
    numbers = {chunk.number for chunk in earlier}
    others = [chunk for chunk in chunks if not (chunk.transcribed_by and chunk.number in numbers)]
    kept = (ParsedChunk(**dict(chunk)) for chunk in earlier)
    return _by_page([*others, *kept])


def _by_page(chunks: Iterable[ParsedChunk]) -> list[ParsedChunk]:
    return sorted(chunks, key=lambda chunk: chunk.number)


def _section(picture: SavedPicture, transcript: Sequence[str], by: str) -> Section:
    texts = (without_bullet(tidy(line)) for text in transcript for line in text.splitlines())
    place = Place(**dict(picture) | {"transcribed_by": by})
    return Section(place, [OutlineLine(text, unsplit=" | " in text) for text in texts if text])


def _with_passages(
    written: Sequence[ParsedChunk], sections: Sequence[Section]
) -> Iterator[ParsedChunk]:
    """Neighbouring pictures are cut together, and the passages after them move on."""
    parts: list[ParsedChunk | Section] = [*written, *sections]
    parts.sort(key=lambda part: (part.place if isinstance(part, Section) else part).number)
    position = moved = 0
    for are_pictures, group in groupby(parts, key=lambda part: isinstance(part, Section)):
        run = list(group)
        added = chunk_textbook(part for part in run if isinstance(part, Section))
        for passage in [*added, *(part for part in run if isinstance(part, ParsedChunk))]:
            start = position if are_pictures else (passage.local_start or 0) + moved
            yield passage.model_copy(update={"local_start": start})
            position = start + passage.tokens
            moved += passage.tokens if are_pictures else 0
