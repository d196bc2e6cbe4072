from uuid import UUID

from journey_runtime import Work
from journey_runtime.postgres import fetch_column

EXPORT_QUERIES = {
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


async def exams_naming(work: Work, student: UUID) -> list[UUID]:
    query = """
        SELECT id FROM exams WHERE $1 = ANY(students) OR extra_time ? $1::text
        OR id IN (SELECT exam FROM sittings WHERE student = $1) ORDER BY id
    """
    return await fetch_column(work.db, query, student)


async def delete_student(work: Work, student: UUID) -> None:
    for query in (
        "SELECT FROM sittings WHERE student = $1 FOR UPDATE",
        "DELETE FROM answers WHERE sitting IN (SELECT id FROM sittings WHERE student = $1)",
        "DELETE FROM sittings WHERE student = $1",
        "DELETE FROM students WHERE id = $1",
    ):
        await work.db.execute(query, student)
