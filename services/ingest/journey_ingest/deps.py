"""The settings and clients that this service's handlers, jobs and routes are given."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_ingest.namesakes import comparing_slots
from journey_ingest.originals import open_originals
from journey_ingest.parsing.isolated import Parsers, open_parsers
from journey_ingest.settings import IngestSettings
from journey_llm.client import LlmClient, open_llm
from journey_runtime.service import Files


@dataclass(frozen=True)
class Deps:
    settings: IngestSettings
    originals: Files
    parsers: Parsers
    llm: LlmClient | None
    comparing_slots: asyncio.Semaphore


@asynccontextmanager
async def open_deps(settings: IngestSettings) -> AsyncIterator[Deps]:
    async with (
        open_originals(settings) as originals,
        open_parsers(settings) as parsers,
        open_llm(settings) as llm,
        comparing_slots(settings) as slots,
    ):
        yield Deps(settings, originals, parsers, llm, slots)
