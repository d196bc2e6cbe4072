"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_generation.settings import GenerationSettings
from journey_generation.workbench.request_parser import (
    BuiltinRequestParser,
    LlmRequestParser,
    RequestParser,
)
from journey_generation.writers.authors import Authors, BuiltinAuthors, LlmAuthors
from journey_graph.connection import Graph, open_graph
from journey_llm.client import open_llm
from journey_terminology.starter import open_vocabulary
from journey_terminology.vocabulary_store import Vocabulary


@dataclass(frozen=True)
class Deps:
    settings: GenerationSettings
    vocabulary: Vocabulary
    graph: Graph
    authors: Authors
    request_parser: RequestParser


@asynccontextmanager
async def open_deps(settings: GenerationSettings) -> AsyncIterator[Deps]:
    async with (
        open_vocabulary() as vocabulary,
        open_llm(settings) as llm,
        open_graph(settings) as graph,
    ):
        if llm:
            parser = LlmRequestParser(llm, settings.tagging_model)
            yield Deps(settings, vocabulary, graph, LlmAuthors(llm, settings, vocabulary), parser)
        else:
            authors = BuiltinAuthors(vocabulary)
            yield Deps(settings, vocabulary, graph, authors, BuiltinRequestParser())
