"""Which document, if any, a file is the next version of. Two lectures may both be slides.pptx."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from journey_contracts.common_events import Progress
from journey_ingest import history, reading, store
from journey_ingest.lookalikes import bare_name
from journey_ingest.settings import IngestSettings
from journey_ingest.store import StoredDocument, Upload
from journey_ingest.wording import Wording, is_revision, share_in, wording_of
from journey_runtime import Hopeless, Problem
from journey_runtime.http import RequestContext

# The sender is waiting for the reply.
_COMPARE_SECONDS = 45


@asynccontextmanager
async def comparing_slots(settings: IngestSettings) -> AsyncIterator[asyncio.Semaphore]:
    """Parsers that run for a request are as few as those that run for jobs."""
    yield asyncio.Semaphore(settings.job_slots)


async def predecessor(
    ctx: RequestContext, upload: Upload, namesakes: Sequence[StoredDocument]
) -> StoredDocument | None:
    """The one whose text the file carries on, or else one that never had any text to lose."""
    unreadable = [each for each in namesakes if _was_never_read(each)]
    rivals = [each for each in namesakes if each not in unreadable]
    try:
        async with asyncio.timeout(_COMPARE_SECONDS):
            revised = await _revised(ctx, upload, rivals) if rivals else None
    except TimeoutError:
        raise Problem(
            409,
            "name-taken",
            f"The course already has a {upload.filename}, and comparing the two took too long. "
            "To replace it, add the file as a new version of that document. To keep both, give "
            "this one another name.",
        ) from None
    return revised or next(iter(unreadable), None)


async def renamed_from(ctx: RequestContext, upload: Upload) -> StoredDocument | None:
    """Among those whose names differ by "v2" or the like. Its own job compares it with the rest."""
    async with ctx.work() as work:
        documents = await store.in_course(work, upload.course)
    name = bare_name(upload.filename)
    rivals = [
        rival for rival in documents if bare_name(rival.filename) == name and not rival.withdrawn
    ]
    with suppress(TimeoutError):
        async with asyncio.timeout(_COMPARE_SECONDS):
            return await _revised(ctx, upload, rivals) if rivals else None
    return None


def _was_never_read(document: StoredDocument) -> bool:
    return document.chunked_version is None and document.parsing is Progress.FAILED


async def _revised(
    ctx: RequestContext, upload: Upload, rivals: Sequence[StoredDocument]
) -> StoredDocument | None:
    later = await _wording(ctx, upload)
    best, most_alike = None, 0.0
    for rival in rivals:
        earlier = await _wording(ctx, await _last_readable(ctx, rival))
        alike = share_in(earlier, later) + share_in(later, earlier)
        if is_revision(earlier, later) and alike > most_alike:
            best, most_alike = rival, alike
    return best


async def _last_readable(ctx: RequestContext, document: StoredDocument) -> Upload:
    async with ctx.work() as work:
        versions = await history.versions_of(work, document.id)
    readable = [each for each in versions if each.error is None]
    return document.as_of(readable[-1]) if readable else document


async def _wording(ctx: RequestContext, upload: Upload) -> Wording:
    """A file that can't be read has none. Its own job will say why."""
    async with ctx.work() as work:
        if kept := await store.wordings_of(work, [upload.sha256]):
            return kept[upload.sha256]
    try:
        async with ctx.deps.comparing_slots:
            parsed = await reading.parse(ctx.runtime, ctx.caller.institution, upload)
    except Hopeless:
        return Wording()
    wording = await asyncio.to_thread(wording_of, parsed.chunks)
    async with ctx.work() as work:
        await store.save_wording(work, upload.sha256, wording)
    return wording
