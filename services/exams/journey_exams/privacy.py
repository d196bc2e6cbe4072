"""exams' part in exporting or erasing a student."""

from uuid import UUID

from journey_exams.papers import store as exams
from journey_runtime import JobRun, Work
from journey_school.erasure import EraseStudent, forget_replies, record_routes

_RECORDS = {
    "sittings": """
        SELECT sittings.*, title AS exam_title FROM sittings LEFT JOIN exams ON exams.id = exam
        WHERE student = $1 ORDER BY started_at
    """,
    "answers": """
        SELECT answers.*, items[number] AS item FROM answers JOIN sittings ON id = sitting
        WHERE student = $1 ORDER BY started_at, number
    """,
    "extra_time": """
        SELECT id AS exam, title, extra_time->$1::uuid::text AS minutes FROM exams
        WHERE extra_time ? $1::uuid::text
    """,
}
_EXAMS = """
    SELECT id FROM exams WHERE $1 = ANY(students) OR extra_time ? $1::text
    OR id IN (SELECT exam FROM sittings WHERE student = $1) ORDER BY id
"""

routes = record_routes(_RECORDS)


async def erase_student(job: EraseStudent, run: JobRun) -> None:
    async with run.finish() as work:
        await _erase(work, job.tombstone.student)


async def _erase(work: Work, student: UUID) -> None:
    await forget_replies(work, student)
    for row in await work.db.fetch(_EXAMS, student):
        exam = await exams.locked(work, row["id"])
        without = exam.changed(
            extra_time={who: extra for who, extra in exam.extra_time.items() if who != student},
            students=exam.students and tuple(who for who in exam.students if who != student),
        )
        if without != exam:
            await exams.save(work, without)
    for query in (
        "SELECT FROM sittings WHERE student = $1 FOR UPDATE",
        "DELETE FROM answers WHERE sitting IN (SELECT id FROM sittings WHERE student = $1)",
        "DELETE FROM sittings WHERE student = $1",
        "DELETE FROM students WHERE id = $1",
    ):
        await work.db.execute(query, student)
