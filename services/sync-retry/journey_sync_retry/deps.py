"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from pydantic import Field

from journey_graph.connection import Graph, Neo4jSettings, open_graph
from journey_runtime.settings import Settings


class SyncRetrySettings(Settings, Neo4jSettings):
    resend_after_seconds: float = Field(default=15, gt=0)
    """How long to wait for a graph patch before resending it. One still in Kafka is not resent."""
    most_resends: int = Field(default=3, ge=0)
    """After this many resends, a graph patch is marked as failed and the admin is told."""


@dataclass(frozen=True)
class Deps:
    settings: SyncRetrySettings
    graph: Graph


@asynccontextmanager
async def open_deps(settings: SyncRetrySettings) -> AsyncIterator[Deps]:
    async with open_graph(settings) as graph:
        yield Deps(settings, graph)
