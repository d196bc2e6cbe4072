from collections.abc import Collection
from uuid import UUID

from asyncpg import Record

from journey_runtime import Work
from journey_runtime.postgres import notify_watchers_sql


async def touch_inboxes(work: Work, people: Collection[UUID]) -> list[Record]:
    """Locks each, gives it its next number, and wakes its streams once this work commits."""
    query = f"""
        INSERT INTO inboxes AS kept (person, last_number)
        SELECT person, 1 FROM unnest($1::uuid[]) AS person ORDER BY person
        ON CONFLICT (institution, person) DO UPDATE SET last_number = kept.last_number + 1
        RETURNING person, last_number, paces, digest_due, {notify_watchers_sql("person")}
    """
    return await work.db.fetch(query, list(people))


async def count_unread(work: Work, person: UUID) -> int:
    query = "SELECT count(*) FROM notifications WHERE person = $1 AND read_at IS NULL"
    return int(await work.db.fetchval(query, person))


async def paces_of(work: Work, person: UUID) -> dict[str, str]:
    return await work.db.fetchval("SELECT paces FROM inboxes WHERE person = $1", person) or {}
