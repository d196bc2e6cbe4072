from collections.abc import Iterable
from uuid import UUID

from journey_contracts.attempts import StudentRecordsChanged
from journey_contracts.base import derived_id
from journey_contracts.people import Person
from journey_contracts.students import StudentChanged
from journey_runtime import Work
from journey_runtime.postgres import fetch_column
from journey_school.erasure.store import IMPORTED_RECORDS

RECORDS = {
    "audit_log": """
        SELECT * FROM audit_log WHERE $1 IN (target, mentions) OR actor = $1::text ORDER BY at
    """,
    "former_names": "SELECT name, email, until FROM former_names WHERE id = $1 ORDER BY until",
    "imports": IMPORTED_RECORDS,
    "invitations": "SELECT state, problem, invited_at FROM invitations WHERE person = $1",
    "last_sign_in": "SELECT at FROM last_sign_ins WHERE person = $1",
    "mcp_keys": "SELECT name, expires_at FROM mcp_keys WHERE person = $1",
    "outside_sign_ins": "SELECT issuer, subject FROM provider_subjects WHERE person = $1",
}


def address_mark(institution: UUID, email: str) -> UUID:
    return derived_id(institution, "erased address", email)


async def keep_erased_address(work: Work, email: str) -> None:
    query = "INSERT INTO erased_addresses (mark) VALUES ($1) ON CONFLICT DO NOTHING"
    await work.db.execute(query, address_mark(work.institution, email))


async def erased_marks(work: Work) -> set[UUID]:
    """Of the addresses and the outside ids of erased students."""
    query = """
        SELECT mark FROM erased_addresses
        UNION SELECT jsonb_array_elements_text(tombstone->'erased'->'outside_marks')::uuid
              FROM erased_students
    """
    return set(await fetch_column(work.db, query))


async def forget_leftovers(work: Work, student: Person) -> None:
    """An import's remarks name people by their address."""
    await work.db.execute(
        "DELETE FROM idempotent_replies WHERE strpos(reply, $1) > 0", student.email
    )
    await forget_has_records(work, [student.id])


async def forget_has_records(work: Work, students: Iterable[UUID]) -> None:
    """What mastery has said of them. Hold the lock on people.

    A locked row belongs to the event's handler, which waits for that lock and then comes here.
    """
    query = """
        DELETE FROM read_models WHERE (event_type, key, version) IN (
            SELECT event_type, key, version FROM read_models
            WHERE event_type = $1 AND key = ANY($2) FOR UPDATE SKIP LOCKED)
    """
    await work.db.execute(query, StudentRecordsChanged.event_type, list(map(str, students)))


async def tombstones(work: Work) -> list[StudentChanged]:
    rows = await work.db.fetch("SELECT tombstone FROM erased_students")
    return [StudentChanged.model_validate(row["tombstone"]) for row in rows]
