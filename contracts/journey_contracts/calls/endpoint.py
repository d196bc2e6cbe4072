"""The declaration of one call between services, which its server and its callers both use."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from journey_contracts.base import Model

Request = TypeVar("Request", bound=Model)
Reply = TypeVar("Reply")


@dataclass(frozen=True)
class Endpoint(Generic[Request, Reply]):
    """Always a POST of JSON. The gateway does not serve it."""

    owner: str
    path: str
    request: type[Request]
    reply: type[Reply]
    callers: tuple[str, ...]
    """The services that may call it."""
    largest_body: int = 1024 * 1024
    timeout_seconds: float = 60
