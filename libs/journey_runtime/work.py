"""The unit of work: rows, events, jobs and graph patches that commit together or not at all."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from typing import Generic
from uuid import UUID

from typing_extensions import TypeVar

from journey_contracts.base import Event, Model
from journey_contracts.common_events import (
    ActionAudited,
    Progress,
    ProgressReported,
    Subject,
    graph_stage,
)
from journey_contracts.graph import BulkPatchIssued, Patch, PatchIssued
from journey_runtime import work_store
from journey_runtime.kafka.delivery import Delivery
from journey_runtime.kafka.envelope import Outgoing, Stamp
from journey_runtime.observability.telemetry import traceparent_of
from journey_runtime.postgres.database import Connection, enter_institution

# A service's own settings and clients. Code that needs none of them takes a plain `Work`.
Deps = TypeVar("Deps", covariant=True, default=object)


class Job(Model):
    """What a job needs to know. The class's name is stored with it, so it must not change."""

    @property
    def watched(self) -> Subject | None:
        """Whose status shows that this job is waiting, or why it has failed."""
        return None

    def failure(self, service: str, cause: str) -> Event | None:
        """What tells the user, if this job can never succeed."""
        return ProgressReported.failed(self.watched, service, cause) if self.watched else None


class StartNight(Job):
    """Queues itself for the next night. One that fell due during downtime runs once after it."""


class FollowRestore(Job):
    """A restore queues it, for the platform, in each service that has a handler for it."""

    taken_at: datetime


