"""Schools' graphs in memory. Every reading asks Neo4j what has changed, so none is stale."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Hashable, Mapping, Sequence
from contextlib import asynccontextmanager
from itertools import islice
from typing import Any, NamedTuple, TypeVar, cast
from uuid import UUID

from journey_graph.connection import Graph
from journey_graph.revisions import id_start, revision_uid
from journey_insights.graph.records import Kind
from journey_runtime import Runtime

R = TypeVar("R")
T = TypeVar("T")

_REVISIONS = """
    UNWIND range(0, size($seen) - 1) AS at WITH at, $seen[at] AS seen
    OPTIONAL MATCH (kept:Revision {uid: seen[0]})
    WITH at, seen, kept.epoch AS epoch, kept.total AS total,
         CASE WHEN kept.total <> seen[2] THEN kept.recent END AS recent ORDER BY at
    RETURN epoch, coalesce(recent[0], total), CASE
        WHEN epoch = seen[1] AND recent[0] - seen[2] < size(recent)
        THEN recent[1..1 + recent[0] - seen[2]] END
"""
# A placeholder has no id.
_RECORDS = """
    UNWIND $prefixes AS prefix
    MATCH (node:Node) USING INDEX node:Node(uid)
    WHERE node.uid STARTS WITH prefix AND node.id IS NOT NULL AND %s
    RETURN collect([%s])
"""
_MOST_DERIVED = 128


class _Revision(NamedTuple):
    epoch: str | None
    total: int | None
    marks: list[int] | None
    """Those since it was last seen, if they are all still there."""


class _Shelf:
    """The records of one kind."""

    def __init__(self, institution: UUID, kind: Kind[Any], given: Mapping[str, Hashable]) -> None:
        self._kind, self._given = kind, given
        labels = kind.labels.split()
        self._uids = [
            revision_uid(institution, it, label) for it in kind.owners.split() for label in labels
        ]
        self._prefixes = [f"{institution}/{label}/" for label in labels]
        self._seen: list[tuple[str | None, int | None]] | None = None
        self.records: dict[str, Any] = {}

    @property
    def seen(self) -> list[list[object]]:
        last = self._seen or [(None, None)] * len(self._uids)
        return [[uid, *each] for uid, each in zip(self._uids, last, strict=True)]

    async def catch_up(self, graph: Graph, revisions: Sequence[_Revision]) -> None:
        now = [(each.epoch, each.total) for each in revisions]
        if now == self._seen:
            return
        starts = self._changed(revisions)
        prefixes = [prefix + start for prefix in self._prefixes for start in starts or [""]]
        query = _RECORDS % (self._kind.condition, self._kind.fields)
        ((rows,),) = await graph.rows(query, prefixes=prefixes, **self._given)
        # A new one, as views and what was derived from them hold on to the old.
        records = {row[0]: self._kind.record(*row) for row in rows}
        if starts:
            records |= {key: it for key, it in self.records.items() if key[:8] not in starts}
        if records != self.records:
            self.records = records
        self._seen = now

    def _changed(self, revisions: Sequence[_Revision]) -> set[str] | None:
        """The starts of the ids to read again. None means all."""
        if self._seen is None:
            return None
        moved = [it for it, seen in zip(revisions, self._seen, strict=True) if it[:2] != seen]
        if any(each.marks is None for each in moved):
            return None
        return {id_start(mark) for each in moved for mark in each.marks or ()}


class View:
    """Some kinds of a school's nodes, by id, as they stood at one reading."""

    def __init__(self, records: dict[Kind[Any], dict[str, Any]], school: "SchoolGraph") -> None:
        self._records, self._derived = records, school.derived

    def __getitem__(self, kind: Kind[R]) -> Mapping[str, R]:
        return self._records[kind]

    def derive(self, compute: Callable[..., T], kinds: tuple[Kind[Any], ...], *key: Hashable) -> T:
        """`compute(view, *key)`, which is kept for as long as those kinds don't change."""
        sources = [self[kind] for kind in kinds]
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
        self.derived: dict[Hashable, tuple[list[Mapping[str, Any]], Any]] = {}
        self._shelves: dict[Hashable, _Shelf] = {}
        self._reading = asyncio.Lock()

    async def read(self, *kinds: Kind[Any], **given: Hashable) -> View:
        """`given` are the parameters of the kinds' conditions."""
        shelves = {kind: self._shelf(kind, given) for kind in kinds}
        async with self._reading:
            # The revisions first, so that a change after them is seen at the next reading.
            seen = [each for shelf in shelves.values() for each in shelf.seen]
            revisions = map(_Revision._make, await self.graph.rows(_REVISIONS, seen=seen))
            for shelf in shelves.values():
                await shelf.catch_up(self.graph, list(islice(revisions, len(shelf.seen))))
            records = {kind: shelf.records for kind, shelf in shelves.items()}
            self._forget_outdated()
        return View(records, self)

    def _shelf(self, kind: Kind[Any], given: Mapping[str, Hashable]) -> _Shelf:
        key = kind, *given.items()
        if key not in self._shelves:
            self._shelves[key] = _Shelf(self.institution, kind, given)
        return self._shelves[key]

    def _forget_outdated(self) -> None:
        current = {id(shelf.records) for shelf in self._shelves.values()}
        for key, (sources, _) in list(self.derived.items()):
            if not current.issuperset(map(id, sources)):
                del self.derived[key]


@asynccontextmanager
async def open_memory(settings: object) -> AsyncIterator[OrderedDict[UUID, SchoolGraph]]:
    yield OrderedDict()


def school_graph(runtime: Runtime, institution: UUID) -> SchoolGraph:
    schools = runtime.deps.memory
    if institution not in schools:
        schools[institution] = SchoolGraph(runtime.deps.graph, institution)
    schools.move_to_end(institution)
    if len(schools) > runtime.deps.settings.schools_in_memory:
        schools.popitem(last=False)
    return schools[institution]


async def read_afresh(runtime: Runtime, institution: UUID, *kinds: Kind[Any]) -> View:
    """Trusts no mark, and so also sees what was changed behind graph-writer's back."""
    fresh = SchoolGraph(runtime.deps.graph, institution)
    view = await fresh.read(*kinds)
    if institution in (schools := runtime.deps.memory):
        schools[institution] = fresh
    return view
