"""Where a topic is taught. embed finds the passages, and insights places them in the curriculum."""

import datetime
from uuid import UUID

from journey_contracts.base import Event, Model
from journey_contracts.courses import Course
from journey_contracts.documents import Place

# With titles and headings shortened, this many fit in one event.
MOST_TOPIC_PASSAGES = 300


class TopicPassage(Place):
    chunk: UUID
    document: UUID
    document_title: str
    course: UUID
    names_topic: bool
    """False if it was judged to be about the topic without having its words or a synonym."""


class FoundTopic(Model):
    topic: str
    names: tuple[str, ...]
    """The topic and its synonyms, folded."""
    passages: tuple[TopicPassage, ...]
    has_more: bool
    warnings: tuple[str, ...]


class TopicObjective(Model):
    id: UUID
    text: str


class TopicLesson(Model):
    """One class session's part in a topic, or a course's part that is in none of its sessions."""

    course: Course
    session: UUID | None
    session_title: str | None
    week: int | None
    date: datetime.date | None
    hours: float | None
    """Of the whole session. Null if no one has stated them."""
    methods: list[str]
    """The names of its instructional methods, the main one first."""
    keywords: list[str]
    """Those of the session's that name the topic."""
    objectives: list[TopicObjective]
    passages: list[TopicPassage]
    questions: list[UUID]
    """Approved items that assess one of these objectives, or target the topic's concepts."""

    @property
    def sources(self) -> list[str]:
        """For each document, such as "Adrenals: slide 4, slide 7"."""
        places: dict[tuple[UUID, str], dict[str, None]] = {}
        for passage in self.passages:
            document = passage.document, passage.document_title
            places.setdefault(document, {})[passage.where] = None
        return [
            f"{title}: {', '.join(filter(None, within))}".removesuffix(": ")
            for (_, title), within in places.items()
        ]


class TopicTeaching(Model):
    topic: str
    taught: bool
    """Whether a passage teaches it, confirmed or not. An objective alone does not count."""
    summary: str
    lessons: list[TopicLesson]
    warnings: list[str]
    """Why the list may be incomplete."""


class TopicSearchRequested(Event):
    """Asks embed for the passages that teach one of a report's topics."""

    event_type = "journey.topic-search.requested.v1"
    keyed_by = "report"
    senders = ("insights",)

    report: UUID
    position: int
    query: str
    courses: tuple[UUID, ...]


class TopicSearchAnswered(Event):
    """The passages that teach one of a report's topics."""

    event_type = "journey.topic-search.answered.v1"
    keyed_by = "report"
    senders = ("embed",)

    report: UUID
    position: int
    found: FoundTopic
