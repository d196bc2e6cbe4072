"""The tables on students that all such services have: tombstones, imports and stored replies."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.students import StudentChanged, StudentRecords
from journey_runtime import Work
from journey_runtime.postgres import fetch_column

# For the export of a service that imports anything about students.
IMPORTED_RECORDS = """
    SELECT kind, imported_at, shown AS change, undone
    FROM import_changes JOIN import_records ON import_records.id = import
    WHERE $1 = ANY(students) ORDER BY imported_at, position
"""


async def keep_tombstone(work: Work, tombstone: StudentChanged) -> bool:
    """Whether it is news."""
    query = """
        INSERT INTO erased_students (student, tombstone) VALUES ($1, $2)
        ON CONFLICT DO NOTHING RETURNING true
    """
    return bool(await work.db.fetchval(query, tombstone.student, tombstone))


async def erased_among(work: Work, students: Sequence[UUID]) -> set[UUID]:
    query = "SELECT student FROM erased_students WHERE student = ANY($1)"
    return set(await fetch_column(work.db, query, students))


async def forget_replies(work: Work, student: UUID) -> None:
    """Those that are kept for an Idempotency-Key, and what the records of imports say of them."""
    query = "DELETE FROM idempotent_replies WHERE actor = $1 OR strpos(reply, $1) > 0"
    await work.db.execute(query, str(student))
    await forget_imported(work, [student])


async def forget_imported(work: Work, ids: Sequence[UUID]) -> None:
    """So no undo can bring them back. The ids are a student's own, or those of their aliases."""
    query = """
        WITH dropped AS (DELETE FROM import_changes WHERE students && $1 RETURNING import)
        DELETE FROM idempotent_replies USING (SELECT DISTINCT import FROM dropped) AS imports
        WHERE strpos(reply, import::text) > 0
    """
    await work.db.execute(query, ids)


async def records_of(work: Work, student: UUID, queries: Mapping[str, str]) -> StudentRecords:
    """The rows of each query, in which $1 is the student."""
    return {
        name: await work.db.fetchval(
            f"SELECT coalesce(jsonb_agg(to_jsonb(r) - 'institution'), '[]') FROM ({query}) AS r",
            student,
        )
        for name, query in queries.items()
    }
