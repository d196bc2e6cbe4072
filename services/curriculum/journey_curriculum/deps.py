"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_curriculum.settings import CurriculumSettings
from journey_llm.client import LlmClient, open_llm


@dataclass(frozen=True)
class Deps:
    settings: CurriculumSettings
    llm: LlmClient | None


@asynccontextmanager
async def open_deps(settings: CurriculumSettings) -> AsyncIterator[Deps]:
    async with open_llm(settings) as llm:
        yield Deps(settings, llm)
