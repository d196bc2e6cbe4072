"""Schools' graphs in memory. Every reading asks Neo4j what has changed, so none is stale."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Hashable, Mapping
from contextlib import asynccontextmanager
from typing import Any, TypeVar, cast
from uuid import UUID

from journey_graph.connection import Graph, open_graph
from journey_graph.revisions import SHARDS, revision_uid, shard_prefix
from journey_insights.graph.records import Kind
from journey_insights.settings import InsightsSettings
from journey_runtime.runtime import Runtime

R = TypeVar("R")
T = TypeVar("T")

_MARKS = "UNWIND $uids AS uid MATCH (kept:Revision {uid: uid}) RETURN uid, kept.marks"
# A placeholder has no id.
_SHARDS = """
    UNWIND $prefixes AS prefix
    MATCH (node:Node) USING INDEX node:Node(uid)
    WHERE node.uid STARTS WITH prefix AND node.id IS NOT NULL AND %s
    RETURN prefix, collect([%s])
"""
_NEVER_MARKED = [0] * SHARDS
_MOST_DERIVED = 128


class _Shelf:
    """The records of one kind."""

    def __init__(self, institution: UUID, kind: Kind[Any], given: Mapping[str, str]) -> None:
        self._institution, self._kind, self._given = institution, kind, given
        self.revisions = {
            revision_uid(institution, owner, label): label
            for owner in kind.owners.split()
            for label in kind.labels.split()
        }
        self._marks: dict[str, list[int]] = {}
        self._shards: dict[str, dict[str, Any]] = {}
        self.records: dict[str, Any] = {}

    async def catch_up(self, graph: Graph, marks: Mapping[str, list[int]]) -> None:
        now = {uid: marks.get(uid, _NEVER_MARKED) for uid in self.revisions}
        stale = {
            shard_prefix(self._institution, label, at)
            for uid, label in self.revisions.items()
            if (before := self._marks.get(uid)) != now[uid]
            for at in range(SHARDS)
            if before is None or before[at] != now[uid][at]
        }
        if not stale:
            return
        kind = self._kind
        query = _SHARDS % (kind.condition, kind.fields)
        found = dict(await graph.rows(query, prefixes=sorted(stale), **self._given))
        fresh = {it: {row[0]: kind.record(*row) for row in found.get(it, ())} for it in stale}
        if any(records != self._shards.get(prefix, {}) for prefix, records in fresh.items()):
            self._shards |= fresh
            # A new one, as views and what was derived from them hold on to the old.
            self.records = {}
            for records in self._shards.values():
                self.records |= records
        self._marks = now


class View:
    """Some kinds of a school's nodes, by id, as they stood at one reading."""

    def __init__(self, records: dict[Kind[Any], dict[str, Any]], school: "SchoolGraph") -> None:
        self._records, self._derived = records, school.derived

    def __getitem__(self, kind: Kind[R]) -> Mapping[str, R]:
        return self._records[kind]

    def derive(self, compute: Callable[..., T], kinds: tuple[Kind[Any], ...], *key: Hashable) -> T:
        """`compute(view, *key)`, which is kept for as long as those kinds don't change."""
        sources = [self._records[kind] for kind in kinds]
        kept = self._derived.pop((compute, key), None)
        if kept is None or any(old is not new for old, new in zip(kept[0], sources, strict=True)):
            kept = sources, compute(self, *key)
        self._derived[compute, key] = kept
        if len(self._derived) > _MOST_DERIVED:
            del self._derived[next(iter(self._derived))]
        return cast(T, kept[1])


class SchoolGraph:
    def __init__(self, graph: Graph, institution: UUID) -> None:
        self.graph, self.institution = graph, institution
        self.derived: dict[Hashable, tuple[list[dict[str, Any]], Any]] = {}
        self._shelves: dict[Hashable, _Shelf] = {}
        self._reading = asyncio.Lock()

    async def read(self, *kinds: Kind[Any], **given: str) -> View:
        """`given` are the parameters of the kinds' conditions."""
        shelves = {kind: self._shelf(kind, given) for kind in kinds}
        async with self._reading:
            uids = list({uid for shelf in shelves.values() for uid in shelf.revisions})
            # The marks first, so that a change after them is seen at the next reading.
            marks = dict(await self.graph.rows(_MARKS, uids=uids))
            await _all_caught_up([each.catch_up(self.graph, marks) for each in shelves.values()])
            records = {kind: shelf.records for kind, shelf in shelves.items()}
            self._forget_outdated()
        return View(records, self)

    def _shelf(self, kind: Kind[Any], given: Mapping[str, str]) -> _Shelf:
        key = kind, *given.items()
        if key not in self._shelves:
            self._shelves[key] = _Shelf(self.institution, kind, given)
        return self._shelves[key]

    def _forget_outdated(self) -> None:
        current = {id(shelf.records) for shelf in self._shelves.values()}
        for key, (sources, _) in list(self.derived.items()):
            if not current.issuperset(map(id, sources)):
                del self.derived[key]


async def _all_caught_up(readings: list[Any]) -> None:
    """Waits for every one even if one fails, so that none goes on outside the lock."""
    for outcome in await asyncio.gather(*readings, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome


@asynccontextmanager
async def open_memory(settings: object) -> AsyncIterator[OrderedDict[UUID, SchoolGraph]]:
    yield OrderedDict()


def school_graph(runtime: Runtime, institution: UUID) -> SchoolGraph:
    schools = runtime.use(open_memory)
    if institution not in schools:
        schools[institution] = SchoolGraph(runtime.use(open_graph), institution)
    schools.move_to_end(institution)
    if len(schools) > runtime.settings_as(InsightsSettings).schools_in_memory:
        schools.popitem(last=False)
    return schools[institution]


async def read_afresh(runtime: Runtime, institution: UUID, *kinds: Kind[Any]) -> View:
    """Trusts no mark, and so also sees what was changed behind graph-writer's back."""
    fresh = SchoolGraph(runtime.use(open_graph), institution)
    view = await fresh.read(*kinds)
    if institution in (schools := runtime.use(open_memory)):
        schools[institution] = fresh
    return view
