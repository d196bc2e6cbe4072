"""What is asked of a language model, and what comes back."""

import hashlib
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Generic, Literal, Protocol, TypeVar

from pydantic import BaseModel

from journey_llm.usage import Usage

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
        # Keys stay unsorted, because the model fills fields in the schema's order.
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


@dataclass(frozen=True, repr=False)
class LlmReply(Generic[T]):
    value: T
    usage: Usage


class Llm(Protocol):
    """It raises what `LlmClient.ask` raises, and may reply from a cache."""

    async def __call__(self, request: LlmRequest[T]) -> T: ...
