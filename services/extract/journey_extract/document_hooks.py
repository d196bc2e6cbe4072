"""How a feature takes part in reading a document, and in what people then decide.

All that is handed a `Work` runs under the register's lock.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from journey_contracts.base import Event
from journey_contracts.documents import Chunk
from journey_contracts.reviews import TaskDecided
from journey_extract.deps import Deps
from journey_extract.reading.store import CopiedDocument
from journey_runtime import Job, JobRun, Work


@dataclass(frozen=True)
class ConceptChange:
    """Links have moved by a merge, a split or its undoing, or were rejected or restored."""

    concepts: frozenset[UUID] = frozenset()
    """Every concept on either side of it, merged ones included."""
    documents: frozenset[UUID] = frozenset()
    """Those whose links it touches."""


@dataclass(frozen=True)
class Findings:
    save: Callable[[Work[Deps]], Awaitable[None]]
    """Replaces what earlier versions gave. It is not called if a newer version has come."""
    warnings: Sequence[str] = ()
    """Shown on the document."""
    shared: Job | None = None
    """Where `save` works on the whole course, a job that does the same.

    Of a course's documents that are finished together, only the last is then saved. The job is
    for when that one is long in coming.
    """


Decide = Callable[[Work[Deps], TaskDecided], Awaitable[ConceptChange | None]]


@dataclass(frozen=True)
class FeatureHooks:
    read: Callable[[JobRun[Deps], CopiedDocument, Sequence[Chunk]], Awaitable[Findings]]
    """The slow part, for each version once its links are stored. A withdrawal has no chunks.

    Concepts may be merged before `save`, or at any time after. So keep a link's `chunk` and
    `proposed`, and look up its `concept` when projecting. A new concept has its definition and
    aliases in `concepts` only by the time of `save`.
    """
    follow: Callable[[Work[Deps], ConceptChange], Awaitable[None]] | None = None
    decides: Mapping[str, Decide] = field(default_factory=dict)
    """By kind of task. It gets only a decision that stands, which is in `verdicts` by then.

    The decision may arrive before the task's subject does. The caller answers it.
    """
    republish: Callable[[Work], AsyncIterator[Event]] | None = None
    """Its own events, apart from review tasks, which the runtime sends again by itself."""
