"""What a model read in a document's pictures joins the rest of its text."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from journey_contracts.documents import DocumentKind, Place
from journey_files.documents.model import UnreadableDocument
from journey_files.text.characters import tidy
from journey_ingest.parsing.chunking.lectures import chunk_lecture
from journey_ingest.parsing.chunking.textbooks import chunk_textbook
from journey_ingest.parsing.model import ParsedChunk, ParsedDocument, SavedPicture
from journey_ingest.parsing.outline import OutlineLine, Section
from journey_ingest.parsing.prose.lists import without_bullet
from journey_ingest.parsing.warnings import READ_PICTURE, UNREAD_PICTURE, Warnings


def with_transcripts(
    parsed: ParsedDocument,
    transcripts: Mapping[str, Sequence[str]],
    by: str,
    faults: Mapping[str, str],
) -> ParsedDocument:
    """By a picture's file, `transcripts` has its lines and `faults` why it was not read."""
    remarks = Warnings()
    read = [picture for picture in parsed.pictures if picture.file not in faults]
    for picture in parsed.pictures:
        if picture.file in faults:
            remarks.add_at(picture, faults[picture.file])
    if not parsed.chunks and not read:
        raise UnreadableDocument(
            f"The file has only pictures, and none was read. {remarks.messages()[-1]}"
        )
    sections = []
    for picture in read:
        section = _section(picture, transcripts.get(picture.file, ()), by)
        remarks.add_at(picture, READ_PICTURE if section.lines else UNREAD_PICTURE)
        if section.lines:
            sections.append(section)
    if parsed.kind is DocumentKind.TEXTBOOK:
        chunks = list(_with_passages(parsed.chunks, sections))
    else:
        # A title is a chunk only while nothing stands under it.
        titles = {(_number(section.place), section.place.heading) for section in sections}
        others = [chunk for chunk in parsed.chunks if (_number(chunk), chunk.text) not in titles]
        chunks = sorted([*chunk_lecture(sections), *others], key=_number)
    if not chunks:
        raise UnreadableDocument(
            "The file has only pictures, and no text could be read in them. "
            "Send a copy with its text."
        )
    warnings = (*parsed.warnings, *remarks.messages())
    return parsed.model_copy(update={"chunks": tuple(chunks), "warnings": warnings, "pictures": ()})


def _section(picture: SavedPicture, transcript: Sequence[str], by: str) -> Section:
    texts = (without_bullet(tidy(line)) for text in transcript for line in text.splitlines())
    place = Place(**dict(picture) | {"transcribed_by": by})
    return Section(place, [OutlineLine(text, unsplit=" | " in text) for text in texts if text])


def _with_passages(
    written: Sequence[ParsedChunk], sections: Sequence[Section]
) -> Iterator[ParsedChunk]:
    """Neighbouring pictures are cut together, and the passages after them move on."""
    parts: list[ParsedChunk | Section] = [*written, *sections]
    parts.sort(key=lambda part: _number(part.place if isinstance(part, Section) else part))
    position = moved = 0
    for are_pictures, group in groupby(parts, key=lambda part: isinstance(part, Section)):
        run = list(group)
        added = chunk_textbook(part for part in run if isinstance(part, Section))
        for passage in [*added, *(part for part in run if isinstance(part, ParsedChunk))]:
            start = position if are_pictures else (passage.local_start or 0) + moved
            yield passage.model_copy(update={"local_start": start})
            position = start + passage.tokens
            moved += passage.tokens if are_pictures else 0


def _number(place: Place) -> int:
    return place.slide or place.page or 0
