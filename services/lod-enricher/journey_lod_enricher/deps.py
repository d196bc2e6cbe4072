"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_lod_enricher.settings import LodSettings
from journey_lod_enricher.sources.installed import umls_if_keyed
from journey_lod_enricher.sources.umls import UmlsClient
from journey_terminology.shared import open_vocabulary
from journey_terminology.vocabulary import Vocabulary


@dataclass(frozen=True)
class Deps:
    settings: LodSettings
    vocabulary: Vocabulary
    umls: UmlsClient | None


@asynccontextmanager
async def open_deps(settings: LodSettings) -> AsyncIterator[Deps]:
    async with open_vocabulary(settings) as vocabulary, umls_if_keyed(settings) as umls:
        yield Deps(settings, vocabulary, umls)
