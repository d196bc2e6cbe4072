"""A report's answer to "Where do we teach it?", for each topic that the school chose."""

from collections.abc import Sequence

from journey_contracts.class_sessions import written_hours
from journey_contracts.topics import TopicLesson, TopicTeaching
from journey_insights.reports.blocks import Blocks, Prose, ReportCell, table

_LESSON_WIDTHS = {
    "Course": 52,
    "Session": 84,
    "Hours": 36,
    "Method": 62,
    "Objectives": None,
    "Slides and pages": 96,
    "Questions": 52,
}


def topics_section(topics: Sequence[TopicTeaching]) -> Blocks:
    if not topics:
        return
    yield Prose("h1", "Where chosen topics are taught")
    yield Prose(
        "body",
        "Software found these slides and pages by their words and meaning, whether or not faculty "
        "have confirmed them. A mention counts. Hours are those of the whole session, and "
        "questions are approved items.",
    )
    rows = [[ReportCell(topic.topic), _verdict(topic)] for topic in topics]
    yield table({"Topic": 150, "Answer": None}, rows)
    for topic in topics:
        if topic.lessons:
            yield Prose("h2", topic.topic)
            yield table(_LESSON_WIDTHS, [_cells(lesson) for lesson in topic.lessons])


def _verdict(topic: TopicTeaching) -> ReportCell:
    tone = None if topic.lessons else "yellow"
    return ReportCell("\n".join([topic.summary, *topic.warnings]), tone)


def _cells(lesson: TopicLesson) -> list[ReportCell]:
    keywords = [f"Keyword: {keyword}" for keyword in lesson.keywords]
    texts = (
        lesson.course.code,
        "\n".join([lesson.session_title or "In no session", *keywords]),
        "" if lesson.hours is None else written_hours(lesson.hours),
        ", ".join(lesson.methods),
        "\n".join(objective.text for objective in lesson.objectives),
        "\n".join(lesson.sources),
        str(len(lesson.questions)),
    )
    return [ReportCell(text or "–") for text in texts]
