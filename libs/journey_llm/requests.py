"""What is asked of Claude and what comes back. Importing this loads no SDK."""

import hashlib
import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Generic, Literal, Protocol, TypeVar

from pydantic import BaseModel, NonNegativeFloat

from journey_contracts.base import Model
from journey_runtime import Hopeless

T = TypeVar("T", bound=BaseModel)

# Takes each piece of a reply's text as it arrives.
Listener = Callable[[str], Awaitable[None]]
Effort = Literal["low", "medium", "high", "xhigh", "max"]


@dataclass(frozen=True, repr=False)
class Image:
    media_type: Literal["image/png", "image/jpeg"]
    data: bytes


@dataclass(frozen=True, repr=False)  # A repr would carry document text into logs.
class LlmRequest(Generic[T]):
    system: str
    user: str
    reply: type[T]
    max_tokens: int
    """Thinking counts towards it."""
    model: str
    effort: Effort | None = None
    images: tuple[Image, ...] = ()
    hints: str = ""
    """Context that keeps changing. It is sent before `user`, but is not worth paying again for."""

    @property
    def fingerprint(self) -> str:
        """A hash of everything that affects the reply, but the hints."""
        schema = self.reply.model_json_schema()
        parts = [self.model, self.effort, self.max_tokens, self.system, self.user, schema]
        parts += [hashlib.sha256(image.data).hexdigest() for image in self.images]
        # Keys stay unsorted, because Claude fills fields in the schema's order.
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


class Usage(Model):
    model: str
    input_tokens: int
    """Those of the prompt that were neither written to the prompt cache nor read from it."""
    output_tokens: int
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    dollars: float | None = None
    """None for a model with no price."""

    @property
    def prompt_tokens(self) -> int:
        return self.input_tokens + self.cache_write_tokens + self.cache_read_tokens


class Price(Model):
    """Dollars for a million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_write_factor: NonNegativeFloat = 1.25
    cache_read_factor: NonNegativeFloat = 0.1
    long_prompt_tokens: int = 100_000
    long_prompt_factor: NonNegativeFloat = 1
    """Multiplies the whole bill when the prompt is longer than long_prompt_tokens."""

    def dollars(self, usage: Usage) -> float:
        prompt = (
            usage.input_tokens
            + usage.cache_write_tokens * self.cache_write_factor
            + usage.cache_read_tokens * self.cache_read_factor
        )
        factor = self.long_prompt_factor if usage.prompt_tokens > self.long_prompt_tokens else 1
        return factor * (prompt * self.input + usage.output_tokens * self.output) / 1_000_000


DEFAULT_PRICES: Mapping[str, Price] = {
    "claude-haiku-4-5": Price(input=1, output=5),
    "claude-haiku-5-5": Price(input=0.1, output=0.5, long_prompt_factor=5),
    "claude-sonnet-5-6": Price(input=2, output=10),
    "claude-opus-5-5": Price(input=4, output=20),
    "claude-opus-5-6": Price(input=4, output=20),
}


@dataclass(frozen=True, repr=False)
class Answer(Generic[T]):
    value: T
    usage: Usage


class Llm(Protocol):
    """Puts a question to Claude. It raises what Claude.ask raises, and may reply from a cache."""

    async def __call__(self, question: LlmRequest[T]) -> T: ...


class BadReply(Hopeless):
    """Claude replied, and was paid, but the reply can't be used."""

    def __init__(self, cause: str, usage: Usage) -> None:
        super().__init__(cause)
        self.usage = usage


class Refused(BadReply):
    def __init__(self, category: str | None, usage: Usage) -> None:
        policy = f' under its "{category}" safety policy' if category else ""
        super().__init__(f"Claude refused to answer{policy}.", usage)
        self.category = category


class CutOff(BadReply):
    """The reply ran into max_tokens or the end of the context window."""


class Malformed(BadReply):
    """The reply does not fit the schema."""
