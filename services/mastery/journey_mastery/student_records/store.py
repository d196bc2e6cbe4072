from collections.abc import AsyncIterator, Collection
from datetime import datetime
from uuid import UUID

from journey_contracts.attempts import StudentRecordsChanged
from journey_contracts.base import Event, next_version
from journey_contracts.students import Erasure, outside_mark
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column
from journey_runtime.read_models import published_state
from journey_school.erasure.store import IMPORTED_RECORDS, forget_imported

_EXPORTED_WHOLE = "exposures", "outcomes", "alerts", "interventions"
EXPORT_QUERIES = {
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
    **{table: f"SELECT * FROM {table} WHERE student = $1" for table in _EXPORTED_WHOLE},
}
_STATE = "id AS student, has_records, records_version AS version"


async def publish_who_has_records(work: Work, students: Collection[UUID | None]) -> None:
    """Tells accounts of those who gained their first or lost their last. Hold the attempts lock."""
    if not students:
        return
    query = f"""
        UPDATE students
        SET has_records = NOT has_records, records_version = greatest(records_version + 1, $2)
        WHERE id = ANY($1) AND has_records <> holds_records_of(id) RETURNING {_STATE}
    """
    for event in await fetch_all(work.db, StudentRecordsChanged, query, students, next_version()):
        work.publish(event)


async def republish(work: Work) -> AsyncIterator[Event]:
    async for task in published_state(work):
        yield task
    query = f"SELECT {_STATE} FROM students WHERE records_version > 0"
    for state in await fetch_all(work.db, StudentRecordsChanged, query):
        yield state


async def delete_student(work: Work, student: UUID) -> None:
    for table in ("roster_ids", "learners", "estimates", "graph_days", *_EXPORTED_WHOLE):
        await work.db.execute(f"DELETE FROM {table} WHERE student = $1", student)
    await work.db.execute("DELETE FROM students WHERE id = $1", student)
    query = "UPDATE exams SET students = array_remove(students, $1) WHERE $1 = ANY(students)"
    await work.db.execute(query, student)


async def graph_aggregates_of(work: Work, student: UUID) -> list[str]:
    query = """
        SELECT aggregate FROM graph_sync WHERE institution = $1 AND (
            aggregate = 'student/' || $2
            OR aggregate ^@ ('mastery/' || $2) OR aggregate ^@ ('attempts/' || $2))
    """
    return await fetch_column(work.db, query, work.institution, str(student))


async def delete_attempts(work: Work, student: UUID, erasure: Erasure) -> list[UUID]:
    """Returns their exams. An outside id may be reused, so only its past attempts are barred."""
    query = """
        SELECT id, system, name, $1 IN (target, own) AS is_theirs FROM aliases
        WHERE kind = 'student' AND ($1 IN (target, own) OR target IS NULL)
    """
    marks = set(erasure.outside_marks)
    ends = dict[UUID, datetime]()
    for alias, system, name, is_theirs in await work.db.fetch(query, student):
        mark = outside_mark(work.institution, system, name)
        if is_theirs or mark in marks:
            marks.add(mark)
            ends[alias] = datetime.max if is_theirs else erasure.at  # noqa: DTZ901
    query = """
        INSERT INTO erased_ids AS old (mark, until) SELECT unnest($1::uuid[]), $2
        ON CONFLICT (institution, mark) DO UPDATE SET until = greatest(old.until, $2)
    """
    await work.db.execute(query, marks, erasure.at)
    await work.db.execute("SELECT set_config('journey.erasing', 'on', true)")
    query = """
        WITH dropped AS (
            DELETE FROM attempts USING unnest($1::uuid[], $2::timestamptz[]) AS ends (alias, until)
            WHERE student_alias = alias AND at <= until RETURNING exam)
        SELECT DISTINCT exam FROM dropped WHERE exam IS NOT NULL
    """
    dropped = await work.db.fetch(query, list(ends), list(ends.values()))
    query = """
        DELETE FROM aliases WHERE id = ANY($1)
        AND NOT EXISTS (SELECT FROM attempts WHERE student_alias = aliases.id)
    """
    await work.db.execute(query, list(ends))
    await forget_imported(work, list(ends))
    return [row["exam"] for row in dropped]
