from datetime import datetime
from enum import StrEnum
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name


class Scope(StrEnum):
    """One for each of an integration's channels."""

    UPLOADS = "uploads"
    ATTEMPTS = "attempts"
    RESULTS = "results"


class Registered(Model):
    id: UUID
    name: str
    scopes: tuple[Scope, ...]
    """Those of its key. There are none once that is revoked."""
    etag: str = ""
    """It changes with the key."""


class EventResult(Model):
    id: UUID
    event_source: str
    event_id: str
    accepted: bool
    reason: str | None
    document: UUID | None
    answered_at: datetime


class NewKey(Model):
    scopes: tuple[Scope, ...] = Field(default=tuple(Scope), min_length=1)
    """What the key may do: send uploads, send attempts, and read results."""


class NewIntegration(NewKey):
    name: Name


class Integration(Registered):
    topics: dict[str, str]
    """Its Kafka topics for uploads, attempts and results."""
    key: str | None = None
    """Shown once, when it is made."""


class EventReceipt(Model):
    result_url: str
