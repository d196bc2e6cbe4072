"""What people, courses and the school were called. None of it goes through Kafka."""

from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from journey_runtime import Work
from journey_runtime.postgres import fetch_column

ERASED = "An erased student"
_ERASED_ADDRESS = "that of an erased student"


class FormerName(NamedTuple):
    id: UUID
    name: str
    email: str | None = None
    code: str | None = None


async def keep_replaced(work: Work, names: Iterable[FormerName]) -> None:
    """This work's own entries get the new names."""
    # A work is stamped before it has its lock, so a later one may have the earlier time.
    query = """
        INSERT INTO former_names (id, name, email, code, until)
        SELECT $1, $2, $3, $4, greatest($5, max(until) + interval '1 microsecond')
        FROM former_names WHERE id = $1 AND isfinite(until)
    """
    await work.db.executemany(query, [(*name, work.stamped_at) for name in names])


async def keep_removed(work: Work, names: Iterable[FormerName]) -> None:
    query = """
        INSERT INTO former_names (id, name, email, code, until) VALUES ($1, $2, $3, $4, 'infinity')
    """
    await work.db.executemany(query, list(names))


async def removed_with(work: Work, email: str) -> list[UUID]:
    """The accounts with this address that undoing an import has removed."""
    query = "SELECT id FROM former_names WHERE until = 'infinity' AND email = $1"
    return await fetch_column(work.db, query, email)


async def forget_student(work: Work, student: FormerName, removed: list[UUID]) -> list[FormerName]:
    """Gives all that they have been called, but for names that have gone to someone else."""
    query = """
        WITH forgotten AS (DELETE FROM former_names WHERE id = ANY($1) RETURNING *)
        SELECT id, name, email FROM forgotten WHERE email NOT IN (
            SELECT email FROM people WHERE id <> ALL($1))
    """
    rows = await work.db.fetch(query, [student.id, *removed])
    names = [student, *(FormerName(*row) for row in rows)]
    await keep_removed(work, [FormerName(account, ERASED) for account in removed])
    # A mistaken roster may have put their name and address on another's account for a while.
    query = """
        UPDATE former_names SET email = $3, name = CASE WHEN name = $2 THEN $4 ELSE name END
        WHERE email = $1
    """
    await work.db.execute(query, student.email, student.name, _ERASED_ADDRESS, ERASED)
    return names
