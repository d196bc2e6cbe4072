"""From a stored original to its chunks, which keep their ids from one reading to the next."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from journey_contracts.common_events import Subject
from journey_contracts.documents import Chunk
from journey_ingest.chunks import store as chunk_store
from journey_ingest.chunks.stable_ids import ids_for_new_file, ids_for_same_file
from journey_ingest.chunks.store import StoredReading
from journey_ingest.deps import Deps
from journey_ingest.documents import store
from journey_ingest.documents.schemas import Upload
from journey_ingest.documents.store import StoredDocument
from journey_ingest.documents.text_fingerprints import Fingerprint, fingerprint_of
from journey_ingest.originals import name_of
from journey_ingest.parsing.model import PARSER_VERSION, ParsedChunk, ParsedDocument
from journey_ingest.parsing.subprocess_runner import (
    ParseRequest,
    parse_in_subprocess,
    run_in_subprocess,
)
from journey_ingest.rendering.model import Diagrams
from journey_ingest.rendering.requests import SaveDiagrams
from journey_ingest.transcription.merge import with_earlier_transcripts
from journey_ingest.transcription.transcribers import Original, read_by_llm
from journey_runtime import Hopeless, JobRun, ServiceContext, Unavailable, Work


class ChunkedFile(NamedTuple):
    chunks: list[Chunk]
    warnings: tuple[str, ...]
    fingerprint: Fingerprint
    outage: Unavailable | None
    """Why some of its pictures have to be read later."""


async def parse(
    ctx: ServiceContext[Deps], upload: Upload, pictures_to: Path | None = None
) -> ParsedDocument:
    async with ctx.deps.originals.open(name_of(ctx.institution, upload.sha256)) as file:
        request = ParseRequest(
            path=file,
            filename=upload.filename,
            seconds=ctx.deps.settings.parse_seconds,
            megabytes=ctx.deps.settings.parse_megabytes,
            kind=upload.kind,
            pictures_to=pictures_to,
        )
        return await parse_in_subprocess(request)


async def _save_diagrams(
    ctx: ServiceContext[Deps], upload: Upload, folder: Path, left_out: frozenset[int], most: int
) -> Diagrams:
    async with ctx.deps.originals.open(name_of(ctx.institution, upload.sha256)) as file:
        request = SaveDiagrams(
            path=file,
            folder=folder,
            seconds=ctx.deps.settings.parse_seconds,
            megabytes=ctx.deps.settings.parse_megabytes,
            left_out=left_out,
            most=most,
        )
        return Diagrams.model_validate_json(await run_in_subprocess(request))


async def read(run: JobRun[Deps], document: StoredDocument, watched: Subject | None) -> ChunkedFile:
    """Progress is reported on `watched`."""
    original = Original(partial(parse, run, document), partial(_save_diagrams, run, document))
    transcriber = run.deps.transcriber
    parsed, unread, outage = await transcriber.read(run, original, document.subject, watched)
    chunks = await _with_ids(run, document, parsed.chunks, unread)
    fingerprint = await asyncio.to_thread(fingerprint_of, _without_diagrams(parsed.chunks))
    return ChunkedFile(chunks, parsed.warnings, fingerprint, outage)


def _without_diagrams(chunks: Sequence[ParsedChunk]) -> list[ParsedChunk]:
    """An upload is compared with earlier files before a model has read its diagrams."""
    typed = {chunk.number for chunk in chunks if not chunk.transcribed_by}
    return [chunk for chunk in chunks if not (chunk.transcribed_by and chunk.number in typed)]


async def _with_ids(
    run: JobRun[Deps],
    document: StoredDocument,
    parsed: Sequence[ParsedChunk],
    unread: frozenset[int],
) -> list[Chunk]:
    async with run.work() as work:
        last = await _last_read(work, document)
        known = await chunk_store.former_reading(work, document.id, document.sha256)
    if last is not None and last.reading.sha256 == document.sha256:
        known = last.reading
    if known is not None:
        # What people have confirmed and cited must outlast an outage, or the loss of the key.
        irreplaceable = [
            chunk
            for chunk in known.chunks
            if chunk.transcribed_by
            and (chunk.number in unread or not run.deps.transcriber.can_read_again(chunk))
        ]
        parsed = with_earlier_transcripts(parsed, irreplaceable)
        return await asyncio.to_thread(ids_for_same_file, document.id, parsed, known.chunks)
    earlier = await _as_read_now(run, document.id, last) if last else ()
    return await asyncio.to_thread(ids_for_new_file, document.id, parsed, earlier)


class _LastRead(NamedTuple):
    file: Upload
    reading: StoredReading


async def _last_read(work: Work, document: StoredDocument) -> _LastRead | None:
    """The file whose chunks are in use, or were until the document was withdrawn."""
    versions = await store.versions_of(work, document.id)
    read = [version for version in versions if version.chunks and version.chunks.total]
    if not read:
        return None
    file = document.as_of(read[-1])
    if chunks := await chunk_store.chunks_of(work, document.id):
        in_use = StoredReading(
            sha256=file.sha256, parser_version=document.parser_version, chunks=tuple(chunks)
        )
        return _LastRead(file, in_use)
    former = await chunk_store.former_reading(work, document.id, file.sha256)
    return _LastRead(file, former) if former else None


async def _as_read_now(run: JobRun[Deps], document: UUID, last: _LastRead) -> Sequence[Chunk]:
    """Two files are compared as one parser reads them, or its own changes would count as edits."""
    chunks = last.reading.chunks
    if last.reading.parser_version >= PARSER_VERSION:
        return chunks
    try:
        parsed = await parse(run, last.file)
    except Hopeless:
        return chunks
    # Claude is not asked again, so what it has read stays as it is.
    by_parser = [chunk for chunk in chunks if not read_by_llm(chunk)]
    reread = await asyncio.to_thread(ids_for_same_file, document, parsed.chunks, by_parser)
    reread_ids = {chunk.id for chunk in reread}
    return [*reread, *(chunk for chunk in chunks if chunk.id not in reread_ids)]
