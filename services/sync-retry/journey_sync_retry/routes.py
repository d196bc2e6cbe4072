from journey_contracts.graph import OwnerSync
from journey_runtime.http import ADMIN, Context, Routes
from journey_sync_retry import store

routes = Routes("graph")


@routes.get("/v1/graph/sync", ADMIN)
async def get_graph_sync(ctx: Context) -> list[OwnerSync]:
    """For each service, the school's changes that have not reached the graph."""
    async with ctx.work() as work:
        return await store.backlogs(work)
