"""Opens and closes what one replica of a service runs on."""

import asyncio
from contextlib import AsyncExitStack
from typing import Any, Self

from journey_runtime.failures import Unavailable
from journey_runtime.migrator import require_migrated
from journey_runtime.postgres.database import Database
from journey_runtime.runtime import Runtime
from journey_runtime.service import Service
from journey_runtime.settings import Settings, variable


class Replica(Runtime[Any]):
    def __init__(self, service: Service[Any], settings: Settings) -> None:
        super().__init__(service.name, settings, has_course_material=service.has_course_material)
        self.service = service
        # The lanes whose consumers have not joined yet.
        self.starting: set[str] = set()
        self._held = AsyncExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *failure: object) -> None:
        await self._held.aclose()
        await self.client.close()
        await self.kafka.close()
        await asyncio.to_thread(self.telemetry.close)

    async def open(self) -> None:
        """Raises Unavailable if a store is down, and may then be called again."""
        if self.service.migrations is not None and self._database is None:
            self._database = await self._open_database()
        self._deps = await self._held.enter_async_context(self.service.deps(self.settings))
        self.opened = True

    async def _open_database(self) -> Database:
        assert self.settings.postgres_url is not None
        url = self.settings.postgres_url.get_secret_value()
        setting = variable("postgres_url", self.name)
        database = Database(url, self.service.schema, setting, self.telemetry)
        first = await database.dedicated_connection()
        try:
            await require_migrated(first, self.service)
        finally:
            await first.close()
        await database.open()
        self._held.push_async_callback(database.close)
        return database

    async def require_ready(self) -> None:
        """Kafka counts only at start: the outbox lets a service answer without it."""
        if not self.opened or self.starting:
            raise Unavailable("the service is still starting")
        if self._database is not None:
            await self._database.ping()
