"""Applies patches to Neo4j so that their order, and how often they come, don't matter."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple
from uuid import UUID

from neo4j import AsyncTransaction

from journey_contracts.base import PLATFORM
from journey_contracts.graph import PatchIssued
from journey_graph.connection import Graph, OutOfMemory
from journey_graph.layout import Neo4jEdge, Neo4jNode, aggregate_uid, lay_out
from journey_graph.revisions import MOST_RECENT, WATCHED, marks_of, revision_uid

# Nodes and edges in one transaction, which keeps it well within Neo4j's memory.
_TRANSACTION_SIZE = 6000

_CONSTRAINTS = (
    "CREATE CONSTRAINT node_uid IF NOT EXISTS FOR (n:Node) REQUIRE n.uid IS UNIQUE",
    "CREATE CONSTRAINT aggregate_uid IF NOT EXISTS FOR (a:Aggregate) REQUIRE a.uid IS UNIQUE",
    "CREATE CONSTRAINT revision_uid IF NOT EXISTS FOR (r:Revision) REQUIRE r.uid IS UNIQUE",
)

# Lists come within `$given`, as Neo4j plans a query anew for each size of a list that it can see.
# The first SET takes the lock, so the version is read after any rival has committed.
_RAISE_VERSIONS = """
    UNWIND $given.patches AS patch
    MERGE (stored:Aggregate {uid: patch[0]})
    SET stored.institution = $institution
    WITH patch, stored, coalesce(stored.version, 0) AS version, stored.nodes AS nodes,
         stored.starts AS starts
    FOREACH (_ IN CASE WHEN version < patch[1] THEN [1] ELSE [] END |
        SET stored.version = patch[1], stored.nodes = patch[2], stored.starts = patch[3])
    WITH patch, version, nodes, starts WHERE nodes IS NOT NULL
    RETURN collect([patch[0], version, nodes, starts])
"""

_REMOVE_EDGES = """
    UNWIND $given.starts AS start
    MATCH (a:Node {uid: start[0]})-[edge]->(b)
    WHERE edge.aggregate IN start[1]
    DELETE edge
    WITH a, b
    UNWIND [a, b] AS node
    WITH DISTINCT node
    RETURN [collect(node.uid), collect(CASE WHEN node.aggregate IS NULL THEN node.uid END)]
"""

_VACATE_NODES = """
    UNWIND $given.nodes AS old
    MATCH (node:Node {uid: old[0]}) WHERE node.aggregate = old[1]
    SET node = {uid: node.uid, institution: node.institution}
    REMOVE node:$([label IN labels(node) WHERE label <> 'Node'])
"""

_WRITE_NODES = """
    UNWIND $given.nodes AS wanted
    MERGE (node:Node {uid: wanted[1].uid})
    SET node = wanted[1]
    REMOVE node:$([label IN labels(node) WHERE label <> 'Node' AND NOT label IN wanted[0]])
    SET node:$(wanted[0])
"""

# An end that has not arrived becomes a placeholder.
_WRITE_EDGES = """
    UNWIND $given.edges AS wanted
    MERGE (a:Node {uid: wanted[0]}) ON CREATE SET a.institution = left(wanted[0], 36)
    MERGE (b:Node {uid: wanted[2]}) ON CREATE SET b.institution = left(wanted[2], 36)
    CREATE (a)-[edge:$(wanted[1])]->(b) SET edge = wanted[3]
"""

_DROP_LONE_PLACEHOLDERS = """
    UNWIND $given.uids AS uid
    MATCH (node:Node {uid: uid})
    SET node.institution = node.institution
    WITH node WHERE node.aggregate IS NULL AND NOT EXISTS { (node)--() }
    DELETE node
"""

# With no marks, the total rises past the list, which has readers read everything.
_MARK_REVISIONS = f"""
    UNWIND $given.revisions AS changed
    MERGE (stored:Revision {{uid: changed[0]}})
    ON CREATE SET stored.epoch = randomUUID(), stored.total = 0, stored.recent = [0]
    SET stored.institution = $institution
    WITH stored, changed[1] AS marks, stored.recent AS recent
    WITH stored, recent[0] + CASE WHEN marks = [] THEN 1 ELSE size(marks) END AS total,
         CASE WHEN marks = [] THEN [] ELSE marks + tail(recent) END AS latest
    SET stored.total = total, stored.recent = [total] + latest[..{MOST_RECENT}]
