"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from uuid import UUID

from journey_graph.connection import Graph, open_graph
from journey_mastery.practice.routes import Shape, open_structures
from journey_mastery.settings import MasterySettings


@dataclass(frozen=True)
class Deps:
    settings: MasterySettings
    graph: Graph
    structures: dict[UUID, tuple[float, Shape]]


@asynccontextmanager
async def open_deps(settings: MasterySettings) -> AsyncIterator[Deps]:
    async with open_graph(settings) as graph, open_structures(settings) as structures:
        yield Deps(settings, graph, structures)
