"""Which slide of which file a passage means, and who may see it.

A passage that is in use means its slide in the file in use, wherever that slide has moved. One that
has been changed or removed means its slide in the last file that had it, which only staff may see.
"""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from journey_contracts.documents import Chunk
from journey_contracts.roles import Role
from journey_ingest.chunks import store as chunk_store
from journey_ingest.documents.routes import visible_document
from journey_ingest.documents.store import find_document
from journey_ingest.releases.passages import without_speaker_notes
from journey_ingest.slides import store
from journey_ingest.slides.store import ReadVersion
from journey_runtime import Work, found, not_found
from journey_runtime.http import RequestContext


class CitedSlide(NamedTuple):
    version: ReadVersion
    number: int
    """0 for a format that has no slides or pages."""


async def chunks_in(work: Work, document: UUID, version: ReadVersion) -> Sequence[Chunk]:
    if version.in_use:
        return await chunk_store.chunks_of(work, document)
    former = await chunk_store.former_reading(work, document, version.sha256)
    return former.chunks if former else ()


async def cited_slide(work: Work, ctx: RequestContext, document: UUID, chunk: UUID) -> CitedSlide:
    if ctx.caller.role is Role.STUDENT:
        return await _released_slide(work, ctx, document, chunk)
    await visible_document(work, ctx, document)
    if in_use := await _in_use(work, document, chunk):
        version, chunks = in_use
    else:
        version = found(await store.last_version_with(work, document, chunk), "passage")
        chunks = await chunks_in(work, document, version)
    return _slide_of(version, chunks, chunk)


async def _released_slide(
    work: Work, ctx: RequestContext, document: UUID, chunk: UUID
) -> CitedSlide:
    """Just the slides of the passages that `publish_released_passages` lets them read."""
    stored = await find_document(work, document)
    courses = *ctx.caller.courses, *ctx.caller.past_courses
    if stored is None or stored.course not in courses or stored.withdrawn or not stored.released:
        raise not_found("passage")
    version, chunks = found(await _in_use(work, document, chunk), "passage")
    return _slide_of(version, list(without_speaker_notes(chunks)), chunk)


async def _in_use(
    work: Work, document: UUID, chunk: UUID
) -> tuple[ReadVersion, Sequence[Chunk]] | None:
    version = await store.read_version(work, document, None)
    while version and (chunks := await store.chunks_beside(work, document, chunk)):
        # One file's slide number must not meet another's file, if that was put in use just now.
        latest = await store.read_version(work, document, None)
        if latest == version:
            return version, chunks
        version = latest
    return None


def _slide_of(version: ReadVersion, chunks: Sequence[Chunk], cited: UUID) -> CitedSlide:
    passage = found(next((chunk for chunk in chunks if chunk.id == cited), None), "passage")
    return CitedSlide(version, passage.number)
