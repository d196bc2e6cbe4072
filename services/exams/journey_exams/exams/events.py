"""What other services, the graph and students are told of an exam."""

from collections.abc import Collection
from datetime import UTC
from uuid import UUID

from journey_contracts.attempts import ExamChanged, ExamQuestion, ExamTermChanged
from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_exams.exams.exam import Exam
from journey_runtime import Work


def exam_changed(exam: Exam) -> ExamChanged:
    window = exam.publication
    return ExamChanged(
        exam=exam.id,
        version=exam.version,
        course=exam.course,
        title=exam.title,
        opens_at=window.opens_at if window else None,
        closes_at=window.closes_at if window else None,
        students=exam.students,
        pass_mark=window.pass_mark if window else None,
        questions=tuple(ExamQuestion(**dict(question)) for question in exam.questions),
    )


def term_changed(exam: Exam) -> ExamTermChanged:
    offering = exam.publication.audience.offering if exam.publication else None
    return ExamTermChanged(exam=exam.id, version=exam.version, offering=offering)


def exam_patch(exam: Exam) -> Patch:
    aggregate = f"exam/{exam.id}"
    ref = Ref("Exam", str(exam.id))
    if (window := exam.publication) is None:
        return Patch(aggregate=aggregate)
    facts: dict[str, Property] = {"name": exam.title, "course": str(exam.course)}
    facts["opens_at"] = window.opens_at.astimezone(UTC).isoformat()
    proof: dict[str, Property] = {
        "verified_by": str(window.published_by),
        "verified_at": window.published_at.isoformat(),
    }
    items = (
        Ref("AssessmentItem", f"{question.item}/{question.version}")
        for question in exam.questions
        if not question.dropped
    )
    edges = tuple(Edge(start=ref, type="INCLUDES", end=item, properties=proof) for item in items)
    return Patch(aggregate=aggregate, nodes=(Node(ref=ref, properties=facts),), edges=edges)


def notify_students(
    work: Work, students: Collection[UUID], exam: Exam, kind: NotificationKind, news: str, body: str
) -> None:
    if students:
        work.publish(
            NotificationRequested(
                kind=kind,
                people=tuple(sorted(students)),
                course=exam.course,
                title=f"{news}: {exam.title}",
                body=body,
                link="/v1/me/exams",
                about=str(exam.id),
            )
        )
