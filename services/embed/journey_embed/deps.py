"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_embed.embedders.embedder import Embedder
from journey_embed.settings import EmbedSettings, open_embedder


@dataclass(frozen=True)
class Deps:
    settings: EmbedSettings
    embedder: Embedder


@asynccontextmanager
async def open_deps(settings: EmbedSettings) -> AsyncIterator[Deps]:
    async with open_embedder(settings) as embedder:
        yield Deps(settings, embedder)
