"""What a route and a job have in common: one institution, and the service's dependencies."""

import asyncio
from collections.abc import Collection
from contextlib import AbstractAsyncContextManager
from typing import Generic
from uuid import UUID

from journey_contracts.base import Event
from journey_contracts.calls.endpoint import Endpoint, Reply, Request
from journey_runtime.failures import Unavailable
from journey_runtime.kafka.offsets import Offsets
from journey_runtime.runtime import Runtime
from journey_runtime.work import Deps, Work

_CATCH_UP_SECONDS = 10
_OPTIONAL_CATCH_UP_SECONDS = 1
_KAFKA_ANSWER_SECONDS = 2
_BEHIND = "the latest changes have not arrived yet"


class ServiceContext(Generic[Deps]):
    def __init__(self, runtime: Runtime[Deps], institution: UUID, actor: str | None = None) -> None:
        self.runtime = runtime
        self._institution = institution
        self._actor = actor or f"service:{runtime.name}"

    @property
    def institution(self) -> UUID:
        return self._institution

    @property
    def actor(self) -> str:
        return self._actor

    @property
    def deps(self) -> Deps:
        return self.runtime.deps

    def work(self) -> AbstractAsyncContextManager[Work[Deps]]:
        return self.runtime.work(self.institution, self.actor)

    async def call(self, endpoint: Endpoint[Request, Reply], request: Request) -> Reply:
        """Asks another service, in this service's own name. Hold no work."""
        return await self.runtime.client.call(self.institution, endpoint, request)

    async def catch_up(self, *kinds: type[Event], required: bool = True) -> None:
        """Waits until this service has handled each such event that Kafka holds. Hold no work.

        Unless it is required, it gives up after a second, and the read model serves as it is.
        """
        seconds = _CATCH_UP_SECONDS if required else _OPTIONAL_CATCH_UP_SECONDS
        try:
            async with asyncio.timeout(seconds):
                await self._handled(kinds, await self._end_offsets(kinds))
        except (TimeoutError, Unavailable) as error:
            if required:
                raise Unavailable(_BEHIND) from error

    async def catch_up_unless_kafka_is_down(self, *kinds: type[Event]) -> None:
        """For a change that is safe on the last known copy, but not on one known to be behind."""
        try:
            async with asyncio.timeout(_KAFKA_ANSWER_SECONDS):
                ends = await self._end_offsets(kinds)
        except (TimeoutError, Unavailable):
            return
        try:
            async with asyncio.timeout(_CATCH_UP_SECONDS):
                await self._handled(kinds, ends)
        except (TimeoutError, Unavailable) as error:
            raise Unavailable(_BEHIND) from error

    async def _end_offsets(self, kinds: Collection[type[Event]]) -> Offsets:
        topics = [topic for kind in kinds for topic in kind.topics()]
        return await self.runtime.catch_up.end_offsets(topics)

    async def _handled(self, kinds: Collection[type[Event]], ends: Offsets) -> None:
        (lane,) = {kind.lane for kind in kinds}
        await self.runtime.catch_up.wait(self.runtime.kafka.group(self.runtime.name, lane), ends)
