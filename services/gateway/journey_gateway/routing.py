"""Learns the routes from the services themselves, so a new service needs no change here."""

import asyncio
import contextlib
import time

from journey_gateway.document import ApiRoute, Document, merge, routes_of
from journey_runtime import Problem, Unavailable
from journey_runtime.client import ServiceClient
from journey_runtime.http import Routes
from journey_runtime.server.application import DESCRIPTION_PATH, describe

# It has pages, and no part in the API.
WEB = "web"
# Requests for paths that don't exist must not turn into a flood of look-ups.
_RELEARN_SECONDS = 2


class Routing:
    def __init__(self, client: ServiceClient, services: list[str], own: list[Routes]) -> None:
        self._client = client
        self._services = services
        self._documents: dict[str, Document] = {}
        self._own = {"gateway": describe(*own)}
        self._routes: list[ApiRoute] = []
        self._learned_at = float("-inf")
        self._learning = asyncio.Lock()

    async def document(self) -> Document:
        await self._learn()
        if not self._documents:
            raise Unavailable("no service answers")
        return merge(self._documents | self._own)

    async def route_for(self, method: str, path: str) -> ApiRoute:
        if found := self._match(method, path):
            return found
        await self._learn()
        if found := self._match(method, path):
            return found
        if unknown := [name for name in self._services if name not in self._documents]:
            raise Unavailable(f"this route may belong to {' or '.join(unknown)}, which is not up")
        if allowed := [route.method for route in self._routes if route.pattern.fullmatch(path)]:
            methods = ", ".join(allowed)
            detail = f"This path takes {methods}."
            raise Problem(405, "method-not-allowed", detail, {"Allow": methods})
        raise Problem(404, "not-found", "There is no such route. /docs lists them.")

    def _match(self, method: str, path: str) -> ApiRoute | None:
        for route in self._routes:
            if route.method == method and route.pattern.fullmatch(path):
                return route
        return None

    async def _learn(self) -> None:
        wanted_at = time.monotonic()
        async with self._learning:
            complete = len(self._documents) == len(self._services)
            if self._learned_at < wanted_at - (_RELEARN_SECONDS if complete else 0):
                await asyncio.gather(*map(self._fetch_document, self._services))
                self._routes = routes_of(self._documents | self._own)
                self._learned_at = time.monotonic()

    async def _fetch_document(self, service: str) -> None:
        """A service that is down keeps the routes that it last had."""
        with contextlib.suppress(Unavailable, Problem):
            reply = await self._client.send(service, "GET", DESCRIPTION_PATH, timeout=5)
            self._documents[service] = reply.json()
