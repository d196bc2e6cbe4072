from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated
from uuid import UUID

from fastapi import Form, Query, UploadFile

from journey_contracts.base import Name, storable
from journey_contracts.calls.ingest import DOCUMENT_VERSIONS, DocumentVersionsRequest
from journey_contracts.documents import Chunk, DocumentKind
from journey_ingest.chunks import store as chunk_store
from journey_ingest.deps import Deps
from journey_ingest.documents import store, uploads
from journey_ingest.documents.schemas import (
    Document,
    DocumentVersion,
    Predecessor,
    UploadedDocument,
)
from journey_ingest.documents.status import stages_from, status_from
from journey_ingest.documents.store import StoredDocument
from journey_ingest.documents.uploads import ReceivedFile, SameNameConflict, UploadOutcome
from journey_ingest.originals import store_original
from journey_ingest.parsing.model import MAX_FILE_BYTES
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
from journey_school.courses import require_course

routes = Routes("documents")

_LARGEST_FORM = MAX_FILE_BYTES + 64 * 1024

Kind = Annotated[
    DocumentKind | None,
    Form(description="By default as before; if new, a lecture or a syllabus, by its content."),
]
Title = Annotated[Name | None, Form(description="By default as before, or the file's name.")]


def _document_reply(stored: StoredDocument) -> Document:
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


async def _read_blocks(file: UploadFile) -> AsyncIterator[bytes]:
    while block := await file.read(2**20):
        yield block


async def _store_upload(
    ctx: RequestContext[Deps], file: UploadFile, kind: DocumentKind | None, title: str | None
) -> ReceivedFile:
    original = await store_original(ctx.deps.originals, ctx.institution, _read_blocks(file))
    filename = storable(file.filename or "").replace("\\", "/").rpartition("/")[2][-255:]
    return ReceivedFile(**original._asdict(), filename=filename, kind=kind, title=title)


def _upload_reply(outcome: UploadOutcome) -> UploadedDocument:
    reply = _document_reply(outcome.document)
    return UploadedDocument(**dict(reply), change=outcome.change, message=outcome.message)


async def visible_document(work: Work, ctx: RequestContext, document: UUID) -> StoredDocument:
    stored = await store.find_document(work, document)
    if stored is None or not ctx.caller.may_see(stored.course):
        raise not_found("document")
    return stored


@routes.post("/v1/courses/{course}/documents", STAFF, status=202, largest_body=_LARGEST_FORM)
async def upload_document(
    course: UUID,
    file: UploadFile,
    ctx: IdempotentContext[Deps],
    kind: Kind = None,
    title: Title = None,
    separate: Annotated[bool, Form(description="Never a version of a namesake.")] = False,
) -> UploadedDocument:
    """PDF, PPTX, DOCX, HTML, Markdown or text, up to 500 MB. The same file twice is one document.

    A file with the name and most of the text of one of the course's documents is its next version.
    Under another name it is a new document, whose `may_replace` offers that one.
    """
    await require_course(ctx, course)
    received = await _store_upload(ctx, file, kind, title)

    async def create(work: Work[Deps]) -> UploadedDocument:
        await store.lock_documents(work)
        return _upload_reply(await uploads.add(work, course, received, comparison))

    while True:
        comparison = None if separate else await uploads.match_versions(ctx, course, received)
        with suppress(SameNameConflict):
            return await ctx.idempotent([received, separate], create)


@routes.post("/v1/documents/{document}/versions", STAFF, status=202, largest_body=_LARGEST_FORM)
async def add_document_version(
    document: UUID,
    ctx: IdempotentContext[Deps],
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
    received = await _store_upload(ctx, file, kind, title) if file else None

    async def create(work: Work[Deps]) -> UploadedDocument:
        await store.lock_documents(work)
        earlier = await store.get_document(work, document)
        update.require_unchanged(earlier.etag)
        if received is None and not (kind or title or back_to is not None or earlier.withdrawn):
            detail = "Give a file, a kind, a title or an earlier version, in a form."
            raise Problem(422, "invalid-request", detail)
        chosen_file = received or await uploads.stored_file(work, earlier, back_to, kind, title)
        return _upload_reply(await uploads.replace(work, earlier, chosen_file))

    return await ctx.idempotent([received, kind, title, back_to], create)


@routes.put("/v1/documents/{document}/predecessor", STAFF, status=202)
async def set_predecessor(
    document: UUID, body: Predecessor, ctx: ConditionalContext[Deps]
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
            stored = await store.get_document(work, document)
            message = f'"{stored.title}" stays a document of its own.'
            return _upload_reply(UploadOutcome(stored, None, message))
        earlier = await visible_document(work, ctx, body.document)
        if earlier.id == stored.id or earlier.course != stored.course:
            raise Problem(422, "invalid-request", "Choose another document of the same course.")
        return _upload_reply(await uploads.make_next_version(work, stored, earlier))


@routes.get("/v1/documents/{document}/versions", STAFF)
async def list_document_versions(document: UUID, ctx: Context) -> list[DocumentVersion]:
    """Oldest first."""
    async with ctx.work() as work:
        await visible_document(work, ctx, document)
        return await store.versions_of(work, document)


@routes.get("/v1/courses/{course}/documents", STAFF)
async def list_documents(
    course: UUID, ctx: Context, window: Paging, withdrawn: bool = False
) -> Page[Document]:
    """Newest first. With `withdrawn`, the withdrawn ones in place of the others."""
    await require_course(ctx, course)
    async with ctx.work() as work:
        documents = await store.documents_of(work, course, window, withdrawn=withdrawn)
    return window.page([_document_reply(document) for document in documents])


@routes.get("/v1/documents/{document}", STAFF)
async def get_document(document: UUID, ctx: Context) -> Document:
    async with ctx.work() as work:
        return _document_reply(await visible_document(work, ctx, document))


@routes.get("/v1/documents/{document}/chunks", STAFF)
async def list_chunks(
    document: UUID,
    ctx: Context,
    window: Paging,
    chunk: Annotated[list[UUID] | None, Query(max_length=100, description="Only these.")] = None,
) -> Page[Chunk]:
    async with ctx.work() as work:
        await visible_document(work, ctx, document)
        return window.page(await chunk_store.chunks_of(work, document, window, chunk))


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
