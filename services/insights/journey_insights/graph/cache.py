"""Schools' graphs in memory. Every reading asks Neo4j what has changed, so none is stale."""

import asyncio
import operator
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar, cast
from uuid import UUID

from journey_graph.connection import Graph
from journey_graph.revisions import id_start, revision_uid
from journey_insights.graph.store import NodeKind, RevisionNode, read_nodes, read_revisions

R = TypeVar("R")
T = TypeVar("T")

_MOST_DERIVED = 128


class _NodeCache:
    """The records of one kind."""

    def __init__(
        self, institution: UUID, kind: NodeKind[Any], given: Mapping[str, Hashable]
    ) -> None:
        self._kind = kind
        self._given = given
        labels = kind.labels.split()
        self._uids = [
            revision_uid(institution, owner, label)
            for owner in kind.owners.split()
            for label in labels
        ]
        self._prefixes = [f"{institution}/{label}/" for label in labels]
        self._seen: list[tuple[str | None, int | None]] | None = None
        self.records: dict[str, Any] = {}

    @property
    def seen(self) -> list[list[object]]:
        last = self._seen or [(None, None)] * len(self._uids)
        return [[uid, *state] for uid, state in zip(self._uids, last, strict=True)]

    async def catch_up(self, graph: Graph, revisions: Sequence[RevisionNode]) -> None:
        now = [(revision.epoch, revision.total) for revision in revisions]
        if now == self._seen:
            return
        starts = self._changed(revisions)
        prefixes = [prefix + start for prefix in self._prefixes for start in starts or [""]]
        # A new one, as views and what was derived from them hold on to the old.
        records = await read_nodes(graph, self._kind, prefixes, self._given)
        if starts:
            records |= {key: node for key, node in self.records.items() if key[:8] not in starts}
        if records != self.records:
            self.records = records
        self._seen = now

    def _changed(self, revisions: Sequence[RevisionNode]) -> set[str] | None:
        """The starts of the ids to read again. None means all."""
        if self._seen is None:
            return None
        pairs = zip(revisions, self._seen, strict=True)
        moved = [revision for revision, seen in pairs if (revision.epoch, revision.total) != seen]
        if any(revision.marks is None for revision in moved):
            return None
        return {id_start(mark) for revision in moved for mark in revision.marks or ()}


class GraphView:
    """Some kinds of a school's nodes, by id, as they stood at one reading."""

    def __init__(self, records: dict[NodeKind[Any], dict[str, Any]], school: "SchoolGraph") -> None:
        self._records = records
        self._derived = school.derived

    def __getitem__(self, kind: NodeKind[R]) -> Mapping[str, R]:
        return self._records[kind]

    def derive(
        self, compute: Callable[..., T], kinds: tuple[NodeKind[Any], ...], *key: Hashable
    ) -> T:
        """`compute(view, *key)`, which is kept for as long as those kinds don't change."""
        sources = [self[kind] for kind in kinds]
        earlier, result = self._derived.pop((compute, key), (None, None))
        if earlier is None or any(map(operator.is_not, earlier, sources)):
            result = compute(self, *key)
        self._derived[compute, key] = sources, result
        if len(self._derived) > _MOST_DERIVED:
            del self._derived[next(iter(self._derived))]
        return cast(T, result)


class SchoolGraph:
    def __init__(self, graph: Graph, institution: UUID) -> None:
        self._graph = graph
        self._institution = institution
        self.derived: dict[Hashable, tuple[list[Mapping[str, Any]], Any]] = {}
        self._caches: dict[Hashable, _NodeCache] = {}
        self._reading = asyncio.Lock()

    async def read(self, *kinds: NodeKind[Any], **given: Hashable) -> GraphView:
        """`given` are the parameters of the kinds' conditions."""
        caches = {kind: self._cache(kind, given) for kind in kinds}
        async with self._reading:
            # The revisions first, so that a change after them is seen at the next reading.
            seen = [state for cache in caches.values() for state in cache.seen]
            revisions = iter(await read_revisions(self._graph, seen))
            for cache in caches.values():
                await cache.catch_up(self._graph, list(islice(revisions, len(cache.seen))))
            records = {kind: cache.records for kind, cache in caches.items()}
            self._forget_outdated()
        return GraphView(records, self)

    def _cache(self, kind: NodeKind[Any], given: Mapping[str, Hashable]) -> _NodeCache:
        key = kind, *given.items()
        if key not in self._caches:
            self._caches[key] = _NodeCache(self._institution, kind, given)
        return self._caches[key]

    def _forget_outdated(self) -> None:
        current = {id(cache.records) for cache in self._caches.values()}
        for key, (sources, _) in list(self.derived.items()):
            if not current.issuperset(map(id, sources)):
                del self.derived[key]


class GraphCache:
    """The graphs of the schools that were read last."""

    def __init__(self, graph: Graph, most_schools: int) -> None:
        self._graph = graph
        self._most_schools = most_schools
        self._schools: OrderedDict[UUID, SchoolGraph] = OrderedDict()

    async def read(self, institution: UUID, *kinds: NodeKind[Any], **given: Hashable) -> GraphView:
        school = self._schools.pop(institution, None) or SchoolGraph(self._graph, institution)
        self._schools[institution] = school
        if len(self._schools) > self._most_schools:
            self._schools.popitem(last=False)
        return await school.read(*kinds, **given)

    async def read_afresh(self, institution: UUID, *kinds: NodeKind[Any]) -> GraphView:
        """Trusts no mark, and so also sees what was changed behind graph-writer's back."""
        fresh = SchoolGraph(self._graph, institution)
        view = await fresh.read(*kinds)
        if institution in self._schools:
            self._schools[institution] = fresh
        return view
