from journey_contracts.graph import Emptying
from journey_runtime.http import Context, Routes
from journey_runtime.http.rules import services

routes = Routes("graph")


@routes.post("/internal/graph/emptying", services("sync-retry"))
async def empty_a_part_of_the_graph(body: Emptying, ctx: Context) -> Emptying:
    return await ctx.deps.graph_store.empty_a_part(body.stage)
