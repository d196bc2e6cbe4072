"""Claude, through Anthropic's SDK.

The wording of Anthropic's errors is never passed on, because it may quote the request.
"""

import base64
import json
import logging
import re

import anthropic
from anthropic.types import (
    ImageBlockParam,
    MessageDeltaUsage,
    OutputConfigParam,
    RawMessageStreamEvent,
    TextBlockParam,
)
from anthropic.types import Usage as StartUsage

from journey_llm.errors import CutOff, Malformed, Refused
from journey_llm.providers import Completion
from journey_llm.requests import Listener, LlmRequest, T
from journey_llm.usage import Usage
from journey_runtime import Hopeless, Unavailable
from journey_runtime.failures.retries import retry_after

# A live stream sends pings, so this much silence means a dead connection, not a long thought.
_TIMEOUT = anthropic.Timeout(180, connect=10)
_MODELS_WITHOUT_EFFORT = ("claude-haiku-4-5",)

_BAD_KEY = "Anthropic does not accept the API key. Set JOURNEY_ANTHROPIC_API_KEY to a valid one."
_NO_MONEY = (
    "The Anthropic account has no credit left or has reached its spend limit. "
    "Add credit or raise the limit in the Anthropic Console, then try again."
)

# An error in the middle of a stream comes with status 200, so its type has to say what it is.
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}

# These causes of a 400 have no code. If their wording changes, only the advice gets vaguer.
_ADVICE = {
    "credit balance": _NO_MONEY,
    "usage limit": _NO_MONEY,
    "retention": "This model needs data retention turned on for the Anthropic account. "
    "Turn it on or choose another model.",
    "too long": "The request is too long for this model. Choose one with a larger context window.",
}

# Below this level the SDK logs whole requests.
logging.getLogger("anthropic").setLevel(logging.INFO)


class AnthropicProvider:
    label = "Claude"

    def __init__(self, api_key: str, base_url: str | None) -> None:
        # A key that can't go in a header would pass for a network fault, and be waited on for ever.
        if not re.fullmatch(r"[!-~]+", api_key):
            raise Hopeless(_BAD_KEY)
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

    async def complete(self, request: LlmRequest[T], listen: Listener | None) -> Completion:
        try:
            stream = await self._messages.create(
                model=request.model,
                max_tokens=request.max_tokens,
                system=[
                    {
                        "type": "text",
                        "text": request.system,
                        "cache_control": {"type": "ephemeral"},
                    }
                ],
                messages=[{"role": "user", "content": _content(request)}],
                output_config=_output_config(request),
                stream=True,
            )
            async with stream:
                return await _collect(stream, listen)
        except anthropic.APIError as error:
            # The SDK's message holds the response body, which may echo the prompt.
            raise _failure(error, request.model) from None
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise Unavailable("Claude's reply arrived garbled.") from None

    async def close(self) -> None:
        await self._sdk.close()


def _content(request: LlmRequest[T]) -> str | list[ImageBlockParam | TextBlockParam]:
    if not request.images and not request.hints:
        return request.user
    blocks: list[ImageBlockParam | TextBlockParam] = []
    for image in request.images:
        data = base64.b64encode(image.data).decode()
        blocks.append(
            {
                "type": "image",
                "source": {"type": "base64", "media_type": image.media_type, "data": data},
            }
        )
    for text in filter(None, (request.hints, request.user)):
        blocks.append({"type": "text", "text": text})
    return blocks


def _output_config(request: LlmRequest[T]) -> OutputConfigParam:
    schema = anthropic.transform_schema(request.reply)
    config: OutputConfigParam = {"format": {"type": "json_schema", "schema": schema}}
    if request.effort and not request.model.startswith(_MODELS_WITHOUT_EFFORT):
        config["effort"] = request.effort
    return config


async def _collect(
    stream: anthropic.AsyncStream[RawMessageStreamEvent], listen: Listener | None
) -> Completion:
    text: list[str] = []
    usage = None
    stop = None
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
    if stop.stop_reason == "refusal":
        category = stop.stop_details.category if stop.stop_details else None
        policy = f' under its "{category}" safety policy' if category else ""
        raise Refused(f"Claude refused to answer{policy}.", usage, category)
    if stop.stop_reason in ("max_tokens", "model_context_window_exceeded"):
        raise CutOff("Claude's reply was cut off at its length limit.", usage)
    if stop.stop_reason != "end_turn":
        raise Malformed(f"Claude stopped without a usable reply ({stop.stop_reason}).", usage)
    return Completion("".join(text), usage)


def _recounted(usage: Usage, counts: StartUsage | MessageDeltaUsage) -> Usage:
    """Counts are running totals, and one that is left out has not changed."""
    return Usage(
        model=usage.model,
        input_tokens=counts.input_tokens or usage.input_tokens,
        output_tokens=counts.output_tokens,
        cache_write_tokens=counts.cache_creation_input_tokens or usage.cache_write_tokens,
        cache_read_tokens=counts.cache_read_input_tokens or usage.cache_read_tokens,
    )


def _failure(error: anthropic.APIError, model: str) -> Unavailable | Hopeless:
    """Sorts the SDK's errors into those that waiting cures and those that need a person."""
    if isinstance(error, anthropic.APITimeoutError):
        return Unavailable("Claude did not answer in time.")
    if not isinstance(error, anthropic.APIStatusError):
        return Unavailable("The connection to Claude failed.")
    status = error.status_code
    if status == 200:
        status = _STATUS_OF_TYPE.get(error.type or "", 500)
    # A spend limit can come as a 429, but it lasts until someone raises it or the month ends.
    if status == 402 or "spend_limit" in (error.error_code or ""):
        return Hopeless(_NO_MONEY)
    pause = retry_after(error.response.headers)
    if status == 429:
        return Unavailable("Claude's rate limit was reached (429).", pause)
    if status in (408, 409) or status >= 500:
        return Unavailable(f"Claude is overloaded or down ({status}).", pause)
    return Hopeless(_rejection(error, status, model))


def _rejection(error: anthropic.APIStatusError, status: int, model: str) -> str:
    if status == 401:
        return _BAD_KEY
    if status == 404:
        return (
            f'Anthropic has no model named "{model}" for this key. '
            "Check the model's name and the base URL in the settings."
        )
    details = ", ".join(str(part) for part in (status, error.error_code, error.request_id) if part)
    if status == 403:
        return (
            f'The key in JOURNEY_ANTHROPIC_API_KEY may not use "{model}" ({details}). '
            "Check its permissions in the Anthropic Console."
        )
    wording = str(error.api_message).lower()
    advice = next(
        (advice for phrase, advice in _ADVICE.items() if phrase in wording),
        f'Check that "{model}" is a current model with structured output.',
    )
    return f"Anthropic rejected the request ({details}). {advice}"
