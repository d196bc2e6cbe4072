"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_extract.settings import ExtractSettings
from journey_llm.client import LlmClient, open_llm
from journey_terminology.shared import open_vocabulary
from journey_terminology.vocabulary import Vocabulary


@dataclass(frozen=True)
class Deps:
    settings: ExtractSettings
    vocabulary: Vocabulary
    llm: LlmClient | None


@asynccontextmanager
async def open_deps(settings: ExtractSettings) -> AsyncIterator[Deps]:
    async with open_vocabulary(settings) as vocabulary, open_llm(settings) as llm:
        yield Deps(settings, vocabulary, llm)
