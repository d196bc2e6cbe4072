"""What students may read: the documents that are released to them, without speaker notes."""

from collections.abc import Iterable, Iterator

from journey_contracts.base import in_event_batches
from journey_contracts.documents import Chunk
from journey_contracts.released_passages import PassagesReleased, ReleasedPassage
from journey_ingest.chunks import store as chunk_store
from journey_ingest.documents.store import StoredDocument
from journey_ingest.parsing.model import NOTES_LABEL
from journey_ingest.transcription.transcribers import read_by_llm
from journey_runtime import Work
from journey_runtime.read_models import publish_changed_batches


def without_speaker_notes(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """Long notes run on into the slide's further chunks, which have no label of their own."""
    slides_in_notes: set[int] = set()
    follows_label = False
    for chunk in chunks:
        if read_by_llm(chunk):
            yield chunk
            continue
        # A textbook's passage spans slides, so the label before it may have been its own slide's.
        if follows_label and chunk.local_start is not None and chunk.slide is not None:
            slides_in_notes.add(chunk.slide)
        follows_label = NOTES_LABEL in chunk.text
        if chunk.slide in slides_in_notes:
            continue
        text, label, _ = chunk.text.partition(NOTES_LABEL)
        if label and chunk.slide is not None:
            slides_in_notes.add(chunk.slide)
        if text := text.rstrip(" \n"):
            yield chunk.model_copy(update={"text": text})


async def publish_released_passages(work: Work, document: StoredDocument) -> None:
    """Sends nothing if they are as they were. Hold the lock on documents."""
    chunks = await chunk_store.chunks_of(work, document.id) if document.released else []
    batches = in_event_batches(
        ReleasedPassage(
            **dict(chunk), chunk=chunk.id, document=document.id, document_title=document.title
        )
        for chunk in without_speaker_notes(chunks)
    )
    events = [
        PassagesReleased(
            document=document.id,
            course=document.course,
            version=0,
            batch=number,
            batches=len(batches),
            passages=tuple(passages),
        )
        for number, passages in enumerate(batches)
    ]
    await publish_changed_batches(work, events)
