"""Where a topic is taught. embed finds the passages, and insights places them in the curriculum."""

import datetime
from uuid import UUID

from journey_contracts.base import Event, Model
from journey_contracts.class_sessions import written_hours
from journey_contracts.courses import Course
from journey_contracts.documents import Place

# With titles and headings shortened, this many fit in one event.
MOST_TOPIC_PASSAGES = 300
TOPIC_COLUMNS = (
    *("Topic", "Course", "Course title", "Session", "Week", "Date", "Hours", "Method"),
    *("Keywords", "Objectives", "Slides and pages", "Questions", "Question ids", "Note"),
)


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
    """Why passages may have been missed."""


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

    def cells(self) -> list[object]:
        return [
            self.course.code,
            self.course.title,
            self.session_title,
            self.week,
            self.date,
            None if self.hours is None else written_hours(self.hours),
            "; ".join(self.methods),
            "; ".join(self.keywords),
            "\n".join(objective.text for objective in self.objectives),
            "\n".join(self.sources),
            len(self.questions),
            " ".join(map(str, self.questions)),
        ]


class TopicTeaching(Model):
    topic: str
    taught: bool
    """Whether a passage teaches it, confirmed or not. An objective alone does not count."""
    is_settled: bool
    """False if no passage was found, and not all could be searched. That is not a no."""
    summary: str
    lessons: list[TopicLesson]
    warnings: list[str]
    """Why the list may be incomplete."""

    def rows(self) -> list[list[object]]:
        """Under `TOPIC_COLUMNS`. The first one's note sums up the answer, even if it is nowhere."""
        blank: list[object] = [None] * (len(TOPIC_COLUMNS) - 2)
        first, *others = [lesson.cells() for lesson in self.lessons] or [blank]
        note = " ".join([self.summary, *self.warnings])
        return [[self.topic, *first, note], *([self.topic, *cells, None] for cells in others)]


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
