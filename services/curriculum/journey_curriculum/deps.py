"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_curriculum.settings import CurriculumSettings
from journey_curriculum.suggestions.llm_ranker import LlmRanker
from journey_curriculum.suggestions.ranker import BuiltinRanker, Ranker
from journey_llm.client import open_llm


@dataclass(frozen=True)
class Deps:
    settings: CurriculumSettings
    ranker: Ranker


@asynccontextmanager
async def open_deps(settings: CurriculumSettings) -> AsyncIterator[Deps]:
    async with open_llm(settings) as llm:
        yield Deps(settings, LlmRanker(llm, settings.mapping_model) if llm else BuiltinRanker())
