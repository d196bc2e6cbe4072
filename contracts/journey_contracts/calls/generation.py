"""What other services ask of generation."""

from typing import Any
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.calls.endpoint import Endpoint


class BatchRequest(Model):
    course: UUID
    concepts: tuple[UUID, ...]


# In a person's name. The reply is the batch as the public API shows it.
PROPOSE_BATCH = Endpoint(
    "generation", "/internal/batches", BatchRequest, dict[str, Any], callers=("insights",)
)
