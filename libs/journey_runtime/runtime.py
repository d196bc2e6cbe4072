"""One running service's connections, and the settings and clients that it was started with."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Generic
from uuid import UUID

from journey_runtime.auth.tokens import TokenChecker
from journey_runtime.client import ServiceClient
from journey_runtime.kafka.catch_up import CatchUp
from journey_runtime.kafka.client import Kafka
from journey_runtime.observability.telemetry import Telemetry
from journey_runtime.postgres.database import Database, active_institutions
from journey_runtime.postgres.watchers import Watchers
from journey_runtime.settings import Settings
from journey_runtime.work import Deps, Work


class Runtime(Generic[Deps]):
    """What a background task gets. Handlers, jobs and routes get a narrower view of it."""

    def __init__(self, name: str, settings: Settings, *, has_course_material: bool) -> None:
        self.name = name
        self.settings = settings
        self.has_course_material = has_course_material
        self.telemetry = Telemetry(name, settings)
        self.kafka = Kafka(settings)
        self.catch_up = CatchUp(self.kafka)
        self.client = ServiceClient(name, settings)
        self.tokens = TokenChecker(self.client)
        self.watchers = Watchers()
        self.jobs_waiting = asyncio.Event()
        self.opened = False
        # Set before the server waits for its open requests, so that long polls can answer.
        self.stopping = asyncio.Event()
        self._database: Database | None = None
        self._deps: Deps

    @property
    def deps(self) -> Deps:
        return self._deps

    @property
    def database(self) -> Database:
        assert self._database is not None, "this service has no database"
        return self._database

    async def active_institutions(self) -> list[UUID]:
        async with self.database.connection() as db:
            return await active_institutions(db)

    @asynccontextmanager
    async def work(self, institution: UUID, actor: str | None = None) -> AsyncIterator[Work[Deps]]:
        """Without a database there is no outbox, and events go straight to Kafka at the end."""
        async with AsyncExitStack() as held:
            db = None
            if self._database is not None:
                db = await held.enter_async_context(self._database.transaction(institution))
            work = Work(self.name, self.deps, db, institution, actor or f"service:{self.name}")
            yield work
            if db is not None:
                await work.flush()
            elif work.events:
                await self.kafka.send(work.events)


async def listen_for_watchers(runtime: Runtime) -> None:
    """A task for a service whose streams use `runtime.watchers`."""
    await runtime.watchers.listen(runtime.database)
