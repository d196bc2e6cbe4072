"""The nightly check of whether the graph has strayed from one school's records."""

from journey_runtime import ServiceContext
from journey_sync_retry.deps import Deps
from journey_sync_retry.drift.facts import patch_facts
from journey_sync_retry.drift.store import OwnerSubgraph
from journey_sync_retry.store import SyncTable

# Reports rest on these, so every property is compared. The others' nodes and edges are counted.
_COMPARED_IN_FULL = ("curriculum", "item-bank")
# They have millions, which only `journey graph verify` reads.
_NOT_COMPARED = ("mastery", "hetionet-importer")


async def has_drifted(ctx: ServiceContext[Deps], owner: str) -> bool:
    """An owner that changes meanwhile is left to the next time."""
    if owner in _NOT_COMPARED:
        return False
    table = SyncTable(owner)
    async with ctx.work() as work:
        before = await table.settled_at(work)
    if before is None:
        return False
    subgraph = OwnerSubgraph(ctx.deps.graph, ctx.institution, owner)
    if owner in _COMPARED_IN_FULL:
        digest = 0
        async for page in table.pages(ctx.runtime.database, ctx.institution):
            digest += sum(hash(fact) for stored in page for fact in patch_facts(stored, owner))
        differs = digest != await subgraph.digest()
    else:
        async with ctx.work() as work:
            sizes = await table.sizes(work)
        differs = sizes != await subgraph.sizes()
    async with ctx.work() as work:
        return differs and await table.settled_at(work) == before
