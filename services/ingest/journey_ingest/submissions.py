"""An outside system's upload event: adding, replacing or withdrawing under the sender's own id."""

import asyncio
from uuid import UUID, uuid4

from journey_contracts.base import Event
from journey_contracts.courses import Course
from journey_contracts.external import DocumentSubmitted, OutsideEventAnswered, Sender
from journey_ingest import fetching, publishing, senders, store
from journey_ingest.originals import keep
from journey_ingest.senders import Submission
from journey_ingest.store import StoredDocument, Upload
from journey_runtime import Hopeless, Job, JobRun, Problem, Work

_FETCH_SECONDS = 300


class TakeSubmission(Job):
    event: DocumentSubmitted
    sender: Sender

    def failure(self, service: str, cause: str) -> Event:
        return OutsideEventAnswered.reject(self.sender, cause)


async def take_submission(job: TakeSubmission, run: JobRun) -> None:
    upload = None if job.event.withdrawn else await _fetch(job.event, run)
    async with run.finish() as work:
        await store.lock_documents(work)
        before = await senders.submission(work, job.sender.integration, job.event.id)
        if before is not None and _is_outdated(job.event, upload, before):
            reason = (
                f"Revision {before.revision} of this id was taken. A change needs a higher one."
            )
            work.publish(OutsideEventAnswered.reject(job.sender, reason, before.document))
        else:
            await _apply(work, job, before, upload)


async def _fetch(event: DocumentSubmitted, run: JobRun) -> Upload:
    assert event.course is not None
    assert event.filename is not None
    runtime, institution = run.runtime, run.institution
    try:
        course = await runtime.client.ask(
            institution,
            "curriculum",
            "/internal/courses",
            Course,
            query={"id_or_code": event.course},
        )
    except Problem:
        raise Hopeless(f"The school has no course with the code or id {event.course}.") from None
    if event.uri is None:
        content = fetching.inline(event.content_base64 or "")
    else:
        allowed = runtime.deps.settings.allowed_uris
        content = fetching.at_uri(event.uri, allowed, institution)
    try:
        # A server that trickles would otherwise hold one of every school's few job slots.
        async with asyncio.timeout(_FETCH_SECONDS):
            original = await keep(runtime.deps.originals, institution, content)
    except TimeoutError:
        raise Hopeless(f"Fetching the file took over {_FETCH_SECONDS} seconds.") from None
    return Upload(
        course=course.id,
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
    work: Work, job: TakeSubmission, before: Submission | None, upload: Upload | None
) -> None:
    # A document that a teacher or another id also sent is not this sender's to change.
    own = None
    if before is not None and before.document is not None:
        earlier = await store.existing(work, before.document)
        shared = earlier.uploaded or await senders.count_submissions(work, earlier.id) > 1
        own = None if shared or earlier.withdrawn else earlier

    document = None
    if upload is None:
        work.publish(OutsideEventAnswered.accept(job.sender))
    else:
        document = await _take(work, job.sender, upload, own)
    if own is not None and own.id != document:
        await publishing.withdraw(work, own.id)
    now = Submission(
        revision=job.event.revision, document=document, sha256=upload.sha256 if upload else None
    )
    await senders.save_submission(work, job.sender.integration, job.event.id, now)


async def _take(work: Work, sender: Sender, upload: Upload, own: StoredDocument | None) -> UUID:
    """The same file in the same course is one document, whoever sends it."""
    same = await store.with_same_content(work, upload)
    if same is None:
        document = own.id if own is not None and own.course == upload.course else uuid4()
    else:
        document = same.id
        if own is None or own.id != same.id:
            if same.kind is not upload.kind:
                raise Hopeless(
                    f"The course has this very file as a {same.kind}, from a teacher or under "
                    f"another id, so it can't be a {upload.kind}. Send it as a {same.kind}."
                )
            upload = upload.model_copy(update={"title": same.title})
    await publishing.take_in(work, document, upload)
    await senders.add_waiting_sender(work, await store.existing(work, document), sender)
    await publishing.answer_senders(work, document)
    return document
