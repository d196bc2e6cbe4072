"""From a stored original to its chunks, with Claude for its pictures where there is a key."""

import asyncio
import tempfile
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from journey_claude.paid import PaidAsk, claude_if_keyed
from journey_contracts.documents import Chunk
from journey_contracts.reports import Progress, ProgressReported, Subject
from journey_ingest.chunks import identified
from journey_ingest.originals import name_of, open_originals
from journey_ingest.parsing.isolated import Errand, open_parsers
from journey_ingest.parsing.parsed import ParsedDocument, Picture
from journey_ingest.pictures import transcribe
from journey_ingest.settings import IngestSettings
from journey_ingest.store import StoredDocument, Upload
from journey_ingest.wording import Wording, wording_of
from journey_runtime.jobs import JobRun
from journey_runtime.runtime import Runtime


class Reading(NamedTuple):
    chunks: list[Chunk]
    warnings: tuple[str, ...]
    wording: Wording
    unread: tuple[Picture, ...]
    """The pictures that Claude should have read and did not."""


async def parse(
    runtime: Runtime, institution: UUID, upload: Upload, pictures_to: Path | None = None
) -> ParsedDocument:
    settings = runtime.settings_as(IngestSettings)
    async with runtime.use(open_originals).open(name_of(institution, upload.sha256)) as file:
        errand = Errand(
            path=file,
            filename=upload.filename,
            seconds=settings.parse_seconds,
            megabytes=settings.parse_megabytes,
            kind=upload.kind,
            pictures_to=pictures_to,
        )
        return await runtime.use(open_parsers).read(errand)


async def read(run: JobRun, document: StoredDocument, watched: Subject) -> Reading:
    """Progress is reported on `watched`, and costs go to the document."""
    claude, settings = run.runtime.use(claude_if_keyed), run.runtime.settings_as(IngestSettings)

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
            ask = PaidAsk(claude, run, document.subject)
            model, most = settings.picture_model, settings.most_pictures
            parsed, unread = await transcribe(parsed, folder, ask, model, most, tell)
    chunks = await asyncio.to_thread(identified, document.id, parsed.chunks)
    wording = await asyncio.to_thread(wording_of, parsed.chunks)
    return Reading(chunks, parsed.warnings, wording, unread)
