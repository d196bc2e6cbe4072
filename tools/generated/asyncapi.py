"""The AsyncAPI document: each event's channel and headers, and the services that consume it."""

import inspect
from collections.abc import Sequence
from importlib import metadata

from journey_contracts.base import Event
from journey_contracts.catalogue import EVENTS
from journey_contracts.external import ExternalEvent, OutsideEventAnswered, external_topic
from journey_runtime import Service
from tools.generated.compatibility import Schema

_INTRODUCTION = (
    "Every message is a CloudEvent of at most 512 KiB, keyed by its aggregate. Services write the "
    "binary mode, which is shown here, and also read the structured mode. Readers must ignore "
    "unknown fields. JOURNEY_KAFKA_PREFIX, if set, goes before every address."
)
_RESULTS = "journey.outside.results"


def document(services: Sequence[Service]) -> Schema:
    channels = {event.event_type: _channel(event) for event in EVENTS}
    channels[_RESULTS] = _outside_channel("results") | _carrying(OutsideEventAnswered)
    for event in EVENTS:
        if issubclass(event, ExternalEvent) and event.topics():
            own = {"address": event.event_type, "description": "The same, from our own services."}
            channels[f"{event.event_type}.own"] = own | _carrying(event)
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "Journey OS events",
            "version": metadata.version("journey-os"),
            "description": _INTRODUCTION,
        },
        "defaultContentType": "application/json",
        "channels": channels,
        "operations": {
            f"{service.name}.{event.event_type}": _receiving(service, event)
            for service in services
            for event in dict.fromkeys(subscription.event for subscription in service.subscriptions)
        },
        "components": {"messages": {event.event_type: _message(event) for event in EVENTS}},
    }


def _channel(event: type[Event]) -> Schema:
    if issubclass(event, ExternalEvent):
        place = _outside_channel(event.channel)
    elif event.topics() == [event.event_type]:
        place = {"address": event.event_type}
    else:
        owners = [topic.removeprefix(f"{event.event_type}.") for topic in event.topics()]
        place = {
            "address": f"{event.event_type}.{{owner}}",
            "parameters": {"owner": {"description": "The service that sends it.", "enum": owners}},
        }
    return place | _carrying(event) | {"x-lane": event.lane}


def _outside_channel(name: str) -> Schema:
    return {
        "address": external_topic("{institution}", "{integration}", name),
        "description": f"One integration's {name}. Registering the integration makes the topic.",
        "parameters": {
            "institution": {"description": "The institution's id."},
            "integration": {"description": "The integration's id."},
        },
    }


def _carrying(event: type[Event]) -> Schema:
    return {"messages": {event.event_type: {"$ref": f"#/components/messages/{event.event_type}"}}}


def _receiving(service: Service, event: type[Event]) -> Schema:
    return {
        "action": "receive",
        "channel": {"$ref": f"#/channels/{event.event_type}"},
        "tags": [{"name": service.name}],
    }


def _message(event: type[Event]) -> Schema:
    return {
        "name": event.event_type,
        "title": event.__name__,
        "description": inspect.cleandoc(event.__doc__ or ""),
        "headers": _headers(event),
        "payload": {"$ref": f"events/{event.event_type}.json"},
    }


def _headers(event: type[Event]) -> Schema:
    headers = {
        "ce_specversion": {"const": "1.0"},
        "ce_id": _text("With the source, it tells a repeat from a new event."),
        "ce_source": _text("The sender. A service is /journey/NAME."),
        "ce_type": {"const": event.event_type},
    }
    # An outside event's topic says which school and which integration it is from.
    if not issubclass(event, ExternalEvent):
        headers["ce_institution"] = _text("The institution's id.") | {"format": "uuid"}
        headers["ce_actor"] = _text("The person, service or integration that caused it.")
    optional = {
        "ce_time": _text("When it happened.") | {"format": "date-time"},
        "content-type": _text("application/json"),
        "traceparent": _text("The W3C trace context."),
    }
    return {"type": "object", "required": list(headers), "properties": headers | optional}


def _text(description: str) -> dict[str, str]:
    return {"type": "string", "description": description}
