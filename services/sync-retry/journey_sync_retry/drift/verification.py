"""Compares the content of Neo4j with the patches in Postgres."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable
from datetime import datetime

from journey_contracts.base import Model
from journey_graph.connection import Graph
from journey_graph.layout import aggregate_uid
from journey_runtime.postgres.database import Database
from journey_sync_retry import store
from journey_sync_retry.drift.facts import Fact, patch_facts
from journey_sync_retry.drift.store import graph_facts

_MOST_EXPLAINED = 50


class AggregateDifference(Model):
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
    differences: list[AggregateDifference]
    """The first 50."""


async def verify(
    database: Database, graph: Graph, began: datetime, advance: Callable[[int], None]
) -> Verification:
    """Holds one number for each aggregate, and reads again only to explain what differs.

    One that has changed since `began` is left out, as its patch may be on its way.
    """
    balance: defaultdict[str, int] = defaultdict(int)
    async for fact in _stored_facts(database, advance):
        balance[fact.aggregate] += hash(fact)
    aggregates = len(balance)
    async for fact in graph_facts(graph, advance):
        balance[fact.aggregate] -= hash(fact)
    differing_now = {aggregate for aggregate, total in balance.items() if total}
    suspects = sorted(differing_now - await _changed_after(database, began))
    differences = await _explain(database, graph, set(suspects[:_MOST_EXPLAINED]))
    differing = len(differences) + len(suspects[_MOST_EXPLAINED:])
    return Verification(
        matches=not differing,
        aggregates=aggregates,
        pending=await store.count_patches(database, "pending"),
        failed=await store.count_patches(database, "failed"),
        differing=differing,
        differences=differences,
    )


async def _changed_after(database: Database, moment: datetime) -> set[str]:
    async with database.connection() as db:
        return {
            aggregate_uid(institution, table.owner, aggregate)
            for table in await store.sync_tables(db)
            for institution, aggregate in await table.changed_after(db, moment)
        }


async def _explain(
    database: Database, graph: Graph, suspects: set[str]
) -> list[AggregateDifference]:
    """A suspect that was only changing during the first reading drops out here."""
    if not suspects:
        return []
    stored = _stored_facts(database, lambda _: None)
    in_graph = graph_facts(graph, lambda _: None)
    wanted = Counter([fact async for fact in stored if fact.aggregate in suspects])
    present = Counter([fact async for fact in in_graph if fact.aggregate in suspects])
    lacking = wanted - present
    surplus = present - wanted
    differences = []
    for aggregate in sorted(suspects):
        missing = {fact.element for fact in lacking if fact.aggregate == aggregate}
        unexpected = {fact.element for fact in surplus if fact.aggregate == aggregate}
        if missing or unexpected:
            differences.append(
                AggregateDifference(
                    aggregate=aggregate,
                    missing=sorted(missing - unexpected),
                    unexpected=sorted(unexpected - missing),
                    changed=sorted(missing & unexpected),
                )
            )
    return differences


async def _stored_facts(database: Database, advance: Callable[[int], None]) -> AsyncIterator[Fact]:
    async for owner, page in store.all_pages(database):
        for stored in page:
            uid = aggregate_uid(stored.institution, owner, stored.aggregate)
            yield Fact(uid, "version", str(stored.version))
            for fact in patch_facts(stored, owner):
                yield fact
        advance(len(page))
