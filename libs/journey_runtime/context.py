"""What a route and a job have in common: one institution, and the service's dependencies."""

import asyncio
from contextlib import AbstractAsyncContextManager
from typing import Generic
from uuid import UUID

from journey_contracts.base import Event
from journey_contracts.calls.endpoint import Endpoint, Reply, Request
from journey_runtime.failures import Unavailable
from journey_runtime.runtime import Runtime
from journey_runtime.work import Deps, Work

_CATCH_UP_SECONDS = 10
_OPTIONAL_CATCH_UP_SECONDS = 1
_KAFKA_ANSWER_SECONDS = 2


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
        (lane,) = {kind.lane for kind in kinds}
        group = self.runtime.kafka.group(self.runtime.name, lane)
        topics = [topic for kind in kinds for topic in kind.topics()]
        seconds = _CATCH_UP_SECONDS if required else _OPTIONAL_CATCH_UP_SECONDS
        try:
            async with asyncio.timeout(seconds):
                await self.runtime.catch_up.wait(group, topics)
        except (TimeoutError, Unavailable) as error:
            if required:
                raise Unavailable("the latest changes have not arrived yet") from error

    async def catch_up_unless_kafka_is_down(self, *kinds: type[Event]) -> None:
        """For a change that is safe on the last known copy, but not on one known to be behind."""
        try:
            async with asyncio.timeout(_KAFKA_ANSWER_SECONDS):
                await self.runtime.catch_up.end_offsets(kinds[0].topics())
        except (TimeoutError, Unavailable):
            return
        await self.catch_up(*kinds)
