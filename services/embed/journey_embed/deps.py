"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_embed.embedders.embedder import Embedder
from journey_embed.embedders.minilm import MiniLM
from journey_embed.embedders.voyage import Voyage
from journey_embed.settings import EmbedSettings
from journey_terminology.starter import open_vocabulary, starter_vocabulary
from journey_terminology.vocabulary_store import Vocabulary
from journey_text.minilm import download


@dataclass(frozen=True)
class Deps:
    settings: EmbedSettings
    embedder: Embedder
    minilm: MiniLM
    """It gives tags and judges topics whichever model embeds, so they are the same everywhere."""
    vocabulary: Vocabulary


@asynccontextmanager
async def open_deps(settings: EmbedSettings) -> AsyncIterator[Deps]:
    minilm = MiniLM(settings.minilm_folder)
    embedder: Embedder = minilm
    if settings.voyage_api_key is not None:
        key = settings.voyage_api_key.get_secret_value()
        embedder = Voyage(key, settings.voyage_model, settings.voyage_base_url)
    async with open_vocabulary() as vocabulary:
        yield Deps(settings, embedder, minilm, vocabulary)


def download_all(report: Callable[[str], None]) -> None:
    download(report)
    starter_vocabulary(report).close()
