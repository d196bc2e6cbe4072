"""Compares the content of Neo4j with the patches in Postgres."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from datetime import datetime
from typing import Any

from neo4j import Query

from journey_contracts.base import Model
from journey_graph.connection import Graph
from journey_graph.layout import BASE_LABEL, aggregate_uid, lay_out
from journey_runtime.postgres.database import Database
from journey_sync_retry.store import Kept, installed_owners

# Stands for the aggregate of a node or edge that names none.
STRAY = "(no aggregate)"
_MOST_EXPLAINED = 50

# The aggregate, what the element is, and its content.
Fact = tuple[str, str, str]

_NODES = "MATCH (n) RETURN labels(n), properties(n), EXISTS { (n)--() }"
_EDGES = "MATCH (a)-[edge]->(b) RETURN a.uid, type(edge), b.uid, properties(edge)"


class Difference(Model):
    aggregate: str
    missing: list[str]
    """In Postgres, and not in the graph."""
    unexpected: list[str]
    """In the graph, and not in Postgres."""
    changed: list[str]


class Verification(Model):
    matches: bool
    aggregates: int
    pending: int
    """Patches that graph-writer has not acknowledged. They may explain a difference."""
    failed: int
    differing: int
    differences: list[Difference]
    """The first 50."""


async def verify(
    database: Database, graph: Graph, began: datetime, advance: Callable[[int], None]
) -> Verification:
    """Holds one number for each aggregate, and reads again only to explain what differs.

    One that has changed since `began` is left out, as its patch may be on its way.
    """
    balance: defaultdict[str, int] = defaultdict(int)
    async for fact in _wanted(database, advance):
        balance[fact[0]] += hash(fact)
    aggregates = len(balance)
    async for fact in _present(graph, advance):
        balance[fact[0]] -= hash(fact)
    differing_now = {aggregate for aggregate, total in balance.items() if total}
    suspects = sorted(differing_now - await _changed_after(database, began))
    differences = await _explain(database, graph, set(suspects[:_MOST_EXPLAINED]))
    differing = len(differences) + len(suspects[_MOST_EXPLAINED:])
    async with database.connection() as db:
        ledgers = await installed_owners(db)
        pending = sum([await ledger.count(db, "pending") for ledger in ledgers])
        failed = sum([await ledger.count(db, "failed") for ledger in ledgers])
    return Verification(
        matches=not differing,
        aggregates=aggregates,
        pending=pending,
        failed=failed,
        differing=differing,
        differences=differences,
    )


async def _changed_after(database: Database, moment: datetime) -> set[str]:
    async with database.connection() as db:
        return {
            aggregate_uid(str(institution), ledger.owner, aggregate)
            for ledger in await installed_owners(db)
            for institution, aggregate in await ledger.changed_after(db, moment)
        }


async def _explain(database: Database, graph: Graph, suspects: set[str]) -> list[Difference]:
    """A suspect that was only changing during the first reading drops out here."""
    if not suspects:
        return []
    wanted = Counter([fact async for fact in _wanted(database) if fact[0] in suspects])
    present = Counter([fact async for fact in _present(graph) if fact[0] in suspects])
    lacking, surplus = wanted - present, present - wanted
    differences = []
    for aggregate in sorted(suspects):
        missing = {name for owner, name, _ in lacking if owner == aggregate}
        unexpected = {name for owner, name, _ in surplus if owner == aggregate}
        if missing or unexpected:
            differences.append(
                Difference(
                    aggregate=aggregate,
                    missing=sorted(missing - unexpected),
                    unexpected=sorted(unexpected - missing),
                    changed=sorted(missing & unexpected),
                )
            )
    return differences


async def _wanted(
    database: Database, advance: Callable[[int], None] = lambda _: None
) -> AsyncIterator[Fact]:
    async with database.connection() as db:
        ledgers = await installed_owners(db)
    for ledger in ledgers:
        async for page in ledger.pages(database):
            for kept in page:
                for fact in facts_of(kept, ledger.owner):
                    yield fact
            advance(len(page))


def facts_of(kept: Kept, owner: str) -> Iterator[Fact]:
    institution = str(kept.institution)
    yield aggregate_uid(institution, owner, kept.aggregate), "version", str(kept.version)
    nodes, edges = lay_out(kept.patch, institution, owner)
    for node in nodes.values():
        yield node_fact([BASE_LABEL, *node.labels], node.properties)
    for edge in edges:
        yield edge_fact(*edge)


async def _present(
    graph: Graph, advance: Callable[[int], None] = lambda _: None
) -> AsyncIterator[Fact]:
    async with graph.session() as session:
        async for labels, properties, has_edges in await session.run(Query(_NODES, timeout=0)):
            is_placeholder = labels == [BASE_LABEL] and properties.keys() == {"uid", "institution"}
            if labels == ["Aggregate"]:
                advance(1)
                # A rebuild leaves version 0 on an aggregate that Postgres doesn't know.
                if properties.get("version") != 0:
                    yield str(properties.get("uid")), "version", str(properties.get("version"))
            elif labels != ["Revision"] and not (is_placeholder and has_edges):
                yield node_fact(labels, properties)
        async for edge in await session.run(Query(_EDGES, timeout=0)):
            yield edge_fact(*edge)


def node_fact(labels: list[str], properties: Mapping[str, Any]) -> Fact:
    name = f"node {_short(properties.get('uid', ':'.join(labels)))}"
    content = repr((sorted(set(labels)), sorted(properties.items())))
    return str(properties.get("aggregate", STRAY)), name, content


def edge_fact(start: str, kind: str, end: str, properties: Mapping[str, Any]) -> Fact:
    name = f"edge {_short(start)} -{kind}-> {_short(end)}"
    content = repr((start, end, sorted(properties.items())))
    return str(properties.get("aggregate", STRAY)), name, content


def _short(uid: object) -> str:
    """Without its institution, which the aggregate shows."""
    return str(uid).split("/", 1)[-1]
