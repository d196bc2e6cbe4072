"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_gateway.routing import Routing, open_routing
from journey_gateway.settings import GatewaySettings


@dataclass(frozen=True)
class Deps:
    settings: GatewaySettings
    routing: Routing


@asynccontextmanager
async def open_deps(settings: GatewaySettings) -> AsyncIterator[Deps]:
    async with open_routing(settings) as routing:
        yield Deps(settings, routing)
