"""A service's local copies of other services' state, and publishing its own for theirs."""

from journey_runtime.read_models.published_store import published_state as published_state
from journey_runtime.read_models.publishing import publish_changed as publish_changed
from journey_runtime.read_models.publishing import (
    publish_changed_batches as publish_changed_batches,
)
from journey_runtime.read_models.store import latest as latest
from journey_runtime.read_models.store import latest_batches as latest_batches
from journey_runtime.read_models.store import latest_of_all as latest_of_all
from journey_runtime.read_models.store import latest_with_prefix as latest_with_prefix
from journey_runtime.read_models.version_store import BatchArrival as BatchArrival
from journey_runtime.read_models.version_store import register_batch as register_batch
