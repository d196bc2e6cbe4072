from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from typing import Annotated
from uuid import UUID

from fastapi import Form, Query, UploadFile

from journey_contracts.base import Model, Name, storable
from journey_contracts.calls.ingest import DOCUMENT_VERSIONS, DocumentVersionsRequest
from journey_contracts.documents import Chunk, DocumentKind
from journey_ingest import history, store, uploads
from journey_ingest.history import DocumentChange, DocumentVersion
from journey_ingest.originals import keep
from journey_ingest.parsing.parsed import MAX_FILE_BYTES
from journey_ingest.status import DocumentStatus, Stage, stages_from, status_from
from journey_ingest.store import Lookalike, StoredDocument, Upload
from journey_ingest.uploads import NamesakesChanged, Sent, Taken
from journey_runtime import Problem, Work, not_found
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    Context,
    IdempotentContext,
    Page,
    Paging,
    RequestContext,
    Routes,
)
from journey_runtime.http.rules import services
from journey_school.courses import require_course

routes = Routes("documents")

_LARGEST_FORM = MAX_FILE_BYTES + 64 * 1024

Kind = Annotated[
    DocumentKind | None,
    Form(description="By default as before; if new, a lecture, or a syllabus if named as one."),
]
Title = Annotated[Name | None, Form(description="By default as before, or the file's name.")]


class Document(Upload):
    id: UUID
    status_url: str
    version: int
    status: DocumentStatus
    """Ready once every stage is done, the graph's included."""
    stages: list[Stage]
    error: str | None
    """Why it failed. Sending the same file again retries it."""
    warnings: tuple[str, ...]
    released: bool
    """Whether the course's students may be shown its passages."""
    may_replace: Lookalike | None = None
    """The document whose next version it seems to be. Say whether it is, as its `predecessor`."""
    trace_id: str | None
    created_at: datetime
    etag: str = ""


class UploadedDocument(Document):
    change: DocumentChange | None
    """What this request did. Null if the document was like this already."""
    message: str
    """The same, in words for the teacher."""


class Predecessor(Model):
    document: UUID | None
    """Null says that it is a document of its own."""


def _described(stored: StoredDocument) -> Document:
    stages = stages_from(stored.reports)
    errors = [stage.detail for stage in stages if stage.state == "failed"]
    warnings = [stage.detail for stage in stages if stage.state == "done" and stage.detail]
    return Document(
        **stored.model_dump(exclude={"warnings"}),
        etag=stored.etag,
        status_url=f"/v1/documents/{stored.id}",
        status=status_from(stages, stored.withdrawn),
        stages=stages,
        error=errors[0] if errors else None,
        warnings=(*stored.warnings, *warnings),
    )


async def _pieces(file: UploadFile) -> AsyncIterator[bytes]:
    while piece := await file.read(2**20):
        yield piece


async def _kept(
    ctx: RequestContext, file: UploadFile, kind: DocumentKind | None, title: str | None
) -> Sent:
    original = await keep(ctx.deps.originals, ctx.caller.institution, _pieces(file))
    filename = storable(file.filename or "").replace("\\", "/").rpartition("/")[2][-255:]
    return Sent(**original._asdict(), filename=filename, kind=kind, title=title)


def _receipt(taken: Taken) -> UploadedDocument:
    described = _described(taken.document)
    return UploadedDocument(**dict(described), change=taken.change, message=taken.message)


async def visible_document(work: Work, ctx: RequestContext, document: UUID) -> StoredDocument:
    stored = await store.document(work, document)
    if stored is None or not ctx.caller.may_see(stored.course):
        raise not_found("document")
    return stored


@routes.post("/v1/courses/{course}/documents", STAFF, status=202, largest_body=_LARGEST_FORM)
async def upload_document(
    course: UUID,
    file: UploadFile,
    ctx: IdempotentContext,
    kind: Kind = None,
    title: Title = None,
    separate: Annotated[bool, Form(description="Never a version of a namesake.")] = False,
) -> UploadedDocument:
    """PDF, PPTX, DOCX, HTML, Markdown or text, up to 500 MB. The same file twice is one document.

    A file with the name and most of the text of one of the course's documents is its next version.
    Under another name it is a new document, whose `may_replace` offers that one.
    """
    await require_course(ctx, course)
    sent = await _kept(ctx, file, kind, title)

    async def create(work: Work) -> UploadedDocument:
        await store.lock_documents(work)
        return _receipt(await uploads.add(work, course, sent, compared))

    while True:
        compared = None if separate else await uploads.compare(ctx, course, sent)
        with suppress(NamesakesChanged):
            return await ctx.idempotent([sent, separate], create)


