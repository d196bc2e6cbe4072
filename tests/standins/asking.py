"""The real client in front of a stand-in, for tests of what is built on an `Llm`."""

from contextlib import asynccontextmanager

from pydantic import SecretStr

from journey_llm.client import open_llm
from journey_llm.settings import LlmSettings

MODEL = "claude-sonnet-5-6"


def connected(key, url):
    settings = LlmSettings.model_construct(anthropic_api_key=SecretStr(key), anthropic_base_url=url)
    return open_llm(settings)


@asynccontextmanager
async def asking(stand_in):
    """Gives an `Llm` that keeps valid replies by fingerprint, as the services' own does."""
    cache = {}

    async def ask(request):
        if request.fingerprint not in cache:
            cache[request.fingerprint] = (await client.ask(request)).value.model_dump_json()
        return request.reply.model_validate_json(cache[request.fingerprint])

    async with connected(stand_in.key, stand_in.url) as client:
        yield ask
