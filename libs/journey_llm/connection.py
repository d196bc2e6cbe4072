"""One streamed call through Anthropic's SDK. It is slow to import, so the client loads it late."""

import base64
import json
import logging
import re
from dataclasses import dataclass

import anthropic
from anthropic.types import (
    ImageBlockParam,
    MessageDeltaUsage,
    OutputConfigParam,
    RawMessageStreamEvent,
    TextBlockParam,
)
from anthropic.types import Usage as StartUsage

from journey_llm.errors import BAD_KEY, failure
from journey_llm.requests import Listener, LlmRequest, T, Usage
from journey_runtime import Hopeless, Unavailable

# A live stream sends pings, so this much silence means a dead connection, not a long thought.
_TIMEOUT = anthropic.Timeout(180, connect=10)
_MODELS_WITHOUT_EFFORT = ("claude-haiku-4-5",)

# Below this level the SDK logs whole requests.
logging.getLogger("anthropic").setLevel(logging.INFO)


@dataclass(frozen=True, repr=False)
class Reply:
    text: str
    stop_reason: str
    refusal_category: str | None
    usage: Usage


class Connection:
    def __init__(self, api_key: str, base_url: str | None) -> None:
        # A key that can't go in a header would pass for a network fault, and be waited on for ever.
        if not re.fullmatch(r"[!-~]+", api_key):
            raise Hopeless(BAD_KEY)
        self._sdk = anthropic.AsyncAnthropic(
            api_key=api_key,
            base_url=base_url,
            timeout=_TIMEOUT,
            max_retries=0,
            # Given this option, the SDK ignores the variables that put prompts into its spans.
            open_telemetry={"propagation": False},
        )
        # The first use of this property imports the rest of the SDK.
        self._messages = self._sdk.messages

    async def send(self, question: LlmRequest[T], listen: Listener | None) -> Reply:
        try:
            stream = await self._messages.create(
                model=question.model,
                max_tokens=question.max_tokens,
                system=[
                    {
                        "type": "text",
                        "text": question.system,
                        "cache_control": {"type": "ephemeral"},
                    }
                ],
                messages=[{"role": "user", "content": _content(question)}],
                output_config=_output_config(question),
                stream=True,
            )
            async with stream:
                return await _collect(stream, listen)
        except anthropic.APIError as error:
            # The SDK's message holds the response body, which may echo the prompt.
            raise failure(error, question.model) from None
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise Unavailable("Claude's reply arrived garbled.") from None

    async def close(self) -> None:
        await self._sdk.close()


def _content(question: LlmRequest[T]) -> str | list[ImageBlockParam | TextBlockParam]:
    if not question.images and not question.hints:
        return question.user
    blocks: list[ImageBlockParam | TextBlockParam] = []
    for image in question.images:
        data = base64.b64encode(image.data).decode()
        blocks.append(
            {
                "type": "image",
                "source": {"type": "base64", "media_type": image.media_type, "data": data},
            }
        )
    for text in filter(None, (question.hints, question.user)):
        blocks.append({"type": "text", "text": text})
    return blocks


def _output_config(question: LlmRequest[T]) -> OutputConfigParam:
    schema = anthropic.transform_schema(question.reply)
    config: OutputConfigParam = {"format": {"type": "json_schema", "schema": schema}}
    if question.effort and not question.model.startswith(_MODELS_WITHOUT_EFFORT):
        config["effort"] = question.effort
    return config


async def _collect(
    stream: anthropic.AsyncStream[RawMessageStreamEvent], listen: Listener | None
) -> Reply:
    text: list[str] = []
    usage = stop = None
    async for event in stream:
        if event.type == "message_start":
            nothing = Usage(model=event.message.model, input_tokens=0, output_tokens=0)
            usage = _recounted(nothing, event.message.usage)
        elif event.type == "content_block_start" and event.content_block.type == "text":
            text.append(event.content_block.text)
        elif event.type == "content_block_delta" and event.delta.type == "text_delta":
            text.append(event.delta.text)
            if listen:
                await listen(event.delta.text)
        elif event.type == "message_delta" and usage:
            usage = _recounted(usage, event.usage)
            stop = event.delta
    # The SDK raises nothing for a stream that is closed cleanly but too soon.
    if usage is None or stop is None or stop.stop_reason is None:
        raise Unavailable("Claude's reply ended before it was complete.")
    category = stop.stop_details.category if stop.stop_details else None
    return Reply("".join(text), stop.stop_reason, category, usage)


def _recounted(usage: Usage, counts: StartUsage | MessageDeltaUsage) -> Usage:
    """Counts are running totals, and one that is left out has not changed."""
    return Usage(
        model=usage.model,
        input_tokens=counts.input_tokens or usage.input_tokens,
        output_tokens=counts.output_tokens,
        cache_write_tokens=counts.cache_creation_input_tokens or usage.cache_write_tokens,
        cache_read_tokens=counts.cache_read_input_tokens or usage.cache_read_tokens,
    )