"""

# Versions go last, and keep their lists of nodes, so whatever is written meanwhile is replaced
# cleanly when the patches come again.
_EMPTYING = (
    "MATCH ()-[edge]->() WITH edge LIMIT $most DELETE edge RETURN count(*)",
    "MATCH (node:!Aggregate) WITH node LIMIT $most DETACH DELETE node RETURN count(*)",
    "MATCH (a:Aggregate) WHERE a.version <> 0 WITH a LIMIT $most SET a.version = 0 RETURN count(*)",
)
_EMPTIED_AT_ONCE = 10_000

# By label. An empty set stands for every node.
_Marks = Mapping[str, Set[int]]
_EVERY_NODE: _Marks = dict.fromkeys(WATCHED, frozenset())


class _LaidOutPatch(NamedTuple):
    uid: str
    owner: str
    lowest: int
    """The lowest version of this aggregate in the same batch."""
    version: int
    nodes: dict[str, Neo4jNode]
    edges: list[Neo4jEdge]


class GraphStore:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    async def create_constraints(self) -> None:
        async with self._graph.session() as session:
            for constraint in _CONSTRAINTS:
                await (await session.run(constraint)).consume()

    async def empty(self) -> None:
        for query in _EMPTYING:
            removed = _EMPTIED_AT_ONCE
            while removed == _EMPTIED_AT_ONCE:
                async with self._graph.session() as session:
                    result = await session.run(query, most=_EMPTIED_AT_ONCE)
                    (removed,) = await result.single(strict=True)
        # They are gone if Neo4j's files were deleted.
        await self.create_constraints()

    async def apply(self, patches: Sequence[PatchIssued], institution: UUID) -> None:
        school = str(institution)
        latest = {}
        lowest: dict[str, int] = {}
        for patch in sorted(patches, key=lambda patch: patch.version):
            uid = aggregate_uid(school, patch.owner, patch.aggregate)
            latest[uid] = patch
            lowest.setdefault(uid, patch.version)
        wanted = [
            _LaidOutPatch(
                uid, patch.owner, lowest[uid], patch.version, *lay_out(patch, school, patch.owner)
            )
            for uid, patch in latest.items()
        ]
        for batch in _transaction_batches(wanted):
            await self._commit(batch, school)

    async def _commit(self, patches: list[_LaidOutPatch], school: str) -> None:
        try:
            async with (
                self._graph.session("write graph") as session,
                await session.begin_transaction() as transaction,
            ):
                touched = await _apply(transaction, patches, school)
        except OutOfMemory:
            if len(patches) == 1:
                raise
            middle = len(patches) // 2
            await self._commit(patches[:middle], school)
            await self._commit(patches[middle:], school)
        else:
            await self._mark({patch.owner for patch in patches}, touched, school)

    async def _mark(self, owners: set[str], touched: _Marks, school: str) -> None:
        """After the commit, as a reader could see a mark within it before the rest is there."""
        revisions = [
            [revision_uid(school, owner, label), list(marks)]
            for owner in sorted(owners)
            for label, marks in sorted(touched.items())
        ]
        if revisions and school != str(PLATFORM):
            parameters = {"given": {"revisions": revisions}, "institution": school}
            async with self._graph.session("mark changes") as session:
                await (await session.run(_MARK_REVISIONS, parameters)).consume()


def _transaction_batches(patches: list[_LaidOutPatch]) -> Iterator[list[_LaidOutPatch]]:
    batch: list[_LaidOutPatch] = []
    size = 0
    for patch in patches:
        batch.append(patch)
        size += 1 + len(patch.nodes) + len(patch.edges)
        if size >= _TRANSACTION_SIZE:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch


async def _value(transaction: AsyncTransaction, query: str, **parameters: Any) -> Any:
    return (await (await transaction.run(query, parameters)).single(strict=True))[0]


async def _apply(
    transaction: AsyncTransaction, patches: list[_LaidOutPatch], institution: str
) -> _Marks:
    """Returns the marks of what it has touched."""
    summaries = [
        [patch.uid, patch.version, list(patch.nodes), list({edge.start for edge in patch.edges})]
        for patch in patches
    ]
    before = await _value(
        transaction, _RAISE_VERSIONS, given={"patches": summaries}, institution=institution
    )

    fresh = {patch.uid: patch for patch in patches}
    old_starts: defaultdict[str, list[str]] = defaultdict(list)
    vacated = []
    is_repeat = False
    for aggregate, version, nodes, starts in before:
        is_repeat |= version >= fresh[aggregate].lowest
        if version >= fresh[aggregate].version:
            del fresh[aggregate]
            continue
        vacated += [[uid, aggregate] for uid in nodes if uid not in fresh[aggregate].nodes]
        for start in starts:
            old_starts[start].append(aggregate)

    loose = {uid for uid, _ in vacated}
    ends = []
    if old_starts:
        ends, placeholders = await _value(
            transaction, _REMOVE_EDGES, given={"starts": list(old_starts.items())}
        )
        loose.update(placeholders)
    if vacated:
        await transaction.run(_VACATE_NODES, given={"nodes": vacated})
    in_use = await _write(transaction, list(fresh.values()))
    if loose - in_use:
        await transaction.run(_DROP_LONE_PLACEHOLDERS, given={"uids": list(loose - in_use)})
    # The first time may have ended between its commit and its marks.
    return _EVERY_NODE if is_repeat else marks_of({*ends, *loose, *in_use})


async def _write(transaction: AsyncTransaction, patches: list[_LaidOutPatch]) -> set[str]:
    """Returns the uids of the nodes that the patches hold or reach."""
    nodes = {uid: node for patch in patches for uid, node in patch.nodes.items()}
    edges = [edge for patch in patches for edge in patch.edges]
    if nodes:
        await transaction.run(_WRITE_NODES, given={"nodes": [*map(list, nodes.values())]})
    if edges:
        await transaction.run(_WRITE_EDGES, given={"edges": [*map(list, edges)]})
    return {uid for edge in edges for uid in (edge.start, edge.end)} | nodes.keys()
