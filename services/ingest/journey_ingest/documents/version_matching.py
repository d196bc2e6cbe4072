"""Which document, if any, a file is the next version of. Two lectures may both be slides.pptx."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from journey_contracts.common_events import Progress
from journey_ingest.chunks import reader
from journey_ingest.deps import Deps
from journey_ingest.documents import store
from journey_ingest.documents.schemas import Upload
from journey_ingest.documents.store import StoredDocument
from journey_ingest.documents.text_fingerprints import (
    Fingerprint,
    fingerprint_of,
    is_revision,
    share_in,
)
from journey_ingest.documents.version_suggestions import name_without_version
from journey_runtime import Hopeless, Problem
from journey_runtime.http import RequestContext

# The sender is waiting for the reply.
_COMPARE_SECONDS = 45


async def find_predecessor(
    ctx: RequestContext[Deps], upload: Upload, same_name: Sequence[StoredDocument]
) -> StoredDocument | None:
    """The one whose text the file carries on, or else one that never had any text to lose."""
    unreadable = [document for document in same_name if _was_never_read(document)]
    candidates = [document for document in same_name if document not in unreadable]
    try:
        async with asyncio.timeout(_COMPARE_SECONDS):
            revised = await _most_similar(ctx, upload, candidates)
    except TimeoutError:
        raise Problem(
            409,
            "name-taken",
            f"The course already has a {upload.filename}, and comparing the two took too long. "
            "To replace it, add the file as a new version of that document. To keep both, give "
            "this one another name.",
        ) from None
    return revised or next(iter(unreadable), None)


async def find_renamed_predecessor(
    ctx: RequestContext[Deps], upload: Upload
) -> StoredDocument | None:
    """Among those whose names differ by "v2" or the like. Its own job compares it with the rest."""
    async with ctx.work() as work:
        documents = await store.in_course(work, upload.course)
    name = name_without_version(upload.filename)
    candidates = [
        candidate
        for candidate in documents
        if name_without_version(candidate.filename) == name and not candidate.withdrawn
    ]
    with suppress(TimeoutError):
        async with asyncio.timeout(_COMPARE_SECONDS):
            return await _most_similar(ctx, upload, candidates)
    return None


def _was_never_read(document: StoredDocument) -> bool:
    return document.chunked_version is None and document.parsing is Progress.FAILED


async def _most_similar(
    ctx: RequestContext[Deps], upload: Upload, candidates: Sequence[StoredDocument]
) -> StoredDocument | None:
    if not candidates:
        return None
    later = await _fingerprint(ctx, upload)
    similarities = {}
    for candidate in candidates:
        earlier = await _fingerprint(ctx, await _last_readable(ctx, candidate))
        if is_revision(earlier, later):
            similarities[candidate] = share_in(earlier, later) + share_in(later, earlier)
    return max(similarities, key=similarities.__getitem__, default=None)


async def _last_readable(ctx: RequestContext[Deps], document: StoredDocument) -> Upload:
    async with ctx.work() as work:
        versions = await store.versions_of(work, document.id)
    readable = [version for version in versions if version.error is None]
    return document.as_of(readable[-1]) if readable else document


async def _fingerprint(ctx: RequestContext[Deps], upload: Upload) -> Fingerprint:
    """A file that can't be read has none. Its own job will say why."""
    async with ctx.work() as work:
        if stored := await store.fingerprints_of(work, [upload.sha256]):
            return stored[upload.sha256]
    try:
        async with ctx.deps.comparing_slots:
            parsed = await reader.parse(ctx, upload)
    except Hopeless:
        return Fingerprint()
    fingerprint = await asyncio.to_thread(fingerprint_of, parsed.chunks)
    async with ctx.work() as work:
        await store.save_fingerprint(work, upload.sha256, fingerprint)
    return fingerprint
