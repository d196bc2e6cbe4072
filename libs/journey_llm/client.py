"""Asks Claude one question and returns a checked, priced answer."""

import asyncio
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from pydantic import ValidationError

from journey_llm.requests import (
    Answer,
    CutOff,
    Listener,
    LlmRequest,
    Malformed,
    Price,
    Refused,
    T,
    Usage,
)
from journey_runtime.failures.validation import invalid_fields

if TYPE_CHECKING:
    from journey_llm.connection import Connection, Reply

# A \u0000 whose backslash is not itself escaped.
_ESCAPED_NUL = re.compile(r"(?<!\\)((?:\\\\)*)\\u0000")


class Claude:
    def __init__(self, api_key: str, base_url: str | None, prices: Mapping[str, Price]) -> None:
        self._api_key = api_key
        self._base_url = base_url
        self._prices = prices
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()

    async def ask(self, question: LlmRequest[T], listen: Listener | None = None) -> Answer[T]:
        """Makes one call. Raises Unavailable, a BadReply, or another Hopeless."""
        async with self._connecting:
            if self._connection is None:
                self._connection = await asyncio.to_thread(self._connect)
            connection = self._connection
        reply = await connection.send(question, listen)
        usage = reply.usage
        # An alias is answered under the dated name of its model, and either may have the price.
        if price := self._prices.get(usage.model) or self._prices.get(question.model):
            usage = usage.model_copy(update={"dollars": price.dollars(usage)})
        return Answer(_value(reply, question.reply, usage), usage)

    async def close(self) -> None:
        async with self._connecting:
            if self._connection is not None:
                await self._connection.close()
                self._connection = None

    def _connect(self) -> "Connection":
        # Importing the SDK takes about a second, which would stall Kafka's heartbeats.
        from journey_llm.connection import Connection

        return Connection(self._api_key, self._base_url)


def _value(reply: "Reply", schema: type[T], usage: Usage) -> T:
    if reply.stop_reason == "refusal":
        raise Refused(reply.refusal_category, usage)
    if reply.stop_reason in ("max_tokens", "model_context_window_exceeded"):
        raise CutOff("Claude's reply was cut off at its length limit.", usage)
    if reply.stop_reason != "end_turn":
        raise Malformed(f"Claude stopped without a usable reply ({reply.stop_reason}).", usage)
    try:
        # Replies are stored, and Postgres can't hold a NUL.
        return schema.model_validate_json(_ESCAPED_NUL.sub(r"\1\\ufffd", reply.text))
    except ValidationError as error:
        cause = f"Claude's reply was not in the form asked for ({invalid_fields(error)})."
        # The original error quotes the reply.
        raise Malformed(cause, usage) from None
