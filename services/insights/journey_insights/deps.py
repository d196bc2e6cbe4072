"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_graph.connection import Graph, open_graph
from journey_insights.graph.cache import GraphCache
from journey_insights.graph.ended_terms import RecordCache
from journey_insights.settings import InsightsSettings


@dataclass(frozen=True)
class Deps:
    settings: InsightsSettings
    graph: Graph
    schools: GraphCache
    records: RecordCache


@asynccontextmanager
async def open_deps(settings: InsightsSettings) -> AsyncIterator[Deps]:
    async with open_graph(settings) as graph:
        yield Deps(settings, graph, GraphCache(graph, settings.schools_in_memory), RecordCache())
