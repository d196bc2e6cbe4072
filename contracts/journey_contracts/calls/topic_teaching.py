"""The steps of "Where do we teach it?", which the gateway takes in a person's name.

As with a student's export, they are functions, since the gateway starts without their owners.
"""

from uuid import UUID

from journey_contracts.base import Model, Name
from journey_contracts.calls.endpoint import Endpoint
from journey_contracts.topics import FoundTopic, TopicTeaching

_CALLERS = ("gateway",)


class TopicScope(Model):
    course: UUID | None = None
    unit: UUID | None = None
    school_year: Name | None = None
    term: UUID | None = None


class TopicRequest(Model):
    topic: Name
    courses: tuple[UUID, ...]


class UnreadDocuments(Model):
    """The titles of those whose latest version search does not have."""

    waiting: tuple[str, ...]
    failed: tuple[str, ...]


class PlacingRequest(Model):
    scope: TopicScope
    found: FoundTopic


def courses_in_scope() -> Endpoint[TopicScope, list[UUID]]:
    return Endpoint("insights", "/internal/topics/courses", TopicScope, list[UUID], _CALLERS)


def topic_passages() -> Endpoint[TopicRequest, FoundTopic]:
    return Endpoint("embed", "/internal/topics/passages", TopicRequest, FoundTopic, _CALLERS)


def unread_documents() -> Endpoint[TopicRequest, UnreadDocuments]:
    return Endpoint("ingest", "/internal/documents/unread", TopicRequest, UnreadDocuments, _CALLERS)


def topic_lessons() -> Endpoint[PlacingRequest, TopicTeaching]:
    return Endpoint("insights", "/internal/topics/lessons", PlacingRequest, TopicTeaching, _CALLERS)
