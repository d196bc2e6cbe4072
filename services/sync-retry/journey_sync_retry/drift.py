"""Whether the graph is behind one school's records, or has strayed from them."""

from datetime import timedelta
from uuid import UUID

from neo4j import Query

from journey_contracts.graph import OwnerSync
from journey_contracts.ontology import EDGES, LABEL_OWNERS
from journey_graph.connection import Graph
from journey_graph.layout import aggregate_uid
from journey_runtime.http import ADMIN, Context, RequestContext, Routes
from journey_runtime.http.rules import services
from journey_sync_retry.store import Ledger, installed_owners
from journey_sync_retry.verifying import edge_fact, facts_of, node_fact

routes = Routes("graph")

# Reports rest on these, so every property is compared. The others' nodes and edges are counted.
_COMPARED_IN_FULL = ("curriculum", "item-bank")
# They have millions, which only `journey graph verify` reads.
_NOT_COMPARED = ("mastery", "hetionet-importer")
# A large import may keep graph-writer busy for some minutes.
_OVERDUE = timedelta(minutes=5)

_STARTS = """
    UNWIND $prefixes AS prefix
    MATCH (node:Node) USING INDEX node:Node(uid) WHERE node.uid STARTS WITH prefix
"""
_NODES = _STARTS + "AND size(labels(node)) > 1"
_EDGES = _STARTS + "MATCH (node)-[edge:%s]->(end) WHERE edge.aggregate STARTS WITH $owner"


@routes.get("/v1/graph/sync", ADMIN)
async def get_graph_sync(ctx: Context) -> list[OwnerSync]:
    """For each service, the school's changes that have not reached the graph."""
    return await check_sync(ctx)


@routes.get("/internal/graph/sync", services("insights"))
async def check_sync(ctx: Context, compare: bool = False) -> list[OwnerSync]:
    async with ctx.work() as work:
        ledgers = await installed_owners(work.db)
        states = [await each.backlog(work, _OVERDUE) for each in ledgers]
    return [
        state.model_copy(update={"differs": compare and await _differs(ctx, ledger)})
        for ledger, state in zip(ledgers, states, strict=True)
    ]


async def _differs(ctx: RequestContext, ledger: Ledger) -> bool:
    """An owner that changes meanwhile is left to the next time."""
    if ledger.owner in _NOT_COMPARED:
        return False
    async with ctx.work() as work:
        before = await ledger.settled_at(work)
    if before is None:
        return False
    share = _Share(ctx.deps.graph, ctx.caller.institution, ledger.owner)
    if ledger.owner in _COMPARED_IN_FULL:
        wanted = 0
        async for page in ledger.pages(ctx.runtime.database, ctx.caller.institution):
            facts = (fact for kept in page for fact in facts_of(kept, ledger.owner))
            wanted += sum(hash(fact) for fact in facts if fact[1] != "version")
        differs = wanted != await share.digest()
    else:
        async with ctx.work() as work:
            sizes = await ledger.sizes(work)
        differs = sizes != await share.sizes()
    async with ctx.work() as work:
        return differs and await ledger.settled_at(work) == before


class _Share:
    """What the graph holds of one owner and one school."""

    def __init__(self, graph: Graph, institution: UUID, owner: str) -> None:
        self._graph = graph
        own = [triple for triple, (whose, _) in EDGES.items() if whose == owner]
        labels = [label for label, whose in LABEL_OWNERS.items() if whose == owner]
        self._edges = _EDGES % "|".join(sorted({kind for _, kind, _ in own}))
        self._of_nodes = {"prefixes": [f"{institution}/{label}/" for label in labels]}
        self._of_edges = {
            "prefixes": list({f"{institution}/{start}/" for start, _, _ in own}),
            "owner": aggregate_uid(institution, owner, ""),
        }

    async def sizes(self) -> tuple[int, int]:
        ((nodes,),) = await self._graph.rows(f"{_NODES} RETURN count(*)", **self._of_nodes)
        ((edges,),) = await self._graph.rows(f"{self._edges} RETURN count(*)", **self._of_edges)
        return nodes, edges

    async def digest(self) -> int:
        nodes = Query(f"{_NODES} RETURN labels(node), properties(node)", timeout=0)
        edges = Query(
            f"{self._edges} RETURN node.uid, type(edge), end.uid, properties(edge)", timeout=0
        )
        total = 0
        async with self._graph.session() as session:
            async for node in await session.run(nodes, self._of_nodes):
                total += hash(node_fact(*node))
            async for edge in await session.run(edges, self._of_edges):
                total += hash(edge_fact(*edge))
        return total
