"""How a document's chunks go out as events and as graph patches."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import in_event_batches
from journey_contracts.documents import Chunk, DocumentChunked
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_ingest.documents.store import StoredDocument


def in_batches(document: StoredDocument, chunks: Sequence[Chunk]) -> list[DocumentChunked]:
    batches = in_event_batches(chunks)
    return [
        DocumentChunked(
            document=document.id,
            version=document.version,
            course=document.course,
            title=document.title,
            kind=document.kind,
            batch=number,
            batches=len(batches),
            chunks=tuple(batch),
        )
        for number, batch in enumerate(batches, start=1)
    ]


def resource_patch(document: StoredDocument) -> Patch:
    node = Node(
        ref=Ref("Resource", str(document.id)),
        further_labels=(document.kind.title().replace("_", ""),),
        properties={"name": document.title, "course": str(document.course)},
    )
    return Patch(aggregate=f"document/{document.id}", nodes=() if document.withdrawn else (node,))


def chunk_patch(document: StoredDocument, chunk: Chunk) -> Patch:
    ref = Ref("ContentChunk", str(chunk.id))
    properties: dict[str, Property] = {"course": str(document.course), "position": chunk.position}
    properties |= chunk.model_dump(include={"page", "slide"}, exclude_none=True)
    return Patch(
        aggregate=f"chunk/{chunk.id}",
        nodes=(Node(ref=ref, properties=properties),),
        edges=(
            Edge(start=ref, type="EXTRACTED_FROM", end=Ref("Resource", str(document.id))),
            Edge(start=ref, type="FROM_COURSE", end=Ref("Course", str(document.course))),
        ),
    )


def removed_chunk_patch(chunk: UUID) -> Patch:
    return Patch(aggregate=f"chunk/{chunk}")
