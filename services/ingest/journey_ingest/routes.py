from collections.abc import AsyncIterator
from datetime import datetime
from typing import Annotated
from uuid import UUID

from fastapi import Form, UploadFile

from journey_contracts.base import Name, storable
from journey_contracts.documents import Chunk, DocumentKind
from journey_contracts.reports import ActionAudited
from journey_ingest import publishing, store
from journey_ingest.originals import keep, open_originals
from journey_ingest.parsing.parsed import MAX_FILE_BYTES
from journey_ingest.status import DocumentStatus, Stage, stages_from, status_from
from journey_ingest.store import StoredDocument, Upload
from journey_runtime.http.calls import Call, CreatingCall, RouteCall
from journey_runtime.http.paging import Page, Paging
from journey_runtime.http.problems import not_found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF, services
from journey_runtime.work import Work

routes = Routes("documents")

_FORM_OVERHEAD = 64 * 1024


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
    trace_id: str | None
    created_at: datetime


def _described(stored: StoredDocument) -> Document:
    stages = stages_from(stored.reports)
    errors = [stage.detail for stage in stages if stage.state == "failed"]
    warnings = [stage.detail for stage in stages if stage.state == "done" and stage.detail]
    return Document(
        **stored.model_dump(exclude={"warnings"}),
        status_url=f"/v1/documents/{stored.id}",
        status=status_from(stages, stored.withdrawn),
        stages=stages,
        error=errors[0] if errors else None,
        warnings=(*stored.warnings, *warnings),
    )


async def _pieces(file: UploadFile) -> AsyncIterator[bytes]:
    while piece := await file.read(2**20):
        yield piece


async def _visible(work: Work, call: RouteCall, document: UUID) -> StoredDocument:
    stored = await store.document(work, document)
    if stored is None or not call.caller.may_see(stored.course):
        raise not_found("document")
    return stored


@routes.post(
    "/v1/courses/{course}/documents",
    STAFF,
    status=202,
    largest_body=MAX_FILE_BYTES + _FORM_OVERHEAD,
)
async def upload_document(
    course: UUID,
    file: UploadFile,
    call: CreatingCall,
    kind: Annotated[DocumentKind, Form()] = DocumentKind.LECTURE,
    title: Annotated[Name | None, Form()] = None,
) -> Document:
    """PDF, PPTX, DOCX, Markdown or text, up to 500 MB. The same file twice is one document."""
    await call.require_course(course)
    original = await keep(call.runtime.use(open_originals), call.caller.institution, _pieces(file))
    filename = storable(file.filename or "").replace("\\", "/").rpartition("/")[2][-255:]
    upload = Upload(
        course=course,
        title=title or filename or "Untitled",
        filename=filename,
        kind=kind,
        sha256=original.sha256,
        bytes=original.bytes,
    )

    async def create(work: Work) -> Document:
        await store.lock_documents(work)
        document = await publishing.take_in(work, upload)
        await store.mark_uploaded(work, document.id)
        await publishing.answer_senders(work, document.id)
        return _described(await store.existing(work, document.id))

    return await call.once(upload, create)


@routes.get("/v1/courses/{course}/documents", STAFF)
async def list_documents(course: UUID, call: Call, window: Paging) -> Page[Document]:
    """Newest first."""
    await call.require_course(course)
    async with call.work() as work:
        documents = await store.documents_of(work, course, window)
    return window.page([_described(each) for each in documents])


@routes.get("/v1/documents/{document}", STAFF)
async def get_document(document: UUID, call: Call) -> Document:
    async with call.work() as work:
        return _described(await _visible(work, call, document))


@routes.get("/v1/documents/{document}/chunks", STAFF)
async def list_chunks(document: UUID, call: Call, window: Paging) -> Page[Chunk]:
    async with call.work() as work:
        await _visible(work, call, document)
        return window.page(await store.chunks_of(work, document, window))


@routes.delete("/v1/documents/{document}", STAFF, status=204)
async def withdraw_document(document: UUID, call: Call) -> None:
    """Its passages leave search, the review queue and the graph."""
    async with call.work() as work:
        await store.lock_documents(work)
        stored = await _visible(work, call, document)
        if not stored.withdrawn:
            await publishing.withdraw(work, document)
            work.publish(
                ActionAudited(action="document.withdrawn", target=document, course=stored.course)
            )


@routes.get("/internal/documents/versions", services("extract"))
async def list_chunked_versions(course: UUID, call: Call) -> dict[UUID, int]:
    async with call.work() as work:
        return await store.chunked_versions(work, course)
