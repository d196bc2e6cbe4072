"""Reads what Neo4j holds, to compare it."""

from collections.abc import AsyncIterator, Callable
from uuid import UUID

from neo4j import Query

from journey_contracts.ontology import EDGES, LABEL_OWNERS
from journey_graph.connection import Graph
from journey_graph.layout import BASE_LABEL, aggregate_uid
from journey_sync_retry.drift.facts import Fact, edge_fact, node_fact

_STARTS = """
    UNWIND $prefixes AS prefix
    MATCH (node:Node) USING INDEX node:Node(uid) WHERE node.uid STARTS WITH prefix
"""
_NODES = _STARTS + "AND size(labels(node)) > 1"
_EDGES = _STARTS + "MATCH (node)-[edge:%s]->(end) WHERE edge.aggregate STARTS WITH $owner"


async def graph_facts(graph: Graph, advance: Callable[[int], None]) -> AsyncIterator[Fact]:
    nodes = Query("MATCH (n) RETURN labels(n), properties(n), EXISTS { (n)--() }", timeout=0)
    edges = Query("MATCH (a)-[e]->(b) RETURN a.uid, type(e), b.uid, properties(e)", timeout=0)
    async with graph.session() as session:
        async for labels, properties, has_edges in await session.run(nodes):
            is_placeholder = labels == [BASE_LABEL] and properties.keys() == {"uid", "institution"}
            if labels == ["Aggregate"]:
                advance(1)
                # A rebuild leaves version 0 on an aggregate that Postgres doesn't know.
                if (version := properties.get("version")) != 0:
                    yield Fact(str(properties.get("uid")), "version", str(version))
            elif labels != ["Revision"] and not (is_placeholder and has_edges):
                yield node_fact(labels, properties)
        async for edge in await session.run(edges):
            yield edge_fact(*edge)


class OwnerSubgraph:
    """What the graph holds of one owner and one school."""

    def __init__(self, graph: Graph, institution: UUID, owner: str) -> None:
        self._graph = graph
        triples = [triple for triple, (whose, _) in EDGES.items() if whose == owner]
        labels = [label for label, whose in LABEL_OWNERS.items() if whose == owner]
        self._edges = _EDGES % "|".join(sorted({kind for _, kind, _ in triples}))
        self._of_nodes = {"prefixes": [f"{institution}/{label}/" for label in labels]}
        self._of_edges = {
            "prefixes": list({f"{institution}/{start}/" for start, _, _ in triples}),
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
