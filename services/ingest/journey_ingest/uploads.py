"""What a person's file becomes: a new document, or the next version of one."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID, uuid4

from journey_contracts.base import Model
from journey_contracts.common_events import ActionAudited
from journey_contracts.documents import DocumentKind
from journey_ingest import history, publishing, store
from journey_ingest.history import DocumentChange
from journey_ingest.namesakes import predecessor, renamed_from
from journey_ingest.store import StoredDocument, Upload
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
_STILL_AT_WORK = (
    '"{title}" has this very file, and is still being read. If it stands still for half a minute,'
    " uploading it again starts it afresh."
)
_BESIDE = (
    " The course has another {filename}, which stays, as the two were not found to share most of"
    " their text. If this one replaces it, make it that one's next version."
)
_OFFER = ' It looks like the next version of "{title}", which stays as it is until you say so.'


class Sent(Model):
    """A stored original. What its sender left unsaid is None."""

    filename: str
    sha256: str
    bytes: int
    kind: DocumentKind | None
    title: str | None

    def as_new(self, course: UUID) -> Upload:
        is_syllabus = "syllabus" in self.filename.casefold()
        kind = self.kind or (DocumentKind.SYLLABUS if is_syllabus else DocumentKind.LECTURE)
        title = self.title or self.filename or "Untitled"
        return Upload(**dict(self) | {"course": course, "kind": kind, "title": title})

    def after(self, earlier: StoredDocument) -> Upload:
        """The kind and the title stay, but a title that was only the old file's name does not."""
        is_new_file = self.sha256 != earlier.sha256 or publishing.needs_another_try(earlier)
        renamed = self.filename if is_new_file and earlier.title == earlier.filename else None
        said = {"kind": self.kind or earlier.kind, "title": self.title or renamed or earlier.title}
        return Upload(**dict(self) | said | {"course": earlier.course})


class Taken(NamedTuple):
    document: StoredDocument
    change: DocumentChange | None
    message: str


class Comparison(NamedTuple):
    namesakes: Sequence[StoredDocument]
    predecessor: UUID | None
    lookalike: StoredDocument | None


class NamesakesChanged(Exception):
    """Another file of that name arrived during the comparison, so it must be made again."""


async def compare(ctx: RequestContext, course: UUID, sent: Sent) -> Comparison:
    """It may run the parser, so hold no work."""
    upload = sent.as_new(course)
    async with ctx.work() as work:
        is_known = await store.with_same_content(work, upload) is not None
        namesakes = await store.with_same_name(work, upload)
    earlier = None if is_known else await predecessor(ctx, upload, namesakes)
    lookalike = None if is_known or earlier else await renamed_from(ctx, upload)
    return Comparison(namesakes, earlier.id if earlier else None, lookalike)


async def add(work: Work, course: UUID, sent: Sent, compared: Comparison | None) -> Taken:
    """Without a comparison, the sender has said that it is a separate document."""
    upload = sent.as_new(course)
    earlier = await store.with_same_content(work, upload)
    if earlier is None and compared is not None:
        if _files(await store.with_same_name(work, upload)) != _files(compared.namesakes):
            raise NamesakesChanged
        if compared.predecessor is not None:
            earlier = await store.existing(work, compared.predecessor)
        else:
            earlier = await store.withdrawn_with_same_content(work, upload)
    if earlier is not None:
        return await _take(work, earlier.id, sent.after(earlier))
    taken = await _take(work, uuid4(), upload)
    document, remark = taken.document.id, ""
    if compared is None:
        await store.mark_separate(work, document)
    elif compared.lookalike is not None:
        await store.save_lookalike(work, document, compared.lookalike.id)
        remark = _OFFER.format(title=compared.lookalike.title)
    elif compared.namesakes:
        remark = _BESIDE.format(filename=sent.filename)
    return Taken(await store.existing(work, document), taken.change, taken.message + remark)


async def replace(work: Work, earlier: StoredDocument, sent: Sent) -> Taken:
    upload = sent.after(earlier)
    twin = await store.with_same_content(work, upload)
    if twin is not None and twin.id != earlier.id:
        if twin.may_replace is None or twin.may_replace.id != earlier.id:
            detail = f'The course has this file as "{twin.title}". Withdraw that first.'
            raise Problem(409, "file-is-another-document", detail)
        await withdraw(work, twin)
    return await _take(work, earlier.id, upload)


async def make_next_version(work: Work, mistaken: StoredDocument, earlier: StoredDocument) -> Taken:
    """What was added as a document of its own is withdrawn, and its file replaces the other's."""
    if not mistaken.withdrawn:
        await withdraw(work, mistaken)
    title = None if mistaken.title == mistaken.filename else mistaken.title
    return await replace(work, earlier, Sent(**dict(mistaken) | {"kind": None, "title": title}))


async def withdraw(work: Work, document: StoredDocument) -> None:
    await publishing.withdraw(work, document.id)
    work.publish(audited(document, "document.withdrawn"))


async def stored_file(
    work: Work,
    document: StoredDocument,
    version: int | None,
    kind: DocumentKind | None,
    title: str | None,
) -> Sent:
    """The file of that version or of the latest, as if it had just been sent."""
    versions = await history.versions_of(work, document.id)
    if version is not None and not 1 <= version <= len(versions):
        detail = f"The document has only the versions 1 to {len(versions)}."
        raise Problem(422, "invalid-request", detail)
    then = versions[version - 1 if version else -1]
    return Sent(**dict(then) | {"kind": kind or then.kind, "title": title or then.title})


def audited(document: StoredDocument, action: str) -> ActionAudited:
    return ActionAudited(
        action=action, target=document.id, target_name=document.title, course=document.course
    )


def _files(documents: Sequence[StoredDocument]) -> dict[UUID, str]:
    return {document.id: document.sha256 for document in documents}


async def _take(work: Work, document_id: UUID, upload: Upload) -> Taken:
    change = await publishing.take_in(work, document_id, upload)
    await store.mark_uploaded(work, document_id)
    await publishing.answer_senders(work, document_id)
    document = await store.existing(work, document_id)
    if change in (DocumentChange.REPLACED, DocumentChange.CORRECTED, DocumentChange.RESTORED):
        work.publish(audited(document, f"document.{change}"))
    is_at_work = change is None and publishing.is_processing(document)
    message = (_STILL_AT_WORK if is_at_work else _MESSAGES[change]).format(
        title=document.title, version=document.version, kind=document.kind.replace("_", " ")
    )
    return Taken(document, change, message)
