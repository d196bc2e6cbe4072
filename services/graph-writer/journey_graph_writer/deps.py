from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from journey_graph.connection import Neo4jSettings, connect_to_graph
from journey_graph_writer.store import GraphStore
from journey_runtime.settings import Settings


class GraphWriterSettings(Settings, Neo4jSettings):
    pass


@asynccontextmanager
async def open_store(settings: GraphWriterSettings) -> AsyncIterator[GraphStore]:
    """The store is all that the handlers need, so it is their `deps`."""
    async with connect_to_graph(settings) as graph:
        store = GraphStore(graph)
        await store.create_constraints()
        yield store
