"""What a vendor's API must do. Each vendor has a file here, which alone imports its SDK."""

from dataclasses import dataclass
from typing import Protocol

from journey_llm.requests import Listener, LlmRequest, T
from journey_llm.usage import Usage


@dataclass(frozen=True, repr=False)
class Completion:
    """A reply as it arrived, before it is priced and checked against its schema."""

    text: str
    usage: Usage


class LlmProvider(Protocol):
    label: str
    """As messages to users name its models."""

    async def complete(self, request: LlmRequest[T], listen: Listener | None) -> Completion:
        """Raises Unavailable if waiting may help, a BadReply, or another Hopeless."""

    async def close(self) -> None: ...
