"""mastery's part in exporting or erasing a student."""

from datetime import datetime
from uuid import UUID

from journey_contracts.graph import Patch
from journey_contracts.roles import PeopleRequest
from journey_contracts.students import Erasure, outside_mark
from journey_mastery import follow_up_store
from journey_runtime import JobRun, Work
from journey_runtime.http import ADMIN, Context
from journey_school.erasure import (
    IMPORTED_RECORDS,
    EraseStudent,
    forget_imported,
    forget_replies,
    record_routes,
)

_RECORDS = {
    "attempts": """
        SELECT outside_id AS id, revision, what.target AS item, what.name AS item_as_sent,
               item_version, exams.title AS exam, at, option, score, held, withdrawn, stands
        FROM attempts JOIN aliases AS whose ON whose.id = student_alias
        JOIN aliases AS what ON what.id = item_alias LEFT JOIN exams ON exams.id = exam
        WHERE whose.target = $1 ORDER BY at, outside_id, revision
    """,
    "mastery": """
        SELECT concept, (SELECT min(name) FROM targets WHERE concept = estimates.concept) AS name,
               probability, low, high, evidence, last_at
        FROM estimates WHERE student = $1 ORDER BY name
    """,
    "outside_ids": "SELECT system, name AS id FROM aliases WHERE target = $1",
    "imports": IMPORTED_RECORDS,
    **{
        table: f"SELECT * FROM {table} WHERE student = $1"
        for table in ("exposures", "outcomes", "alerts", "interventions")
    },
}
_TABLES = (
    *("roster_ids", "learners", "estimates", "graph_days"),
    *("exposures", "outcomes", "alerts", "interventions"),
)

routes = record_routes(_RECORDS)


@routes.post("/internal/students/with-records", ADMIN, public=False)
async def list_students_with_records(body: PeopleRequest, ctx: Context) -> list[UUID]:
    """Accounts asks before it undoes the import that added them."""
    query = """
        SELECT target FROM aliases WHERE target = ANY($1) AND EXISTS (
            SELECT FROM attempts WHERE student_alias = aliases.id AND stands AND NOT withdrawn)
        UNION SELECT student FROM outcomes WHERE student = ANY($1)
        UNION SELECT student FROM interventions WHERE student = ANY($1)
    """
    async with ctx.work() as work:
        return [student for (student,) in await work.db.fetch(query, body.people)]


async def erase_student(job: EraseStudent, run: JobRun) -> None:
    student, erasure = job.tombstone.student, job.tombstone.erased
    assert erasure is not None
    async with run.finish() as work:
        await follow_up_store.lock_attempts(work)
        await _drop_attempts(work, student, erasure)
        for table in _TABLES:
            await work.db.execute(f"DELETE FROM {table} WHERE student = $1", student)
        await work.db.execute("DELETE FROM students WHERE id = $1", student)
        query = "UPDATE exams SET students = array_remove(students, $1) WHERE $1 = ANY(students)"
        await work.db.execute(query, student)
        await forget_replies(work, student)
        query = """
            SELECT aggregate FROM graph_sync WHERE institution = $1 AND (
                aggregate = 'student/' || $2
                OR aggregate ^@ ('mastery/' || $2) OR aggregate ^@ ('attempts/' || $2))
        """
        rows = await work.db.fetch(query, work.institution, str(student))
        await work.project_changed([Patch(aggregate=row["aggregate"]) for row in rows], bulk=True)


async def _drop_attempts(work: Work, student: UUID, erasure: Erasure) -> None:
    """An outside id may go to someone else later, so it is barred only for what came before."""
    query = """
        SELECT id, system, name, $1 IN (target, own) AS is_theirs FROM aliases
        WHERE kind = 'student' AND ($1 IN (target, own) OR target IS NULL)
    """
    marks, ends = set(erasure.outside_marks), dict[UUID, datetime]()
    for alias, system, name, is_theirs in await work.db.fetch(query, student):
        mark = outside_mark(work.institution, system, name)
        if is_theirs or mark in marks:
            marks.add(mark)
            ends[alias] = datetime.max if is_theirs else erasure.at  # noqa: DTZ901
    await work.db.execute(
        """
        INSERT INTO erased_ids AS kept (mark, until) SELECT unnest($1::uuid[]), $2
        ON CONFLICT (institution, mark) DO UPDATE SET until = greatest(kept.until, $2)
        """,
        *(list(marks), erasure.at),
    )
    await work.db.execute("SELECT set_config('journey.erasing', 'on', true)")
    exams = await work.db.fetchval(
        """
        WITH dropped AS (
            DELETE FROM attempts USING unnest($1::uuid[], $2::timestamptz[]) AS ends (alias, until)
            WHERE student_alias = alias AND at <= until RETURNING exam)
        SELECT ARRAY(SELECT DISTINCT exam FROM dropped WHERE exam IS NOT NULL)
        """,
        *(list(ends), list(ends.values())),
    )
    await work.db.execute(
        """
        DELETE FROM aliases WHERE id = ANY($1)
        AND NOT EXISTS (SELECT FROM attempts WHERE student_alias = aliases.id)
        """,
        list(ends),
    )
    await forget_imported(work, list(ends))
    await follow_up_store.analyse(work, exams)
