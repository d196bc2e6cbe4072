"""The settings and clients that this service's routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_gateway import export_routes, health_routes, topic_routes
from journey_gateway.routing import WEB, Routing
from journey_gateway.settings import GatewaySettings
from journey_runtime.client import ServiceClient


@dataclass(frozen=True)
class Deps:
    settings: GatewaySettings
    routing: Routing


@asynccontextmanager
async def open_deps(settings: GatewaySettings) -> AsyncIterator[Deps]:
    client = ServiceClient("gateway", settings)
    services = sorted(set(settings.service_urls) - {"gateway", WEB})
    own = [health_routes.routes, export_routes.routes, topic_routes.routes]
    try:
        yield Deps(settings, Routing(client, services, own))
    finally:
        await client.close()
