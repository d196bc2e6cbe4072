"""The sources that a running service has."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from functools import partial
from typing import Any

from journey_contracts.base import PLATFORM, derived_id
from journey_lod_enricher.lookup.terminology import Terminology
from journey_lod_enricher.settings import LodSettings
from journey_lod_enricher.sources.loaded import LoadedFile, loaded_paths
from journey_lod_enricher.sources.starter import Starter
from journey_lod_enricher.sources.umls import Umls, UmlsClient
from journey_runtime import Runtime

# As long as the National Library of Medicine advises.
_KEPT_FOR = "interval '24 hours'"


@asynccontextmanager
async def umls_if_keyed(settings: LodSettings) -> AsyncIterator[UmlsClient | None]:
    client = UmlsClient(settings) if settings.umls_api_key else None
    try:
        yield client
    finally:
        if client:
            await client.close()


def sources_mark(settings: LodSettings) -> str:
    """It changes whenever a look-up could find something else."""
    files = [(path.name, path.stat().st_mtime) for path in loaded_paths(settings.folder)]
    has_key = settings.umls_api_key is not None
    return str(derived_id(files, has_key, settings.grounding_confidence))


@contextmanager
def installed_terminology(runtime: Runtime) -> Iterator[Terminology]:
    folder, client = runtime.deps.settings.folder, runtime.deps.umls
    with ExitStack() as held:
        yield Terminology(
            Starter(runtime.deps.vocabulary),
            [held.enter_context(closing(LoadedFile(path))) for path in loaded_paths(folder)],
            Umls(partial(_cached, runtime, client)) if client else None,
        )


async def _cached(runtime: Runtime, client: UmlsClient, path: str) -> Any:
    query = f"SELECT result FROM umls_replies WHERE path = $1 AND fetched_at > now() - {_KEPT_FOR}"
    async with runtime.work(PLATFORM) as work:
        if (kept := await work.db.fetchval(query, path)) is not None:
            return json.loads(kept)
    result = await client.fetch(path)
    async with runtime.work(PLATFORM) as work:
        await work.db.execute(f"DELETE FROM umls_replies WHERE fetched_at <= now() - {_KEPT_FOR}")
        query = "INSERT INTO umls_replies (path, result) VALUES ($1, $2) ON CONFLICT DO NOTHING"
        await work.db.execute(query, path, json.dumps(result))
    return result
