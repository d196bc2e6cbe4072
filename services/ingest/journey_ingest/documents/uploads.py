"""What a person's file becomes: a new document, or the next version of one."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID, uuid4

from journey_contracts.base import Model
from journey_contracts.documents import DocumentKind
from journey_ingest.deps import Deps
from journey_ingest.documents import lifecycle, store
from journey_ingest.documents.schemas import DocumentChange, Upload
from journey_ingest.documents.store import StoredDocument
from journey_ingest.documents.version_matching import find_predecessor, find_renamed_predecessor
from journey_runtime import Problem, Work
from journey_runtime.http import RequestContext

_MESSAGES = {
    None: 'Nothing has changed: "{title}" already has this very file.',
    DocumentChange.ADDED: "It is a new document.",
    DocumentChange.REPLACED: (
        'It is version {version} of "{title}". Unchanged passages keep their confirmations.'
    ),
    DocumentChange.CORRECTED: 'The file is the same, and is now the {kind} "{title}".',
    DocumentChange.RETRIED: 'The file is the same as "{title}", which is being tried again.',
    DocumentChange.REPLAYED: (
        'The file is the same as "{title}", and is read again by a newer reader. Its confirmations '
        "and citations stay."
    ),
    DocumentChange.RESTORED: '"{title}" had been withdrawn, and is back as version {version}.',
}
_STILL_PROCESSING = (
    '"{title}" has this very file, and is still being read. If it stands still for half a minute,'
    " uploading it again starts it afresh."
)
_SAME_NAME_STAYS = (
    " The course has another {filename}, which stays, as the two were not found to share most of"
    " their text. If this one replaces it, make it that one's next version."
)
_VERSION_SUGGESTION = (
    ' It looks like the next version of "{title}", which stays as it is until you say so.'
)


class ReceivedFile(Model):
    """A stored original. What its sender left unsaid is None."""

    filename: str
    sha256: str
    bytes: int
    kind: DocumentKind | None
    title: str | None

    def as_new(self, course: UUID) -> Upload:
        """Until the file has been read, only its name can suggest its kind."""
        is_syllabus = "syllabus" in self.filename.casefold()
        kind = self.kind or (DocumentKind.SYLLABUS if is_syllabus else DocumentKind.LECTURE)
        title = self.title or self.filename or "Untitled"
        return Upload(**dict(self) | {"course": course, "kind": kind, "title": title})

    def after(self, earlier: StoredDocument) -> Upload:
        """The kind and the title stay, but a title that was only the old file's name does not."""
        is_new_file = self.sha256 != earlier.sha256 or lifecycle.needs_another_try(earlier)
        renamed = self.filename if is_new_file and earlier.title == earlier.filename else None
        kind = self.kind or earlier.kind
        title = self.title or renamed or earlier.title
        return Upload(**dict(self) | {"course": earlier.course, "kind": kind, "title": title})


class UploadOutcome(NamedTuple):
    document: StoredDocument
    change: DocumentChange | None
    message: str


class VersionMatch(NamedTuple):
    same_name: Sequence[StoredDocument]
    predecessor: UUID | None
    suggestion: StoredDocument | None


class SameNameConflict(Exception):
    """Another file of that name arrived during the comparison, so it must be made again."""


async def match_versions(
    ctx: RequestContext[Deps], course: UUID, received: ReceivedFile
) -> VersionMatch:
    """It may run the parser, so hold no work."""
    upload = received.as_new(course)
    async with ctx.work() as work:
        is_known = await store.with_same_content(work, upload) is not None
        same_name = await store.with_same_name(work, upload)
    earlier = None if is_known else await find_predecessor(ctx, upload, same_name)
    suggestion = None if is_known or earlier else await find_renamed_predecessor(ctx, upload)
    return VersionMatch(same_name, earlier.id if earlier else None, suggestion)


