"""An outside system's upload event: adding, replacing or withdrawing under the sender's own id."""

import asyncio
from uuid import UUID, uuid4

from journey_contracts.base import Event
from journey_contracts.external import DocumentSubmitted, OutsideEventAnswered, Sender
from journey_ingest.deps import Deps
from journey_ingest.documents import lifecycle, store
from journey_ingest.documents.schemas import Upload
from journey_ingest.documents.store import StoredDocument
from journey_ingest.originals import store_original
from journey_ingest.submissions import downloads
from journey_ingest.submissions import store as submission_store
from journey_ingest.submissions.store import Submission
from journey_runtime import Hopeless, Job, JobRun, Unavailable, Work
from journey_school.courses import find_course_by_code

_FETCH_SECONDS = 300


class TakeSubmission(Job):
    event: DocumentSubmitted
    sender: Sender

    def failure(self, service: str, cause: str) -> Event:
        return OutsideEventAnswered.reject(self.sender, cause)


async def take_submission(job: TakeSubmission, run: JobRun[Deps]) -> None:
    upload = None if job.event.withdrawn else await _fetch(job.event, run)
    async with run.finish() as work:
        await store.lock_documents(work)
        before = await submission_store.submission(work, job.sender.integration, job.event.id)
        if before is not None and _is_outdated(job.event, upload, before):
            reason = (
                f"Revision {before.revision} of this id was taken. A change needs a higher one."
            )
            work.publish(OutsideEventAnswered.reject(job.sender, reason, before.document))
        else:
            await _apply(work, job, before, upload)


async def _fetch(event: DocumentSubmitted, run: JobRun[Deps]) -> Upload:
    assert event.course is not None
    assert event.filename is not None
    course = await find_course_by_code(run, event.course)
    if course is None:
        async with run.work() as work:
            if await submission_store.awaits_courses(work):
                raise Unavailable("the school's courses have not arrived from curriculum yet")
        raise Hopeless(f"The school has no course with the code or id {event.course}.")
    if event.uri is None:
        content = downloads.inline(event.content_base64 or "")
    else:
        content = downloads.at_uri(event.uri, run.deps.settings.allowed_uris, run.institution)
    try:
        # A server that trickles would otherwise hold one of every school's few job slots.
        async with asyncio.timeout(_FETCH_SECONDS):
            original = await store_original(run.deps.originals, run.institution, content)
    except TimeoutError:
        raise Hopeless(f"Fetching the file took over {_FETCH_SECONDS} seconds.") from None
    return Upload(
        course=course.course,
        title=event.title or event.filename,
        filename=event.filename,
        kind=event.kind,
        sha256=original.sha256,
        bytes=original.bytes,
    )


def _is_outdated(event: DocumentSubmitted, upload: Upload | None, before: Submission) -> bool:
    """The same revision may come again with the same file, as a retry."""
    if event.revision == before.revision:
        return before.sha256 != (upload.sha256 if upload else None)
    return event.revision < before.revision


async def _apply(
    work: Work[Deps], job: TakeSubmission, before: Submission | None, upload: Upload | None
) -> None:
    # A document that a teacher or another id also sent is not this sender's to change.
    senders_document = None
    if before is not None and before.document is not None:
        earlier = await store.get_document(work, before.document)
        shared = earlier.uploaded or await submission_store.count_submissions(work, earlier.id) > 1
        senders_document = None if shared or earlier.withdrawn else earlier

    document = None
    if upload is None:
        work.publish(OutsideEventAnswered.accept(job.sender))
    else:
        document = await _add_or_replace(work, job.sender, upload, senders_document)
    if senders_document is not None and senders_document.id != document:
        await lifecycle.withdraw(work, senders_document.id)
    submission = Submission(
        revision=job.event.revision, document=document, sha256=upload.sha256 if upload else None
    )
    await submission_store.save_submission(work, job.sender.integration, job.event.id, submission)


async def _add_or_replace(
    work: Work[Deps], sender: Sender, upload: Upload, senders_document: StoredDocument | None
) -> UUID:
    """The same file in the same course is one document, whoever sends it."""
    duplicate = await store.with_same_content(work, upload)
    if duplicate is None:
        document = uuid4()
        if senders_document is not None and senders_document.course == upload.course:
            document = senders_document.id
    else:
        document = duplicate.id
        if senders_document is None or senders_document.id != duplicate.id:
            if duplicate.kind is not upload.kind:
                raise Hopeless(
                    f"The course has this very file as a {duplicate.kind}, from a teacher or under "
                    f"another id, so it can't be a {upload.kind}. Send it as a {duplicate.kind}."
                )
            upload = upload.model_copy(update={"title": duplicate.title})
    await lifecycle.add_or_update(work, document, upload)
    stored = await store.get_document(work, document)
    await submission_store.add_waiting_sender(work, stored, sender)
    await lifecycle.answer_senders(work, document)
    return document
