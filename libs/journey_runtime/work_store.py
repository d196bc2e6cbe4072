"""What a unit of work writes to the runtime's own tables: events, jobs and graph patches."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.common_events import Subject
from journey_contracts.graph import Patch
from journey_runtime.kafka.envelope import Outgoing
from journey_runtime.postgres.database import Connection, fetch_mapping

# Its name, the job, the actor, the traceparent and the delay.
QueuedJob = tuple[str, Model, str, str, timedelta]

_INTO_OUTBOX = f"""
    INSERT INTO outbox ({", ".join(Outgoing._fields)})
    SELECT * FROM unnest(
        $1::text[], $2::text[], $3::text[], $4::text[], $5::text[],
        $6::text[], $7::text[], $8::text[], $9::text[], $10::bytea[]
    )
"""


async def lock(db: Connection, name: str, shared: bool) -> None:
    function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
    await db.execute(f"SELECT {function}(hashtextextended(current_schema || $1, 0))", name)


async def add_events(db: Connection, events: Sequence[Outgoing]) -> None:
    await db.execute(_INTO_OUTBOX, *zip(*events, strict=True))


async def add_jobs(db: Connection, jobs: Sequence[QueuedJob]) -> None:
    turn = """
        INSERT INTO job_turns (institution) SELECT current_institution()
        WHERE NOT EXISTS (SELECT FROM job_turns WHERE institution = current_institution())
        ON CONFLICT DO NOTHING
    """
    await db.execute(turn)
    query = """
        INSERT INTO jobs (name, payload, actor, traceparent, due_at)
        VALUES ($1, $2, $3, $4, now() + $5)
    """
    await db.executemany(query, jobs)


async def delay_to_be_first(db: Connection, institution: UUID) -> timedelta:
    query = """
        SELECT least(min(due_at), now()) - now() - interval '1 ms' FROM jobs
        WHERE institution = $1 AND failure IS NULL
    """
    delay: timedelta = await db.fetchval(query, institution)
    return delay


async def is_waiting(db: Connection, institution: UUID, job: Model) -> bool:
    """The lock keeps the one that waits from starting until this transaction has committed."""
    query = """
        SELECT true FROM jobs WHERE institution = $1 AND name = $2 AND payload = $3
        AND lease IS NULL AND failure IS NULL LIMIT 1 FOR SHARE
    """
    return bool(await db.fetchval(query, institution, type(job).__name__, job))


async def drop_waiting(db: Connection, institution: UUID, job: Model) -> None:
    query = """
        DELETE FROM jobs WHERE institution = $1 AND name = $2 AND payload = $3 AND lease IS NULL
    """
    await db.execute(query, institution, type(job).__name__, job)


async def projected(db: Connection, institution: UUID, keys: Collection[str]) -> dict[str, str]:
    """The JSON of each aggregate's last patch."""
    query = "SELECT aggregate, patch FROM graph_sync WHERE institution = $1 AND aggregate = ANY($2)"
    return await fetch_mapping(db, query, institution, list(keys))


async def save_patches(db: Connection, patches: list[Patch], bulk: list[bool]) -> dict[str, int]:
    """Returns each aggregate's new version."""
    query = """
        INSERT INTO graph_sync AS kept (aggregate, patch, bulk)
        SELECT * FROM unnest($1::text[], $2::text[], $3::boolean[])
        ON CONFLICT (institution, aggregate) DO UPDATE
        SET patch = excluded.patch, bulk = excluded.bulk, version = kept.version + 1,
            state = 'pending', sent_at = now(), resends = 0, failure = NULL
        RETURNING aggregate, version
    """
    aggregates = [patch.aggregate for patch in patches]
    texts = [patch.model_dump_json() for patch in patches]
    return await fetch_mapping(db, query, aggregates, texts, bulk)


async def add_watches(
    db: Connection, watches: list[tuple[Subject, list[str]]], versions: dict[str, int]
) -> None:
    await db.executemany(
        "INSERT INTO graph_watches (subject, aggregates, versions) VALUES ($1, $2, $3)",
        [(subject, keys, [versions[key] for key in keys]) for subject, keys in watches],
    )
