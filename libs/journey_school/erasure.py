"""What each service that holds students' data does for an export or an erasure."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from uuid import UUID

from journey_contracts.calls.student_export import ExportPart, ExportRequest, export_part
from journey_contracts.students import StudentChanged, StudentRecords
from journey_runtime import Job, Work
from journey_runtime.http import ADMIN, Context, Routes

# For the export of a service that imports anything about students.
IMPORTED_RECORDS = """
    SELECT kind, imported_at, shown AS change, undone
    FROM import_changes JOIN import_records ON import_records.id = import
    WHERE $1 = ANY(students) ORDER BY imported_at, position
"""
# No token lasts longer.
_STRAGGLERS = timedelta(hours=1, minutes=1)


class EraseStudent(Job):
    """It runs at once, and again later for what a job or a token has written in between."""

    tombstone: StudentChanged


async def obey_erasures(work: Work, changes: Sequence[StudentChanged]) -> list[StudentChanged]:
    """Queues the erasures among them. Returns the changes of students who are not erased."""
    # Or another replica could store a change of someone whose tombstone it can't see yet.
    await work.lock("students")
    for tombstone in (change for change in changes if change.erased):
        if await keep_tombstone(work, tombstone):
            for delay in (timedelta(), _STRAGGLERS):
                work.queue(EraseStudent(tombstone=tombstone), delay=delay)
    gone = await erased_among(work, [change.student for change in changes])
    return [change for change in changes if change.student not in gone]


async def keep_tombstone(work: Work, tombstone: StudentChanged) -> bool:
    """Whether it is news."""
    query = """
        INSERT INTO erased_students (student, tombstone) VALUES ($1, $2)
        ON CONFLICT DO NOTHING RETURNING true
    """
    return bool(await work.db.fetchval(query, tombstone.student, tombstone))


async def erased_among(work: Work, students: Sequence[UUID]) -> set[UUID]:
    query = "SELECT student FROM erased_students WHERE student = ANY($1)"
    return {row["student"] for row in await work.db.fetch(query, students)}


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


def record_routes(queries: Mapping[str, str]) -> Routes:
    """Where the gateway fetches this service's part of an export."""
    routes = Routes("privacy")

    @routes.serve(export_part(), ADMIN)
    async def export_records(body: ExportRequest, ctx: Context) -> ExportPart:
        async with ctx.work() as work:
            return ExportPart(records=await records_of(work, body.student, queries))

    return routes