class Work(Generic[Deps]):
    """Scoped to one institution. Hold it for queries only, never across a network call."""

    def __init__(
        self, service: str, deps: Deps, db: Connection | None, institution: UUID, actor: str
    ) -> None:
        self.service = service
        self.deps = deps
        self.institution = institution
        self._db = db
        self._stamp = Stamp.now(service, institution, actor)
        self._deliveries: dict[int, Delivery] = {}
        self._continued: Mapping[str, str] = {}
        self.events: list[Outgoing] = []
        # Those of its `read_your_writes` events, which a route waits for.
        self.awaited_topics: set[str] = set()
        self._jobs: list[work_store.QueuedJob] = []
        self._patches: dict[str, tuple[Patch, bool, Stamp, str]] = {}
        self._unwatched: set[str] = set()
        self._watches: list[tuple[Subject, list[str]]] = []

    @property
    def db(self) -> Connection:
        assert self._db is not None, "this service has no database"
        return self._db

    @property
    def actor(self) -> str:
        """A person's id, "service:NAME" or "integration:ID"."""
        return self._stamp.actor

    def delivery_of(self, event: Event) -> Delivery:
        """The envelope of an event that is being handled."""
        return self._deliveries[id(event)]

    @asynccontextmanager
    async def within(self, institution: UUID) -> AsyncIterator["Work[Deps]"]:
        """Work for another institution in this same transaction, as when founding one."""
        await enter_institution(self.db, institution)
        inner = Work(self.service, self.deps, self.db, institution, self.actor)
        yield inner
        await inner.flush()
        self.awaited_topics |= inner.awaited_topics
        await enter_institution(self.db, self.institution)

    async def lock(self, name: object, *, shared: bool = False) -> None:
        """Until this work ends, other work of the institution that wants this lock waits.

        Readers may share it. Two that share it and then want it alone would wait for each other.
        """
        await work_store.lock(self.db, f"/{self.institution}/{name}", shared)

    @property
    def stamped_at(self) -> datetime:
        """The time that its events carry."""
        return datetime.fromisoformat(self._stamp.time)

    def publish(
        self, event: Event, *, cause: Event | None = None, topic: str | None = None
    ) -> None:
        """A handler that takes a list names the cause, so that each trace goes its own way."""
        assert topic or not event.senders or self.service in event.senders, "not among its senders"
        self.events.append(self._stamp.wrap(event, self._traceparent(cause), topic))
        if event.read_your_writes:
            self.awaited_topics.add(topic or event.topic)

    def audit(
        self,
        action: str,
        target: UUID,
        name: str | None = None,
        *,
        course: UUID | None = None,
        detail: str | None = None,
    ) -> None:
        """Adds to the school's audit log. `name` is the target's, and never a person's."""
        entry = ActionAudited(
            action=action, target=target, target_name=name, course=course, detail=detail
        )
        self.publish(entry)

    def forward(self, event: Outgoing) -> None:
        """Publishes an event under another's id and source."""
        self.events.append(event)

    def queue(self, job: Job, *, delay: timedelta = timedelta()) -> None:
        self._jobs.append((type(job).__name__, job, self.actor, traceparent_of(), delay))

    async def queue_first(self, job: Job) -> None:
        """Ahead of the institution's other jobs, for one that finishes what has been begun."""
        self.queue(job, delay=await work_store.delay_to_be_first(self.db, self.institution))

    async def queue_unless_waiting(self, job: Job, *, delay: timedelta = timedelta()) -> None:
        """For a job that takes in all that is due when it starts, so that changes share a run."""
        is_queued = any(job == queued for _, queued, *_ in self._jobs)
        if not (is_queued or await work_store.is_waiting(self.db, self.institution, job)):
            self.queue(job, delay=delay)

    async def drop_waiting(self, job: Job) -> None:
        """For a job whose work this has just done."""
        await work_store.drop_waiting(self.db, self.institution, job)

    def project(self, patch: Patch, *, bulk: bool = False, cause: Event | None = None) -> None:
        """Hold a lock on the aggregate from reading its state, or an older state could win."""
        self._patches[patch.aggregate] = (patch, bulk, self._stamp, self._traceparent(cause))
        self._unwatched.add(patch.aggregate)

    async def project_changed(self, patches: Sequence[Patch], *, bulk: bool = False) -> None:
        """Leaves out those that say what was last projected. The last for an aggregate counts."""
        wanted = {patch.aggregate: patch for patch in patches}
        held = await work_store.projected(self.db, self.institution, wanted)
        for aggregate, patch in wanted.items():
            before = held.get(aggregate) or Patch(aggregate=aggregate).model_dump_json()
            if aggregate in self._patches or patch.model_dump_json() != before:
                self.project(patch, bulk=bulk)

    def report_when_in_graph(self, subject: Subject) -> None:
        """Reports the subject's graph stage as done once the patches just projected are applied."""
        if self._unwatched:
            self._watches.append((subject, sorted(self._unwatched)))
            self._unwatched.clear()
        else:
            stage = graph_stage(self.service)
            self.publish(ProgressReported(subject=subject, stage=stage, state=Progress.DONE))

    def take(self, deliveries: Sequence[Delivery], continued: Mapping[str, str]) -> None:
        """The runtime calls this before each handler, with the span that continues each trace."""
        self._deliveries = {id(delivery.event): delivery for delivery in deliveries}
        self._continued = continued
        self._stamp = self._stamp._replace(actor=deliveries[0].actor)
        self._unwatched.clear()

    def _traceparent(self, cause: Event | None) -> str:
        delivery = self._deliveries.get(id(cause))
        if delivery is None:
            return traceparent_of()
        return self._continued.get(delivery.traceparent, delivery.traceparent)

    async def flush(self) -> None:
        """Writes what has been gathered. The runtime calls this before it commits."""
        if self._patches:
            await self._write_patches()
        if self._jobs:
            jobs = self._jobs
            self._jobs = []
            await work_store.add_jobs(self.db, jobs)
        if self.events:
            # What a route waits for goes first. Each topic's events keep their order.
            events = sorted(self.events, key=lambda event: event.topic not in self.awaited_topics)
            self.events = []
            await work_store.add_events(self.db, events)

    async def _write_patches(self) -> None:
        # In the order in which sync-retry locks them.
        patches = [self._patches[aggregate] for aggregate in sorted(self._patches)]
        versions = await work_store.save_patches(
            self.db, [patch for patch, *_ in patches], [bulk for _, bulk, *_ in patches]
        )
        for patch, bulk, stamp, traceparent in patches:
            event = patch_event(patch, self.service, versions[patch.aggregate], bulk)
            self.events.append(stamp.wrap(event, traceparent))
        if self._watches:
            await work_store.add_watches(self.db, self._watches, versions)
        self._patches.clear()
        self._unwatched.clear()
        self._watches.clear()


def patch_event(patch: Patch, owner: str, version: int, bulk: bool) -> PatchIssued:
    kind = BulkPatchIssued if bulk else PatchIssued
    return kind(
        aggregate=patch.aggregate,
        nodes=patch.nodes,
        edges=patch.edges,
        owner=owner,
        version=version,
    )
