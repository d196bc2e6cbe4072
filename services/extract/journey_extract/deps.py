"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_extract.chunk_graph.judges import ChunkGraphJudge, choose_judge
from journey_extract.reading.readers import ConceptReader, choose_reader
from journey_extract.settings import ExtractSettings
from journey_llm.client import open_llm
from journey_terminology.starter import open_vocabulary
from journey_terminology.vocabulary_store import Vocabulary


@dataclass(frozen=True)
class Deps:
    settings: ExtractSettings
    vocabulary: Vocabulary
    concept_reader: ConceptReader
    chunk_graph_judge: ChunkGraphJudge


@asynccontextmanager
async def open_deps(settings: ExtractSettings) -> AsyncIterator[Deps]:
    async with open_vocabulary() as vocabulary, open_llm(settings) as llm:
        reader = choose_reader(llm, settings.reading_model, vocabulary)
        yield Deps(settings, vocabulary, reader, choose_judge(llm, settings.reading_model))