@routes.post("/v1/documents/{document}/versions", STAFF, status=202, largest_body=_LARGEST_FORM)
async def add_document_version(
    document: UUID,
    ctx: IdempotentContext,
    update: ConditionalContext,
    file: UploadFile | None = None,
    kind: Kind = None,
    title: Title = None,
    back_to: Annotated[int | None, Form(description="An earlier version, for its file.")] = None,
) -> UploadedDocument:
    """Replaces the file, corrects the kind or the title, or restores a withdrawn document.

    Unchanged passages keep their confirmations. Until the new file is read, the old stays in use.
    """
    if file is not None and back_to is not None:
        raise Problem(422, "invalid-request", "Give a file or an earlier version, and not both.")
    async with ctx.work() as work:
        await visible_document(work, ctx, document)
    sent = await _kept(ctx, file, kind, title) if file else None

    async def create(work: Work) -> UploadedDocument:
        await store.lock_documents(work)
        earlier = await store.existing(work, document)
        update.require_unchanged(earlier.etag)
        if sent is None and not (kind or title or back_to is not None or earlier.withdrawn):
            detail = "Give a file, a kind, a title or an earlier version, in a form."
            raise Problem(422, "invalid-request", detail)
        wanted = sent or await uploads.stored_file(work, earlier, back_to, kind, title)
        return _receipt(await uploads.replace(work, earlier, wanted))

    return await ctx.idempotent([sent, kind, title, back_to], create)


@routes.put("/v1/documents/{document}/predecessor", STAFF, status=202)
async def set_predecessor(
    document: UUID, body: Predecessor, ctx: ConditionalContext
) -> UploadedDocument:
    """Makes its file the next version of another document, and withdraws it.

    The reply is the document that has the file now.
    """
    async with ctx.work() as work:
        await store.lock_documents(work)
        stored = await visible_document(work, ctx, document)
        ctx.require_unchanged(stored.etag)
        if body.document is None:
            await store.mark_separate(work, document)
            kept = await store.existing(work, document)
            return _receipt(Taken(kept, None, f'"{kept.title}" stays a document of its own.'))
        earlier = await visible_document(work, ctx, body.document)
        if earlier.id == stored.id or earlier.course != stored.course:
            raise Problem(422, "invalid-request", "Choose another document of the same course.")
        return _receipt(await uploads.make_next_version(work, stored, earlier))


@routes.get("/v1/documents/{document}/versions", STAFF)
async def list_document_versions(document: UUID, ctx: Context) -> list[DocumentVersion]:
    """Oldest first."""
    async with ctx.work() as work:
        await visible_document(work, ctx, document)
        return await history.versions_of(work, document)


@routes.get("/v1/courses/{course}/documents", STAFF)
async def list_documents(course: UUID, ctx: Context, window: Paging) -> Page[Document]:
    """Newest first."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        documents = await store.documents_of(work, course, window)
    return window.page([_described(each) for each in documents])


@routes.get("/v1/documents/{document}", STAFF)
async def get_document(document: UUID, ctx: Context) -> Document:
    async with ctx.work() as work:
        return _described(await visible_document(work, ctx, document))


@routes.get("/v1/documents/{document}/chunks", STAFF)
async def list_chunks(
    document: UUID,
    ctx: Context,
    window: Paging,
    chunk: Annotated[list[UUID] | None, Query(max_length=100, description="Only these.")] = None,
) -> Page[Chunk]:
    async with ctx.work() as work:
        await visible_document(work, ctx, document)
        return window.page(await store.chunks_of(work, document, window, chunk))


@routes.delete("/v1/documents/{document}", STAFF, status=204)
async def withdraw_document(document: UUID, ctx: ConditionalContext) -> None:
    """Its passages leave search, the review queue and the graph."""
    async with ctx.work() as work:
        await store.lock_documents(work)
        stored = await visible_document(work, ctx, document)
        if not stored.withdrawn:
            ctx.require_unchanged(stored.etag)
            await uploads.withdraw(work, stored)


@routes.serve(DOCUMENT_VERSIONS)
async def document_versions(body: DocumentVersionsRequest, ctx: Context) -> dict[UUID, int]:
    async with ctx.work() as work:
        return await store.chunked_versions(work, body.course)


@routes.get("/internal/documents/versions", services("extract", "item-bank"))
async def list_chunked_versions(course: UUID, ctx: Context) -> dict[UUID, int]:
    async with ctx.work() as work:
        return await store.chunked_versions(work, course)
