"""What a model read in a document's pictures joins the rest of its text."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from journey_contracts.documents import DocumentKind, Place
from journey_files.text.characters import tidy
from journey_ingest.parsing.chunking import cut
from journey_ingest.parsing.lists import without_bullet
from journey_ingest.parsing.outline import Line, Section
from journey_ingest.parsing.parsed import ParsedChunk, ParsedDocument, Picture, Unreadable
from journey_ingest.parsing.passages import passages
from journey_ingest.parsing.remarks import READ_PICTURE, UNREAD_PICTURE, Remarks


def with_transcripts(
    parsed: ParsedDocument, transcripts: Mapping[str, Sequence[str]], by: str
) -> ParsedDocument:
    """`transcripts` has the lines of each picture by its file. The result lists no pictures."""
    remarks = Remarks()
    sections = []
    for picture in parsed.pictures:
        section = _section(picture, transcripts.get(picture.file, ()), by)
        remarks.add_at(picture, READ_PICTURE if section.lines else UNREAD_PICTURE)
        if section.lines:
            sections.append(section)
    if parsed.kind is DocumentKind.TEXTBOOK:
        chunks = list(_with_passages(parsed.chunks, sections))
    else:
        # A title is a chunk only while nothing stands under it.
        titles = {(_number(each.place), each.place.heading) for each in sections}
        others = [each for each in parsed.chunks if (_number(each), each.text) not in titles]
        chunks = sorted([*cut(sections), *others], key=_number)
    if not chunks:
        raise Unreadable(
            "The file has only pictures, and no text could be read in them. "
            "Send a copy with its text."
        )
    warnings = (*parsed.warnings, *remarks.worded())
    return parsed.model_copy(update={"chunks": tuple(chunks), "warnings": warnings, "pictures": ()})


def _section(picture: Picture, transcript: Sequence[str], by: str) -> Section:
    texts = (without_bullet(tidy(line)) for text in transcript for line in text.splitlines())
    place = Place(
        heading=picture.heading, page=picture.page, slide=picture.slide, transcribed_by=by
    )
    return Section(place, [Line(text, whole=" | " in text) for text in texts if text])


def _with_passages(
    written: Sequence[ParsedChunk], sections: Sequence[Section]
) -> Iterator[ParsedChunk]:
    """Neighbouring pictures are cut together, and the passages after them move on."""
    parts: list[ParsedChunk | Section] = [*written, *sections]
    parts.sort(key=lambda part: _number(part.place if isinstance(part, Section) else part))
    position = moved = 0
    for are_pictures, group in groupby(parts, key=lambda part: isinstance(part, Section)):
        run = list(group)
        added = passages(part for part in run if isinstance(part, Section))
        for passage in [*added, *(part for part in run if isinstance(part, ParsedChunk))]:
            start = position if are_pictures else (passage.local_start or 0) + moved
            yield passage.model_copy(update={"local_start": start})
            position = start + passage.tokens
            moved += passage.tokens if are_pictures else 0


def _number(place: Place) -> int:
    return place.slide or place.page or 0
