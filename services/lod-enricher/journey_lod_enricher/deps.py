"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from journey_lod_enricher.lookup.terminology import Terminology
from journey_lod_enricher.settings import LodSettings
from journey_lod_enricher.sources.installed import open_terminology
from journey_lod_enricher.sources.umls import UmlsClient, open_umls
from journey_lod_enricher.sources.umls_store import fetch_cached
from journey_runtime import Runtime
from journey_terminology.starter import open_vocabulary
from journey_terminology.vocabulary_store import Vocabulary


@dataclass(frozen=True)
class Deps:
    settings: LodSettings
    vocabulary: Vocabulary
    umls: UmlsClient | None

    def terminology(self, runtime: Runtime) -> AbstractContextManager[Terminology]:
        """It is opened for each use, since an operator may load a file at any time."""
        fetch = partial(fetch_cached, runtime, self.umls) if self.umls else None
        return open_terminology(self.vocabulary, self.settings.folder, fetch)


@asynccontextmanager
async def open_deps(settings: LodSettings) -> AsyncIterator[Deps]:
    async with open_vocabulary() as vocabulary, open_umls(settings) as umls:
        yield Deps(settings, vocabulary, umls)
