from collections.abc import Collection
from uuid import UUID

from journey_contracts.attempts import StudentRecordsChanged
from journey_contracts.base import next_version
from journey_runtime import Work
from journey_runtime.postgres import fetch_all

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


async def published_states(work: Work) -> list[StudentRecordsChanged]:
    query = f"SELECT {_STATE} FROM students WHERE records_version > 0"
    return await fetch_all(work.db, StudentRecordsChanged, query)
