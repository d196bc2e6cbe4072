from collections.abc import Sequence
from datetime import UTC, datetime

from more_itertools import chunked, map_reduce

from journey_contracts.graph import (
    BulkPatchIssued,
    EmptyingRequested,
    GraphEmptied,
    PatchesApplied,
    PatchIssued,
)
from journey_graph_writer.store import GraphStore
from journey_graph_writer.validation import validate_patch
from journey_runtime import Work

# An aggregate's name has at most 500 characters, so this many stay under the size of an event.
_ACKNOWLEDGED_AT_ONCE = 200


async def on_patches(patches: list[PatchIssued], work: Work[GraphStore]) -> None:
    await _write(patches, work)


async def on_bulk_patches(patches: list[BulkPatchIssued], work: Work[GraphStore]) -> None:
    await _write(patches, work)


async def _write(patches: Sequence[PatchIssued], work: Work[GraphStore]) -> None:
    for patch in patches:
        validate_patch(patch, work.institution)
    await work.deps.apply(patches, work.institution)

    oldest_first = sorted(patches, key=lambda patch: patch.version)
    for owner, applied in map_reduce(oldest_first, lambda patch: patch.owner).items():
        for batch in chunked(applied, _ACKNOWLEDGED_AT_ONCE):
            versions = {patch.aggregate: patch.version for patch in batch}
            work.publish(PatchesApplied(owner=owner, versions=versions))


async def on_emptying_requested(request: EmptyingRequested, work: Work[GraphStore]) -> None:
    """Reading a request twice loses nothing, as the answer has every patch sent again."""
    if datetime.now(UTC) < request.expires_at:
        await work.deps.empty()
        work.publish(GraphEmptied())
