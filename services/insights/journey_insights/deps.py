"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections import OrderedDict
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from uuid import UUID

from journey_graph.connection import Graph, open_graph
from journey_insights.graph.memory import SchoolGraph, open_memory
from journey_insights.graph.recorded import Recorded, open_records
from journey_insights.settings import InsightsSettings


@dataclass(frozen=True)
class Deps:
    settings: InsightsSettings
    graph: Graph
    memory: OrderedDict[UUID, SchoolGraph]
    records: OrderedDict[Hashable, Recorded]


@asynccontextmanager
async def open_deps(settings: InsightsSettings) -> AsyncIterator[Deps]:
    async with (
        open_graph(settings) as graph,
        open_memory(settings) as memory,
        open_records(settings) as records,
    ):
        yield Deps(settings, graph, memory, records)
