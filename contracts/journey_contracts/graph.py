"""Graph patches: how an owner tells graph-writer what the graph should hold."""

from typing import NamedTuple
from uuid import UUID

from pydantic import AwareDatetime, Field

from journey_contracts.base import Event, Model
from journey_contracts.ontology import OWNERS

# Neo4j holds no maps, no nulls and no mixed lists. Times are ISO 8601 text, in UTC.
Property = str | bool | int | float | list[str]


class Ref(NamedTuple):
    """A node, which need not have arrived yet."""

    label: str
    id: str


class Node(Model):
    ref: Ref
    further_labels: tuple[str, ...] = ()
    properties: dict[str, Property] = Field(default_factory=dict)


class Edge(Model):
    start: Ref
    type: str
    end: Ref
    properties: dict[str, Property] = Field(default_factory=dict)


class Patch(Model):
    """The whole wanted state of one aggregate. An empty patch deletes it."""

    aggregate: str = Field(min_length=1, max_length=500)
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()


class PatchRefused(Event):
    """graph-writer will never apply this version of an aggregate."""

    event_type = "journey.graph.patch.refused.v1"
    keyed_by = "owner"
    senders = ("graph-writer",)

    owner: str
    aggregate: str
    version: int
    reason: str


class PatchIssued(Event, Patch):
    """A numbered patch, on its owner's own topic."""

    event_type = "journey.graph.patch.issued.v1"
    keyed_by = "aggregate"

    owner: str
    version: int = Field(ge=1, lt=2**63)

    @classmethod
    def topics(cls) -> list[str]:
        return [f"{cls.event_type}.{owner}" for owner in OWNERS]

    @property
    def topic(self) -> str:
        return f"{self.event_type}.{self.owner}"

    def refusal(self, service: str, cause: str) -> Event:
        return PatchRefused(
            owner=self.owner, aggregate=self.aggregate, version=self.version, reason=cause
        )


class BulkPatchIssued(PatchIssued):
    """A patch of imports or student state, which must never delay a person's change."""

    event_type = "journey.graph.bulk-patch.issued.v1"
    lane = "bulk"


class PatchesApplied(Event):
    """The graph holds each of these aggregates at the given version or a later one."""

    event_type = "journey.graph.patches.applied.v1"
    keyed_by = "owner"
    senders = ("graph-writer",)

    owner: str
    versions: dict[str, int]


class OwnerSync(Model):
    """How far the graph is behind one owner's records of a school."""

    owner: str
    pending: int
    overdue: int
    """Those of the pending that should have arrived by now."""
    failed: int
    differs: bool = False
    """Whether the graph holds something else than it has acknowledged, if that was checked."""


class SyncCheckRequested(Event):
    """Asks sync-retry how far the graph is behind a school's records."""

    event_type = "journey.graph.sync-check.requested.v1"
    keyed_by = "check"
    senders = ("insights",)

    check: UUID
    compare: bool
    """Whether to compare the graph's content too, which may take minutes."""


class SyncCheckAnswered(Event):
    """The answer to a sync check."""

    event_type = "journey.graph.sync-check.answered.v1"
    keyed_by = "check"
    senders = ("sync-retry",)

    check: UUID
    checked_at: AwareDatetime
    owners: tuple[OwnerSync, ...] = ()
    problem: str | None = None
    """Why the check could not be made, if so."""


class EmptyingRequested(Event):
    """Asks graph-writer to empty the graph, for a rebuild."""

    event_type = "journey.graph.emptying.requested.v1"
    senders = ("sync-retry",)

    expires_at: AwareDatetime
    """A request that is read later than this is passed over."""

    @property
    def key(self) -> str:
        return "graph"


class GraphEmptied(Event):
    """Every patch has to be sent again."""

    event_type = "journey.graph.emptied.v1"
    senders = ("graph-writer",)

    @property
    def key(self) -> str:
        return "graph"
