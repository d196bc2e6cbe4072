"""A document that has stopped moving is tried once more, and then marked as failed."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.common_events import Progress, ProgressReported
from journey_ingest.documents import lifecycle, store
from journey_ingest.documents.lifecycle import ParseDocument
from journey_ingest.documents.schemas import DocumentChange
from journey_ingest.documents.status import REPORTED_STAGES
from journey_runtime import Work
from journey_runtime.jobs.stalls import Stall

_GIVEN_UP = (
    "Reading it has stopped, and a second try did not finish either. Upload it again, and tell "
    "whoever runs your installation if that does not help."
)


async def _retry_or_fail(work: Work, documents: Sequence[UUID]) -> None:
    """A late report still makes a document ready, as done outranks failed."""
    await store.lock_documents(work)
    for document_id in documents:
        document = await store.get_document(work, document_id)
        if not lifecycle.is_processing(document):
            continue
        latest = (await store.versions_of(work, document_id))[-1]
        if latest.change is not DocumentChange.RETRIED or latest.made_by != work.actor:
            await lifecycle.start_version(work, document_id, document, DocumentChange.RETRIED)
            continue
        done = {report.stage for report in document.reports if report.state is Progress.DONE}
        stage = next(stage for stage in REPORTED_STAGES if stage not in done)
        await store.save_progress(work, ProgressReported.failed(document.subject, stage, _GIVEN_UP))
        await lifecycle.answer_senders(work, document_id)


STALLED_DOCUMENTS = Stall("document", store.stalled_documents_sql(ParseDocument), _retry_or_fail)
