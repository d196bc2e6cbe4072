from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.base import next_version
from journey_exams.exams.audiences import students_of
from journey_exams.exams.events import exam_changed, exam_patch, term_changed
from journey_exams.exams.exam import Exam
from journey_exams.exams.schemas import ExamSummary
from journey_runtime import Work, found
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_mapping, fetch_one


async def get(work: Work, exam: UUID, *, lock: bool = False, shared: bool = False) -> Exam | None:
    """Lock an exam before any of its sittings. Starting or ending a sitting shares the lock."""
    if lock:
        await work.lock(f"exam/{exam}", shared=shared)
    return await fetch_one(work.db, Exam, "SELECT * FROM exams WHERE id = $1", exam)


async def locked(work: Work, exam: UUID, *, shared: bool = False) -> Exam:
    return found(await get(work, exam, lock=True, shared=shared), "exam")


async def published_in(work: Work, courses: Collection[UUID]) -> list[Exam]:
    query = """
        SELECT * FROM exams WHERE course = ANY($1) AND publication IS NOT NULL
        ORDER BY created_at DESC
    """
    return await fetch_all(work.db, Exam, query, courses)


async def all_exams(work: Work) -> list[Exam]:
    return await fetch_all(work.db, Exam, "SELECT * FROM exams")


async def list_exams(
    work: Work, courses: Collection[UUID] | None, window: Window
) -> list[ExamSummary]:
    where = WhereClause()
    where.among("course", courses)
    order = window.falling("created_at", "exams", where)
    query = f"SELECT id, course, title, publication, release FROM exams WHERE {where} {order}"
    return await fetch_all(work.db, ExamSummary, query, *where.values)


async def exam_titles(work: Work, exams: Sequence[UUID]) -> dict[UUID, str]:
    return await fetch_mapping(work.db, "SELECT id, title FROM exams WHERE id = ANY($1)", exams)


async def delete(work: Work, exam: UUID) -> None:
    await work.db.execute("DELETE FROM exams WHERE id = $1", exam)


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


async def items_set_for(work: Work, course: UUID, students: set[UUID]) -> set[UUID]:
    items = set[UUID]()
    for exam in await published_in(work, [course]):
        if students & await students_of(work, exam):
            items.update(question.item for question in exam.questions)
    return items


async def items_awaiting_results(work: Work, course: UUID, student: UUID) -> set[UUID]:
    """The items of the student's exams that have no result yet. Their keys must stay hidden."""
    query = """
        SELECT *, id IN (SELECT exam FROM sittings WHERE student = $2) AS has_sat FROM exams
        WHERE course = $1 AND publication IS NOT NULL AND release->'scores' = 'false'
    """
    items = set[UUID]()
    for row in await work.db.fetch(query, course, student):
        exam = Exam.model_validate(dict(row))
        if row["has_sat"] or await students_of(work, exam, student):
            items.update(question.item for question in exam.questions)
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
    work.publish(exam_changed(exam))
    if term_changed(exam).offering != offering_before:
        work.publish(term_changed(exam))
    await work.project_changed([exam_patch(exam)])
    if action:
        work.audit(f"exam.{action}", exam.id, exam.title, course=exam.course, detail=detail)
    return exam
