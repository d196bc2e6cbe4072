"""A service's local copies of other services' state, and publishing its own for theirs."""

from journey_runtime.read_models.publishing import (
    publish_changed,
    publish_changed_batches,
    published_state,
)
from journey_runtime.read_models.store import (
    latest,
    latest_batches,
    latest_of_all,
    latest_with_prefix,
)
from journey_runtime.read_models.version_store import BatchArrival, register_batch

__all__ = [
    "BatchArrival",
    "latest",
    "latest_batches",
    "latest_of_all",
    "latest_with_prefix",
    "publish_changed",
    "publish_changed_batches",
    "published_state",
    "register_batch",
]
