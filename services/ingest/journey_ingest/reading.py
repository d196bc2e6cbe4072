"""From a stored original to its chunks, with Claude for its pictures where there is a key."""

import asyncio
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_contracts.documents import Chunk
from journey_ingest import history, identities, store
from journey_ingest.originals import name_of
from journey_ingest.parsing.isolated import Errand
from journey_ingest.parsing.ocr import OCR_NAME
from journey_ingest.parsing.parsed import PARSER_VERSION, ParsedChunk, ParsedDocument, Picture
from journey_ingest.pictures import transcribe
from journey_ingest.store import StoredDocument, StoredReading, Upload
from journey_ingest.wording import Wording, wording_of
from journey_llm.metering import MeteredLlm
from journey_runtime import Hopeless, JobRun, Runtime, Work


class Reading(NamedTuple):
    chunks: list[Chunk]
    warnings: tuple[str, ...]
    wording: Wording
    unread: tuple[Picture, ...]
    """The pictures that Claude should have read and did not."""


async def parse(
    runtime: Runtime, institution: UUID, upload: Upload, pictures_to: Path | None = None
) -> ParsedDocument:
    settings = runtime.deps.settings
    async with runtime.deps.originals.open(name_of(institution, upload.sha256)) as file:
        errand = Errand(
            path=file,
            filename=upload.filename,
            seconds=settings.parse_seconds,
            megabytes=settings.parse_megabytes,
            kind=upload.kind,
            pictures_to=pictures_to,
        )
        return await runtime.deps.parsers.read(errand)


async def read(run: JobRun, document: StoredDocument, watched: Subject) -> Reading:
    """Progress is reported on `watched`, and costs go to the document."""
    claude, settings = run.deps.llm, run.deps.settings

    async def tell(done: int, total: int) -> None:
        progress = ProgressReported(
            subject=watched,
            stage="ingest",
            state=Progress.RUNNING,
            done=done,
            total=total,
            detail="Claude is reading the pictures.",
        )
        async with run.work() as work:
            work.publish(progress)

    unread: tuple[Picture, ...] = ()
    with tempfile.TemporaryDirectory(prefix="journey-") as scratch:
        folder = Path(scratch)
        parsed = await parse(run.runtime, run.institution, document, folder if claude else None)
        if claude and parsed.pictures:
            ask = MeteredLlm(claude, run, document.subject)
            model, most = settings.picture_model, settings.most_pictures
            parsed, unread = await transcribe(parsed, folder, ask, model, most, tell)
    chunks = await _identified(run, document, parsed.chunks)
    wording = await asyncio.to_thread(wording_of, parsed.chunks)
    return Reading(chunks, parsed.warnings, wording, unread)


async def _identified(
    run: JobRun, document: StoredDocument, parsed: Sequence[ParsedChunk]
) -> list[Chunk]:
    async with run.work() as work:
        last = await _last_read(work, document)
        known = await store.former_reading(work, document.id, document.sha256)
    if last is not None and last.reading.sha256 == document.sha256:
        known = last.reading
    if known is not None:
        return await asyncio.to_thread(identities.of_same_file, document.id, parsed, known.chunks)
    earlier = await _as_read_now(run, document.id, last) if last else ()
    return await asyncio.to_thread(identities.of_new_file, document.id, parsed, earlier)


class _LastRead(NamedTuple):
    file: Upload
    reading: StoredReading


async def _last_read(work: Work, document: StoredDocument) -> _LastRead | None:
    """The file whose chunks are in use, or were until the document was withdrawn."""
    versions = await history.versions_of(work, document.id)
    read = [version for version in versions if version.chunks and version.chunks.total]
    if not read:
        return None
    file = document.as_of(read[-1])
    if chunks := await store.chunks_of(work, document.id):
        in_use = StoredReading(
            sha256=file.sha256, parser_version=document.parser_version, chunks=tuple(chunks)
        )
        return _LastRead(file, in_use)
    former = await store.former_reading(work, document.id, file.sha256)
    return _LastRead(file, former) if former else None


async def _as_read_now(run: JobRun, document: UUID, last: _LastRead) -> Sequence[Chunk]:
    """Two files are compared as one parser reads them, or its own changes would count as edits."""
    chunks = last.reading.chunks
    if last.reading.parser_version >= PARSER_VERSION:
        return chunks
    try:
        parsed = await parse(run.runtime, run.institution, last.file)
    except Hopeless:
        return chunks
    # Claude is not asked again, so what it has read stays as it is.
    by_parser = [chunk for chunk in chunks if chunk.transcribed_by in (None, OCR_NAME)]
    reread = await asyncio.to_thread(identities.of_same_file, document, parsed.chunks, by_parser)
    kept = {chunk.id for chunk in reread}
    return [*reread, *(chunk for chunk in chunks if chunk.id not in kept)]
