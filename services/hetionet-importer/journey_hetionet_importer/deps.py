"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_hetionet_importer.network.store import NetworkCache
from journey_hetionet_importer.settings import HetionetSettings
from journey_terminology.starter import open_vocabulary
from journey_terminology.vocabulary_store import Vocabulary


@dataclass(frozen=True)
class Deps:
    settings: HetionetSettings
    vocabulary: Vocabulary
    networks: NetworkCache


@asynccontextmanager
async def open_deps(settings: HetionetSettings) -> AsyncIterator[Deps]:
    async with open_vocabulary() as vocabulary:
        yield Deps(settings, vocabulary, NetworkCache(settings.hetionet_commercial))
