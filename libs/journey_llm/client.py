"""Sends one request to a provider, and gives back a reply that is checked and priced."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import aclosing, asynccontextmanager
from functools import partial

from pydantic import ValidationError

from journey_llm.errors import BadReply, Malformed
from journey_llm.providers import LlmProvider
from journey_llm.requests import Listener, LlmReply, LlmRequest, T
from journey_llm.settings import LlmSettings
from journey_llm.usage import Price, Usage
from journey_runtime.failures.validation import invalid_fields

# A \u0000 whose backslash is not itself escaped.
_ESCAPED_NUL = re.compile(r"(?<!\\)((?:\\\\)*)\\u0000")


class LlmClient:
    def __init__(
        self, vendor: str, connect: Callable[[], LlmProvider], prices: Mapping[str, Price]
    ) -> None:
        """`connect` runs in a thread at the first request. Importing an SDK takes about a second,
        which would stall Kafka's heartbeats."""
        self.vendor = vendor
        self._connect = connect
        self._prices = prices
        self._provider: LlmProvider | None = None
        self._connecting = asyncio.Lock()

    async def ask(self, request: LlmRequest[T], listen: Listener | None = None) -> LlmReply[T]:
        """Makes one call. Raises Unavailable, a BadReply, or another Hopeless."""
        async with self._connecting:
            if self._provider is None:
                self._provider = await asyncio.to_thread(self._connect)
            provider = self._provider
        try:
            completion = await provider.complete(request, listen)
        except BadReply as fault:
            fault.usage = self._priced(fault.usage, request.model)
            raise
        usage = self._priced(completion.usage, request.model)
        # Replies are stored, and Postgres can't hold a NUL.
        text = _ESCAPED_NUL.sub(r"\1\\ufffd", completion.text)
        try:
            return LlmReply(request.reply.model_validate_json(text), usage)
        except ValidationError as error:
            fields = invalid_fields(error)
            cause = f"{provider.label}'s reply was not in the form asked for ({fields})."
            # The original error quotes the reply.
            raise Malformed(cause, usage) from None

    async def aclose(self) -> None:
        async with self._connecting:
            if self._provider is not None:
                await self._provider.close()
                self._provider = None

    def _priced(self, usage: Usage, requested_model: str) -> Usage:
        # An alias is answered under the dated name of its model, and either may have the price.
        price = self._prices.get(usage.model) or self._prices.get(requested_model)
        return usage.model_copy(update={"dollars": price.dollars(usage)}) if price else usage


@asynccontextmanager
async def open_llm(settings: LlmSettings) -> AsyncIterator[LlmClient | None]:
    """The one place that chooses a vendor. It gives None if no vendor has a key."""
    if settings.anthropic_api_key is None:
        yield None
        return
    api_key = settings.anthropic_api_key.get_secret_value()
    connect = partial(_connect_to_anthropic, api_key, settings.anthropic_base_url)
    async with aclosing(LlmClient("anthropic", connect, settings.model_prices)) as client:
        yield client


def _connect_to_anthropic(api_key: str, base_url: str) -> LlmProvider:
    from journey_llm.providers.anthropic import AnthropicProvider

    return AnthropicProvider(api_key, base_url)
