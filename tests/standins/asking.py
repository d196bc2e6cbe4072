"""The real client in front of a stand-in, for tests of what is built on Ask."""

from contextlib import asynccontextmanager

from journey_llm.client import Claude
from journey_llm.requests import DEFAULT_PRICES

MODEL = "claude-sonnet-5-6"


@asynccontextmanager
async def connected(key, url):
    claude = Claude(key, url, DEFAULT_PRICES)
    try:
        yield claude
    finally:
        await claude.close()


@asynccontextmanager
async def asking(stand_in):
    """Gives an Ask that keeps valid replies by fingerprint, as the services' own does."""
    kept = {}

    async def ask(question):
        if question.fingerprint not in kept:
            kept[question.fingerprint] = (await claude.ask(question)).value.model_dump_json()
        return question.reply.model_validate_json(kept[question.fingerprint])

    async with connected(stand_in.key, stand_in.url) as claude:
        yield ask
