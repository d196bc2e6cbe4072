"""One running service's connections and resources."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Any, Self, TypeVar, cast
from uuid import UUID

from journey_runtime.database import Database
from journey_runtime.events.kafka import Kafka
from journey_runtime.failures import Unavailable
from journey_runtime.http.peers import Peers
from journey_runtime.migrator import require_migrated
from journey_runtime.service import Resource, Service
from journey_runtime.settings import Settings, SettingsGroup, variable
from journey_runtime.telemetry import Telemetry
from journey_runtime.work import Work

T = TypeVar("T")
S = TypeVar("S", bound=SettingsGroup)


class Runtime:
    def __init__(self, service: Service, settings: Settings) -> None:
        self.service = service
        self.settings = settings
        self.telemetry = Telemetry(service.name, settings)
        self.kafka = Kafka(settings)
        self.peers = Peers(service.name, settings)
        self.jobs_waiting = asyncio.Event()
        self.opened = False
        # Set before the server waits for its open requests, so that long polls can answer.
        self.stopping = asyncio.Event()
        # The lanes whose consumers have not joined yet.
        self.starting: set[str] = set()
        self._database: Database | None = None
        self._resources: dict[Resource, Any] = {}
        self._held = AsyncExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *failure: object) -> None:
        await self._held.aclose()
        await self.peers.close()
        await self.kafka.close()
        await asyncio.to_thread(self.telemetry.close)

    async def open(self) -> None:
        """Raises Unavailable if a store is down, and may then be called again."""
        if self.service.migrations is not None and self._database is None:
            assert self.settings.postgres_url is not None
            url = self.settings.postgres_url.get_secret_value()
            setting = variable("postgres_url", self.service.name)
            database = Database(url, self.service.schema, setting, self.telemetry)
            first = await database.connect_apart()
            try:
                await require_migrated(first, self.service)
            finally:
                await first.close()
            await database.open()
            self._held.push_async_callback(database.close)
            self._database = database
        for resource in self.service.resources:
            if resource not in self._resources:
                opened = await self._held.enter_async_context(resource(self.settings))
                self._resources[resource] = opened
        self.opened = True

    async def require_ready(self) -> None:
        """Kafka counts only at start: the outbox lets a service answer without it."""
        if not self.opened or self.starting:
            raise Unavailable("the service is still starting")
        if self._database is not None:
            async with self._database.connection() as db:
                await db.execute("SELECT 1")

    @property
    def database(self) -> Database:
        assert self._database is not None, "this service has no database"
        return self._database

    def use(self, resource: Callable[[Any], AbstractAsyncContextManager[T]]) -> T:
        return cast(T, self._resources[resource])

    def settings_as(self, kind: type[S]) -> S:
        assert isinstance(self.settings, kind)
        return self.settings

    @asynccontextmanager
    async def work(self, institution: UUID, actor: str | None = None) -> AsyncIterator[Work]:
        """Without a database there is no outbox, and events go straight to Kafka at the end."""
        async with AsyncExitStack() as held:
            db = None
            if self._database is not None:
                db = await held.enter_async_context(self._database.transaction(institution))
            work = Work(self, db, institution, actor or f"service:{self.service.name}")
            yield work
            await work.flush()
