"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_graph_writer.store import GraphStore, GraphWriterSettings, open_store


@dataclass(frozen=True)
class Deps:
    settings: GraphWriterSettings
    graph_store: GraphStore


@asynccontextmanager
async def open_deps(settings: GraphWriterSettings) -> AsyncIterator[Deps]:
    async with open_store(settings) as graph_store:
        yield Deps(settings, graph_store)