async def add(
    work: Work[Deps], course: UUID, received: ReceivedFile, comparison: VersionMatch | None
) -> UploadOutcome:
    """Without a comparison, the sender has said that it is a separate document."""
    upload = received.as_new(course)
    earlier = await store.with_same_content(work, upload)
    if earlier is None and comparison is not None:
        same_name = await store.with_same_name(work, upload)
        if _hashes_by_id(same_name) != _hashes_by_id(comparison.same_name):
            raise SameNameConflict
        if comparison.predecessor is not None:
            earlier = await store.get_document(work, comparison.predecessor)
        else:
            earlier = await store.with_same_content(work, upload, withdrawn=True)
    if earlier is not None:
        return await _save_upload(work, earlier.id, received.after(earlier))
    outcome = await _save_upload(work, uuid4(), upload, is_kind_open=received.kind is None)
    document = outcome.document.id
    remark = ""
    if comparison is None:
        await store.mark_separate(work, document)
    elif comparison.suggestion is not None:
        await store.save_suggested_predecessor(work, document, comparison.suggestion.id)
        remark = _VERSION_SUGGESTION.format(title=comparison.suggestion.title)
    elif comparison.same_name:
        remark = _SAME_NAME_STAYS.format(filename=received.filename)
    return UploadOutcome(
        await store.get_document(work, document), outcome.change, outcome.message + remark
    )


async def replace(
    work: Work[Deps], earlier: StoredDocument, received: ReceivedFile
) -> UploadOutcome:
    upload = received.after(earlier)
    twin = await store.with_same_content(work, upload)
    if twin is not None and twin.id != earlier.id:
        if twin.may_replace is None or twin.may_replace.id != earlier.id:
            detail = f'The course has this file as "{twin.title}". Withdraw that first.'
            raise Problem(409, "file-is-another-document", detail)
        await withdraw(work, twin)
    return await _save_upload(work, earlier.id, upload)


async def make_next_version(
    work: Work[Deps], mistaken: StoredDocument, earlier: StoredDocument
) -> UploadOutcome:
    """What was added as a document of its own is withdrawn, and its file replaces the other's."""
    if not mistaken.withdrawn:
        await withdraw(work, mistaken)
    title = None if mistaken.title == mistaken.filename else mistaken.title
    received = ReceivedFile(**dict(mistaken) | {"kind": None, "title": title})
    return await replace(work, earlier, received)


async def withdraw(work: Work, document: StoredDocument) -> None:
    await lifecycle.withdraw(work, document.id)
    audit(work, "withdrawn", document)


async def stored_file(
    work: Work,
    document: StoredDocument,
    version: int | None,
    kind: DocumentKind | None,
    title: str | None,
) -> ReceivedFile:
    """The file of that version or of the latest, as if it had just been sent."""
    versions = await store.versions_of(work, document.id)
    if version is not None and not 1 <= version <= len(versions):
        detail = f"The document has only the versions 1 to {len(versions)}."
        raise Problem(422, "invalid-request", detail)
    chosen = versions[version - 1 if version else -1]
    details = {"kind": kind or chosen.kind, "title": title or chosen.title}
    return ReceivedFile(**dict(chosen) | details)


def audit(work: Work, action: str, document: StoredDocument) -> None:
    work.audit(f"document.{action}", document.id, document.title, course=document.course)


def _hashes_by_id(documents: Sequence[StoredDocument]) -> dict[UUID, str]:
    return {document.id: document.sha256 for document in documents}


async def _save_upload(
    work: Work[Deps], document_id: UUID, upload: Upload, is_kind_open: bool = False
) -> UploadOutcome:
    change = await lifecycle.add_or_update(work, document_id, upload, is_kind_open)
    await store.mark_uploaded(work, document_id)
    await lifecycle.answer_senders(work, document_id)
    document = await store.get_document(work, document_id)
    if change in (DocumentChange.REPLACED, DocumentChange.CORRECTED, DocumentChange.RESTORED):
        audit(work, change, document)
    is_processing = change is None and lifecycle.is_processing(document)
    message = (_STILL_PROCESSING if is_processing else _MESSAGES[change]).format(
        title=document.title, version=document.version, kind=document.kind.replace("_", " ")
    )
    return UploadOutcome(document, change, message)
