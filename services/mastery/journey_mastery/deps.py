"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from uuid import UUID

from journey_graph.connection import Graph, open_graph
from journey_mastery.concept_graph_store import ConceptGraph, CourseGraph
from journey_mastery.settings import MasterySettings


@dataclass(frozen=True)
class Deps:
    settings: MasterySettings
    graph: Graph
    course_graphs: dict[UUID, CourseGraph]
    """A cache, by course, so that practice does not ask Neo4j for each question."""

    def concepts(self, institution: UUID) -> ConceptGraph:
        return ConceptGraph(self.graph, institution)


@asynccontextmanager
async def open_deps(settings: MasterySettings) -> AsyncIterator[Deps]:
    async with open_graph(settings) as graph:
        yield Deps(settings, graph, {})
