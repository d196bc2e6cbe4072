from collections import defaultdict
from collections.abc import Sequence

from journey_contracts.graph import BulkPatchIssued, PatchesApplied, PatchIssued
from journey_graph_writer.authority import check
from journey_runtime import Work

# An aggregate's name has at most 500 characters, so this many stay under the size of an event.
_ACKNOWLEDGED_AT_ONCE = 200


async def on_patches(patches: list[PatchIssued], work: Work) -> None:
    await _write(patches, work)


async def on_bulk_patches(patches: list[BulkPatchIssued], work: Work) -> None:
    await _write(patches, work)


async def _write(patches: Sequence[PatchIssued], work: Work) -> None:
    for patch in patches:
        check(patch, work.institution)
    await work.deps.graph_store.apply(patches, work.institution)

    applied: defaultdict[str, list[PatchIssued]] = defaultdict(list)
    for patch in sorted(patches, key=lambda patch: patch.version):
        applied[patch.owner].append(patch)
    for owner, owned in applied.items():
        for start in range(0, len(owned), _ACKNOWLEDGED_AT_ONCE):
            part = owned[start : start + _ACKNOWLEDGED_AT_ONCE]
            versions = {patch.aggregate: patch.version for patch in part}
            work.publish(PatchesApplied(owner=owner, versions=versions))
