from collections.abc import AsyncIterator, Collection
from datetime import UTC, datetime
from uuid import UUID

from journey_contracts.attempts import ExamChanged, ExamQuestion, ExamTermChanged
from journey_contracts.base import Event, next_version
from journey_contracts.common_events import ActionAudited
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_exams.papers.audiences import students_of
from journey_exams.papers.exam import Exam
from journey_exams.sittings import attempts
from journey_exams.sittings import store as sittings
from journey_runtime import Work, found
from journey_runtime.postgres import fetch_all, fetch_one


async def now(work: Work) -> datetime:
    """The database's clock, so that every replica keeps the same time."""
    moment: datetime = await work.db.fetchval("SELECT clock_timestamp()")
    return moment


async def get(work: Work, exam: UUID) -> Exam | None:
    return await fetch_one(work.db, Exam, "SELECT * FROM exams WHERE id = $1", exam)


async def locked(work: Work, exam: UUID, *, shared: bool = False) -> Exam:
    """Take it before any of its sittings. Those who start or end one share it."""
    await work.lock(f"exam/{exam}", shared=shared)
    return found(await get(work, exam), "exam")


async def published_in(work: Work, courses: Collection[UUID]) -> list[Exam]:
    query = """
        SELECT * FROM exams WHERE course = ANY($1) AND publication IS NOT NULL
        ORDER BY created_at DESC
    """
    return await fetch_all(work.db, Exam, query, courses)


async def holding(work: Work, items: Collection[UUID]) -> list[Exam]:
    query = """
        SELECT * FROM exams
        WHERE course IN (SELECT course FROM items WHERE item = ANY($1)) AND EXISTS (
            SELECT FROM jsonb_array_elements(questions) AS question
            WHERE (question->>'item')::uuid = ANY($1))
        ORDER BY created_at DESC
    """
    return await fetch_all(work.db, Exam, query, list(items))


async def has_sittings(work: Work, exam: UUID) -> bool:
    return bool(await work.db.fetchval("SELECT true FROM sittings WHERE exam = $1 LIMIT 1", exam))


async def count_in_offering(work: Work, offering: UUID) -> int:
    query = "SELECT count(*) FROM exams WHERE (publication->'audience'->>'offering')::uuid = $1"
    count: int = await work.db.fetchval(query, offering)
    return count


async def items_set_for(work: Work, course: UUID, students: set[UUID]) -> set[UUID]:
    exams = [
        it for it in await published_in(work, [course]) if students & await students_of(work, it)
    ]
    return {question.item for each in exams for question in each.questions}


async def items_under_wraps(work: Work, course: UUID, student: UUID) -> set[UUID]:
    """Those of the student's exams with no result yet. Nothing may show them a key of these."""
    query = """
        SELECT *, id IN (SELECT exam FROM sittings WHERE student = $2) AS has_sat FROM exams
        WHERE course = $1 AND publication IS NOT NULL AND release->'scores' = 'false'
    """
    items = set[UUID]()
    for row in await work.db.fetch(query, course, student):
        exam = Exam.model_validate(dict(row))
        if row["has_sat"] or await students_of(work, exam, student):
            items.update(each.item for each in exam.questions)
    return items


async def save(
    work: Work, exam: Exam, action: str | None = None, detail: str | None = None
) -> Exam:
    """An action goes to the audit log."""
    exam = exam.changed(version=next_version(exam.version))
    offering_before = await work.db.fetchval(
        """
        INSERT INTO exams (id, course, title, version, marking, blueprint, questions, publication,
                           extra_time, release, students, created_at, outages)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
        ON CONFLICT (id) DO UPDATE
        SET title = $3, version = $4, marking = $5, blueprint = $6, questions = $7,
            publication = $8, extra_time = $9, release = $10, students = $11, outages = $13
        RETURNING (SELECT (publication->'audience'->>'offering')::uuid FROM exams WHERE id = $1)
        """,
        *(value for _, value in exam),
    )
    work.publish(_change(exam))
    if _term(exam).offering != offering_before:
        work.publish(_term(exam))
    await work.project_changed([_patch(exam)])
    if action:
        work.publish(
            ActionAudited(
                action=f"exam.{action}",
                target=exam.id,
                target_name=exam.title,
                course=exam.course,
                detail=detail,
            )
        )
    return exam


def _change(exam: Exam) -> ExamChanged:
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


def _term(exam: Exam) -> ExamTermChanged:
    offering = exam.publication.audience.offering if exam.publication else None
    return ExamTermChanged(exam=exam.id, version=exam.version, offering=offering)


def _patch(exam: Exam) -> Patch:
    aggregate, ref = f"exam/{exam.id}", Ref("Exam", str(exam.id))
    if (window := exam.publication) is None:
        return Patch(aggregate=aggregate)
    facts: dict[str, Property] = {"name": exam.title, "course": str(exam.course)}
    facts["opens_at"] = window.opens_at.astimezone(UTC).isoformat()
    proof: dict[str, Property] = {
        "verified_by": str(window.published_by),
        "verified_at": window.published_at.isoformat(),
    }
    items = (
        Ref("AssessmentItem", f"{it.item}/{it.version}") for it in exam.questions if not it.dropped
    )
    edges = tuple(Edge(start=ref, type="INCLUDES", end=each, properties=proof) for each in items)
    return Patch(aggregate=aggregate, nodes=(Node(ref=ref, properties=facts),), edges=edges)


async def republish(work: Work) -> AsyncIterator[Event]:
    exams = {each.id: each for each in await fetch_all(work.db, Exam, "SELECT * FROM exams")}
    for exam in exams.values():
        yield _change(exam)
        yield _term(exam)
    for student in await work.db.fetchval("SELECT ARRAY(SELECT DISTINCT student FROM sittings)"):
        for sitting in await sittings.where(
            work, "student = $1 AND (ended_at IS NOT NULL OR mode = 'adaptive')", student
        ):
            if event := attempts.recorded(sitting, exams[sitting.exam] if sitting.exam else None):
                yield event
