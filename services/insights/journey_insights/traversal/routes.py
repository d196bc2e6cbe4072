from journey_contracts.traversals import Traversal
from journey_insights.deps import Deps
from journey_insights.traversal.schemas import Subgraph
from journey_insights.traversal.store import GraphWalk
from journey_runtime import forbidden
from journey_runtime.http import MEMBER, Context, Routes

routes = Routes("graph")


@routes.post("/v1/graph/traversals", MEMBER)
async def traverse_graph(body: Traversal, ctx: Context[Deps]) -> Subgraph:
    """It only reads. Students reach the frameworks, and their courses' ILOs and concepts."""
    walk = GraphWalk(ctx.deps.graph, ctx.caller, body.limit)
    for label in (body.start.label, *(step.label for step in body.steps)):
        if label is not None and label not in walk.labels:
            raise forbidden(f"{label} nodes are for admins and faculty.")
    reached = await walk.begin(body.start)
    hops = 0
    for step in body.steps:
        frontier = reached
        reached = set()
        for _ in range(step.depth):
            hops += 1
            frontier = await walk.hop(frontier, step, hops) - reached
            reached |= frontier
    return walk.subgraph()
