import asyncio
import time

from journey_contracts.base import Model
from journey_contracts.sittings import FRONT_DOOR_PATH, FrontDoor
from journey_runtime import Problem, Unavailable
from journey_runtime.client import ServiceClient
from journey_runtime.http import ANYONE, SUPER_ADMIN, Context, Routes

routes = Routes("health")

_PATIENCE_SECONDS = 3


class ServiceHealth(Model):
    service: str
    problem: str | None
    """Why it is not ready. Null if it is."""
    milliseconds: float


@routes.get("/v1/health", SUPER_ADMIN)
async def get_health(ctx: Context) -> list[ServiceHealth]:
    """Asks each service whether it is ready. Of several replicas, one answers."""
    names = sorted(ctx.runtime.settings.service_urls)
    return await asyncio.gather(*(_probe(ctx.runtime.client, name) for name in names))


@routes.get(FRONT_DOOR_PATH, ANYONE, public=False)
async def get_front_door(ctx: Context) -> FrontDoor:
    """exams stops the clocks of sittings while this fails, or is slow."""
    client = ctx.runtime.client
    has_web = "web" in ctx.runtime.settings.service_urls
    return FrontDoor(
        exams=await _answers(client, "exams"),
        web=await _answers(client, "web") if has_web else None,
    )


async def _answers(client: ServiceClient, service: str) -> bool:
    try:
        await client.send(service, "GET", "/healthz")
    except Unavailable:
        return False
    return True


async def _probe(client: ServiceClient, service: str) -> ServiceHealth:
    began = time.monotonic()
    problem = None
    try:
        await client.send(service, "GET", "/readyz", timeout=_PATIENCE_SECONDS)
    except (Unavailable, Problem, RuntimeError) as error:
        problem = str(error)
    milliseconds = round(1000 * (time.monotonic() - began), 1)
    return ServiceHealth(service=service, problem=problem, milliseconds=milliseconds)
