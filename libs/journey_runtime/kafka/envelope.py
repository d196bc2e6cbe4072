"""CloudEvents on Kafka: written in binary mode, read in either mode."""

import base64
import json
import os
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple, Self
from uuid import UUID

from journey_contracts.base import MAX_EVENT_BYTES, Event, storable
from journey_runtime.failures import Hopeless

Headers = list[tuple[str, bytes]]

STRUCTURED = "application/cloudevents+json"
_LONGEST_ATTRIBUTE = 255
_WITHOUT_PREFIX = ("content-type", "traceparent")


class MalformedEvent(Hopeless):
    """The message is not an event that we can read."""


class Outgoing(NamedTuple):
    """An event on its way out. Its fields are the outbox's columns."""

    topic: str
    key: str
    id: str
    source: str
    type: str
    time: str
    institution: str
    actor: str
    traceparent: str
    data: bytes

    def headers(self) -> Headers:
        headers = [
            ("ce_specversion", b"1.0"),
            ("ce_id", self.id.encode()),
            ("ce_source", self.source.encode()),
            ("ce_type", self.type.encode()),
            ("ce_time", self.time.encode()),
            ("ce_institution", self.institution.encode()),
            ("ce_actor", self.actor.encode()),
            ("content-type", b"application/json"),
        ]
        if self.traceparent:
            headers.append(("traceparent", self.traceparent.encode()))
        return headers


class Stamp(NamedTuple):
    """What the events of one unit of work have in common."""

    source: str
    time: str
    institution: str
    actor: str

    @classmethod
    def now(cls, service: str, institution: UUID, actor: str) -> Self:
        return cls(f"/journey/{service}", datetime.now(UTC).isoformat(), str(institution), actor)

    def wrap(self, event: Event, traceparent: str, topic: str | None = None) -> Outgoing:
        data = event.__pydantic_serializer__.to_json(event)
        if len(data) > MAX_EVENT_BYTES:
            raise Hopeless(f"a {event.event_type} event of {len(data):,} bytes is over 512 KiB")
        return Outgoing(
            topic or event.topic,
            event.key,
            os.urandom(16).hex(),
            self.source,
            event.event_type,
            self.time,
            self.institution,
            self.actor,
            traceparent,
            data,
        )


@lru_cache(maxsize=256)
def attribute_named(header: str, prefix: str) -> str | None:
    """A sender's framework may add headers of its own, such as `id` or `type`, which are none."""
    is_attribute = header.startswith(prefix) or header in _WITHOUT_PREFIX
    return header.removeprefix(prefix) if is_attribute else None


class CloudEvent(NamedTuple):
    """An event as it arrived. Nothing in it has been checked yet."""

    attributes: dict[str, str]
    data: bytes

    @classmethod
    def from_kafka(cls, headers: Iterable[tuple[str, bytes | None]], value: bytes | None) -> Self:
        attributes = {
            attribute: raw.decode("utf-8", "replace")
            for name, raw in headers
            if raw is not None and (attribute := attribute_named(name, "ce_"))
        }
        return cls.read(attributes, value or b"")

    @classmethod
    def read(cls, attributes: dict[str, str], body: bytes) -> Self:
        """A body with no attributes beside it is taken as structured, whatever its content type."""
        if "specversion" in attributes and STRUCTURED not in attributes.get("content-type", ""):
            return cls(attributes, body)
        try:
            envelope = json.loads(body)
            if not isinstance(envelope, dict):
                raise ValueError
            if "data_base64" in envelope:
                data = base64.b64decode(envelope["data_base64"], validate=True)
            else:
                data = json.dumps(envelope.get("data"), separators=(",", ":")).encode()
        except (ValueError, TypeError, RecursionError):
            raise MalformedEvent(
                "not a CloudEvent: it has neither a specversion header nor a JSON envelope"
            ) from None
        texts = {name: value for name, value in envelope.items() if isinstance(value, str)}
        return cls(attributes | {name: storable(text) for name, text in texts.items()}, data)

    def check(self) -> None:
        if self.attributes.get("specversion") != "1.0":
            raise MalformedEvent('the CloudEvent\'s specversion must be "1.0"')
        for name in ("id", "source", "type"):
            value = self.attributes.get(name)
            if not value or len(value) > _LONGEST_ATTRIBUTE or not value.isprintable():
                raise MalformedEvent(
                    f"the CloudEvent's {name} must be 1 to 255 printable characters"
                )
        if len(self.data) > MAX_EVENT_BYTES:
            raise MalformedEvent(
                f"the event's data is {len(self.data):,} bytes, and the limit is 512 KiB"
            )
