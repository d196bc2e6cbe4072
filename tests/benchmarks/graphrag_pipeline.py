"""neo4j-graphrag's pipeline, in an environment of its own. It times a round for each line read."""

import asyncio
import os
import sys
import time
from pathlib import Path

import neo4j
import voyageai
from neo4j_graphrag.embeddings.base import Embedder
from neo4j_graphrag.experimental.pipeline.kg_builder import SimpleKGPipeline
from neo4j_graphrag.llm import AnthropicLLM


def setting(name):
    return os.environ[f"JOURNEY_{name}"]


class Voyage(Embedder):
    def __init__(self):
        super().__init__()
        where = {"api_key": setting("VOYAGE_API_KEY"), "base_url": setting("VOYAGE_BASE_URL")}
        self._client, self._async_client = voyageai.Client(**where), voyageai.AsyncClient(**where)

    def embed_query(self, text):
        return self._client.embed([text], "voyage-4", "document").embeddings[0]

    async def async_embed_query(self, text):
        return (await self._async_client.embed([text], "voyage-4", "document")).embeddings[0]


async def main(texts):
    where = {"api_key": setting("ANTHROPIC_API_KEY"), "base_url": setting("ANTHROPIC_BASE_URL")}
    model = AnthropicLLM("claude-haiku-5-5", {"max_tokens": 8000}, **where)
    sign_in = setting("NEO4J_USER"), setting("NEO4J_PASSWORD")
    with neo4j.GraphDatabase.driver(setting("NEO4J_URL"), auth=sign_in) as driver:
        options = {"from_file": False, "schema": "FREE", "on_error": "RAISE"}
        pipeline = SimpleKGPipeline(model, driver, Voyage(), **options)
        while sys.stdin.readline():
            began = time.monotonic()
            for text in texts:
                await pipeline.run_async(text=text)
            seconds = time.monotonic() - began
            dropping = "MATCH (n) WHERE n:Chunk OR n:Document OR n:__Entity__ DETACH DELETE n"
            print(
                seconds, driver.execute_query(dropping).summary.counters.nodes_deleted, flush=True
            )


asyncio.run(main([Path(each).read_text() for each in sys.argv[1:]]))
