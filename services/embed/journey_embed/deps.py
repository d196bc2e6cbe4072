"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_embed.embedders.embedder import Embedder
from journey_embed.embedders.minilm import MiniLM
from journey_embed.embedders.voyage import Voyage
from journey_embed.settings import EmbedSettings


@dataclass(frozen=True)
class Deps:
    settings: EmbedSettings
    embedder: Embedder


@asynccontextmanager
async def open_deps(settings: EmbedSettings) -> AsyncIterator[Deps]:
    if settings.voyage_api_key is None:
        yield Deps(settings, MiniLM(settings.minilm_folder))
    else:
        key = settings.voyage_api_key.get_secret_value()
        yield Deps(settings, Voyage(key, settings.voyage_model, settings.voyage_base_url))
