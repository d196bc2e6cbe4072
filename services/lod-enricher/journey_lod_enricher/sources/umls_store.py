"""The cache of UMLS's replies, which all schools share."""

import json
from typing import Any

from journey_contracts.base import PLATFORM
from journey_lod_enricher.sources.umls import UmlsClient
from journey_runtime import Runtime

# As long as the National Library of Medicine advises.
_KEPT_FOR = "interval '24 hours'"


async def fetch_cached(runtime: Runtime, client: UmlsClient, path: str) -> Any:
    query = f"SELECT result FROM umls_replies WHERE path = $1 AND fetched_at > now() - {_KEPT_FOR}"
    async with runtime.work(PLATFORM) as work:
        if (cached := await work.db.fetchval(query, path)) is not None:
            return json.loads(cached)
    result = await client.fetch(path)
    async with runtime.work(PLATFORM) as work:
        await work.db.execute(f"DELETE FROM umls_replies WHERE fetched_at <= now() - {_KEPT_FOR}")
        query = "INSERT INTO umls_replies (path, result) VALUES ($1, $2) ON CONFLICT DO NOTHING"
        await work.db.execute(query, path, json.dumps(result))
    return result
