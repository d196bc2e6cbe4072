from datetime import datetime, timedelta
from uuid import UUID

from joserfc.jwk import KeySet, KeySetSerialization

from journey_contracts.roles import Revocations
from journey_runtime import Work
from journey_runtime.auth.revocations import KEPT_FOR
from journey_runtime.postgres import Connection


async def save_keys(db: Connection, jwks: KeySetSerialization) -> None:
    query = """
        INSERT INTO signing_keys AS old (jwks) VALUES ($1)
        ON CONFLICT (is_only) DO UPDATE SET jwks = $1 WHERE old.jwks <> $1
    """
    await db.execute(query, jwks)


async def signing_keys(db: Connection) -> KeySet | None:
    jwks = await db.fetchval("SELECT jwks FROM signing_keys")
    return None if jwks is None else KeySet.import_key_set(jwks)


async def save_revocations(db: Connection, news: Revocations) -> None:
    query = """
        WITH forgotten AS (DELETE FROM revoked_stamps WHERE revoked_at < now() - $3::interval)
        INSERT INTO revoked_stamps (stamp, revoked_at) SELECT unnest($1::uuid[]), $2
        ON CONFLICT DO NOTHING
    """
    await db.execute(query, sorted(news.stamps), news.newest, KEPT_FOR)


async def is_revoked(work: Work, stamp: UUID | None) -> bool:
    return bool(await work.db.fetchval("SELECT true FROM revoked_stamps WHERE stamp = $1", stamp))


async def has_sitting_since(
    work: Work, student: UUID, sitting: UUID | None, begun_by: datetime, ended_within: timedelta
) -> bool:
    """One with a clock, in a course that is still theirs. With no id, any will do."""
    query = """
        SELECT true FROM sittings JOIN students ON students.id = student
        WHERE student = $1 AND sittings.id = coalesce($2, sittings.id) AND started_at <= $3
          AND deadline IS NOT NULL
          AND coalesce(ended_at, deadline) > accounted_until() - $4::interval
          AND (course = ANY(courses) OR enrolments @> jsonb_build_array(
              jsonb_build_object('course', course, 'ended', true)))
        LIMIT 1
    """
    return bool(await work.db.fetchval(query, student, sitting, begun_by, ended_within))
