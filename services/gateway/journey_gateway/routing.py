"""Learns the routes from the services themselves, so a new service needs no change here."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator

from journey_gateway import health
from journey_gateway.document import Document, Route, merge, routes_of
from journey_runtime import Problem, Unavailable
from journey_runtime.client import ServiceClient
from journey_runtime.server.application import DESCRIPTION_PATH, describe
from journey_runtime.settings import Settings

# It has pages, and no part in the API.
WEB = "web"
# Requests for paths that don't exist must not turn into a flood of look-ups.
_RELEARN_SECONDS = 2


class Routing:
    def __init__(self, peers: ServiceClient, services: list[str]) -> None:
        self._peers = peers
        self._services = services
        self._documents: dict[str, Document] = {}
        self._own = {"gateway": describe([health.routes])}
        self._routes: list[Route] = []
        self._learned_at = float("-inf")
        self._learning = asyncio.Lock()

    async def document(self) -> Document:
        await self._learn()
        if not self._documents:
            raise Unavailable("no service answers")
        return merge(self._documents | self._own)

    async def route_for(self, method: str, path: str) -> Route:
        if found := self._match(method, path):
            return found
        await self._learn()
        if found := self._match(method, path):
            return found
        if unheard := [name for name in self._services if name not in self._documents]:
            raise Unavailable(f"this route may belong to {' or '.join(unheard)}, which is not up")
        if allowed := [route.method for route in self._routes if route.pattern.fullmatch(path)]:
            methods = ", ".join(allowed)
            detail = f"This path takes {methods}."
            raise Problem(405, "method-not-allowed", detail, {"Allow": methods})
        raise Problem(404, "not-found", "There is no such route. /docs lists them.")

    def _match(self, method: str, path: str) -> Route | None:
        for route in self._routes:
            if route.method == method and route.pattern.fullmatch(path):
                return route
        return None

    async def _learn(self) -> None:
        asked_at = time.monotonic()
        async with self._learning:
            complete = len(self._documents) == len(self._services)
            if self._learned_at < asked_at - (_RELEARN_SECONDS if complete else 0):
                await asyncio.gather(*map(self._ask, self._services))
                self._routes = routes_of(self._documents | self._own)
                self._learned_at = time.monotonic()

    async def _ask(self, service: str) -> None:
        """A service that is down keeps the routes that it last had."""
        with contextlib.suppress(Unavailable, Problem):
            reply = await self._peers.send(service, "GET", DESCRIPTION_PATH, timeout=5)
            self._documents[service] = reply.json()


@contextlib.asynccontextmanager
async def open_routing(settings: Settings) -> AsyncIterator[Routing]:
    peers = ServiceClient("gateway", settings)
    try:
        yield Routing(peers, sorted(set(settings.service_urls) - {"gateway", WEB}))
    finally:
        await peers.close()
