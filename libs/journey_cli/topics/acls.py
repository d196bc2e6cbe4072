"""The least that each of Kafka's users must be allowed."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from journey_contracts.catalogue import EVENTS
from journey_contracts.external import EXTERNAL_TOPICS, ExternalEvent
from journey_contracts.graph import PatchIssued
from journey_runtime import Service
from journey_runtime.kafka.client import DEAD_LETTERS

_ALL_OURS = "journey."
_UPKEEP = "Create", "Alter", "DescribeConfigs", "AlterConfigs", "Read", "Write"


class Acl(NamedTuple):
    """Its name is without the installation's prefix."""

    user: str
    operation: str
    resource: Literal["topic", "group"]
    name: str
    is_prefix: bool = False


def acls_of(services: Sequence[Service], topics: Collection[str]) -> list[Acl]:
    found = [Acl("journey-operator", operation, "topic", _ALL_OURS, True) for operation in _UPKEEP]
    found.append(Acl("journey-operator", "Read", "group", _ALL_OURS, True))
    for service in (candidate for candidate in services if candidate.uses_kafka):
        found += sorted(set(_of_service(service)))
    for topic in sorted(name for name in topics if name.startswith(EXTERNAL_TOPICS)):
        *_, integration, channel = topic.split(".")
        user = f"integration-{integration}"
        found.append(Acl(user, "Read" if channel == "results" else "Write", "topic", topic))
        if channel == "results":
            found.append(Acl(user, "Read", "group", f"{user}.", True))
    return found


def _of_service(service: Service) -> Iterator[Acl]:
    user = f"journey-{service.name}"
    for kind in (subscription.event for subscription in service.subscriptions):
        yield Acl(user, "Read", "group", f"journey.{service.name}.", True)
        yield from (Acl(user, "Read", "topic", topic) for topic in kind.topics())
        if issubclass(kind, ExternalEvent):
            yield Acl(user, "Read", "topic", EXTERNAL_TOPICS, True)
    if service.syncs_graph:
        # It resends every owner's patches, and sends dead letters back to their topics.
        yield Acl(user, "Write", "topic", _ALL_OURS, True)
        yield Acl(user, "Read", "topic", DEAD_LETTERS)
        yield Acl(user, "Describe", "group", "journey.graph-writer.", True)
        return
    yield Acl(user, "Write", "topic", DEAD_LETTERS)
    for kind in (event for event in EVENTS if service.name in (event.senders or [service.name])):
        for topic in kind.topics():
            if not issubclass(kind, PatchIssued) or topic.endswith(f".{service.name}"):
                yield Acl(user, "Write", "topic", topic)
    if service.name == "accounts":
        # It registers integrations, and passes on what they post and what they are told.
        for operation in ("Create", "Write"):
            yield Acl(user, operation, "topic", EXTERNAL_TOPICS, True)
