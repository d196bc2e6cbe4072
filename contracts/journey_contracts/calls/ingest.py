"""What other services ask of ingest."""

from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.calls.endpoint import Endpoint


class DocumentVersionsRequest(Model):
    course: UUID


# For each of the course's documents, the version whose chunks were last published.
DOCUMENT_VERSIONS = Endpoint(
    "ingest",
    "/internal/documents/versions",
    DocumentVersionsRequest,
    dict[UUID, int],
    callers=("extract",),
)
