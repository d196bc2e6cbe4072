"""From a Kafka record to a typed event, and who it came from."""

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from pydantic import ValidationError

from journey_contracts.base import Event, storable
from journey_contracts.external import EXTERNAL_TOPICS, ExternalEvent, Sender
from journey_runtime.failures.validation import invalid_fields
from journey_runtime.kafka.envelope import CloudEvent, MalformedEvent
from journey_runtime.kafka.unreadable_records import UnreadableRecord


class Delivery(NamedTuple):
    event: Event
    mark: str
    """The same for every copy of this event."""
    institution: UUID
    actor: str
    traceparent: str
    time: str
    sender: Sender | None
    """Set for an event from outside, which must be answered."""
    record: Any

    @property
    def happened_at(self) -> datetime:
        """The event's own time, or else when Kafka got it."""
        try:
            return datetime.fromisoformat(self.time).astimezone(UTC)
        except ValueError:
            return datetime.fromtimestamp(self.record.timestamp / 1000, UTC)


@lru_cache(maxsize=4096)
def _uuid(text: str) -> UUID:
    return UUID(text)


def external_origin(topic: str) -> tuple[UUID, UUID] | None:
    """The institution and the integration that a topic belongs to."""
    if not topic.startswith(EXTERNAL_TOPICS):
        return None
    try:
        institution, integration, _ = topic.removeprefix(EXTERNAL_TOPICS).split(".")
        return _uuid(institution), _uuid(integration)
    except ValueError:
        return None


def sender_of(integration: UUID, attributes: Mapping[str, str]) -> Sender:
    source, event_id = (storable(attributes.get(name, ""))[:255] for name in ("source", "id"))
    return Sender(integration=integration, event_source=source, event_id=event_id)


def read_event(message: CloudEvent, types: Mapping[str, type[Event]]) -> Event:
    message.check()
    name = message.attributes["type"]
    if name not in types:
        raise MalformedEvent(f"the type {name} is not taken here; expected {' or '.join(types)}")
    try:
        return types[name].model_validate_json(message.data)
    except ValidationError as error:
        raise MalformedEvent(f"not a valid {name}: {invalid_fields(error)}") from None


def decode(record: Any, topic: str, types: Mapping[str, type[Event]]) -> Delivery:
    if isinstance(record, UnreadableRecord):
        raise MalformedEvent(record.cause)
    message = CloudEvent.from_kafka(record.headers, record.value)
    event = read_event(message, types)
    attributes = message.attributes
    mark = f"{attributes['source']}\x1f{attributes['id']}"
    sender = None
    if isinstance(event, ExternalEvent) and topic not in event.topics():
        # What an outside event says of its own school or actor counts for nothing.
        origin = external_origin(topic)
        if origin is None or not topic.endswith(f".{event.channel}"):
            raise MalformedEvent(
                f"{event.event_type} belongs on an integration's {event.channel} topic"
            )
        institution, integration = origin
        actor = f"integration:{integration}"
        mark = f"{integration}\x1f{mark}"
        sender = sender_of(integration, attributes)
    else:
        if event.topic != topic:
            raise MalformedEvent(f"this event belongs on {event.topic}, and came on {topic}")
        try:
            institution = _uuid(attributes.get("institution", ""))
        except ValueError:
            raise MalformedEvent(
                "the CloudEvent's institution is missing or is not a UUID"
            ) from None
        actor = attributes.get("actor", "")
    traceparent = attributes.get("traceparent", "")
    if len(traceparent) != 55 or not traceparent.isprintable():
        traceparent = ""
    time = attributes.get("time", "")
    return Delivery(event, mark, institution, actor, traceparent, time, sender, record)
