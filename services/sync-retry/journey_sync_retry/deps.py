"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_graph.connection import Graph, open_graph
from journey_sync_retry.resending import SyncRetrySettings


@dataclass(frozen=True)
class Deps:
    settings: SyncRetrySettings
    graph: Graph


@asynccontextmanager
async def open_deps(settings: SyncRetrySettings) -> AsyncIterator[Deps]:
    async with open_graph(settings) as graph:
        yield Deps(settings, graph)
