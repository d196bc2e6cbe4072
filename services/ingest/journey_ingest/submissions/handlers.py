from journey_contracts.external import DocumentSubmitted
from journey_ingest.submissions.jobs import TakeSubmission
from journey_runtime import Work


async def on_document_submitted(event: DocumentSubmitted, work: Work) -> None:
    sender = work.delivery_of(event).sender
    assert sender is not None
    work.queue(TakeSubmission(event=event, sender=sender))
