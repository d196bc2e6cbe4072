"""The settings and clients that this service's handlers, jobs and routes are given."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

from journey_ingest.originals import open_originals
from journey_ingest.settings import IngestSettings
from journey_ingest.slides.renderer import SlideRenderer
from journey_ingest.transcription.transcribers import (
    LlmTranscriber,
    OcrTranscriber,
    PictureTranscriber,
)
from journey_llm.client import open_llm
from journey_runtime.service import Files


@dataclass(frozen=True)
class Deps:
    settings: IngestSettings
    originals: Files
    transcriber: PictureTranscriber
    renderer: SlideRenderer
    comparing_slots: asyncio.Semaphore
    """Parsers that run for a request are as few as those that run for jobs."""


@asynccontextmanager
async def open_deps(settings: IngestSettings) -> AsyncIterator[Deps]:
    async with open_originals(settings) as originals, open_llm(settings) as llm:
        transcriber: PictureTranscriber = OcrTranscriber()
        if llm:
            transcriber = LlmTranscriber(llm, settings.picture_model, settings.most_pictures)
        async with aclosing(SlideRenderer(settings, originals)) as renderer:
            comparing_slots = asyncio.Semaphore(settings.job_slots)
            yield Deps(settings, originals, transcriber, renderer, comparing_slots)
