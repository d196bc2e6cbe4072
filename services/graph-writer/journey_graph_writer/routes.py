from journey_contracts.graph import Emptying
from journey_graph_writer.store import open_store
from journey_runtime.http.calls import Call
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import services

routes = Routes("graph")


@routes.post("/internal/graph/emptying", services("sync-retry"))
async def empty_a_part_of_the_graph(body: Emptying, call: Call) -> Emptying:
    return await call.runtime.use(open_store).empty_a_part(body.stage)
