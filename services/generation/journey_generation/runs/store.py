from collections.abc import Collection
from uuid import UUID

from journey_generation.runs.run import AdvanceRun, RunStatus, StoredRun
from journey_items.flaws.design import GENERATED_OPTIONS
from journey_llm.usage import Usage
from journey_runtime import Work
from journey_runtime.http import Window
from journey_runtime.jobs.store import job_exists_sql
from journey_runtime.postgres import WhereClause, fetch_all, fetch_column, fetch_one

# The context is large, and a list does without it.
_COLUMNS = ", ".join(
    "state - 'context' AS state" if name == "state" else name for name in StoredRun.model_fields
)
_RUNS = f"SELECT {_COLUMNS} FROM runs"
STALLED = f"""
    SELECT id FROM runs WHERE status = 'running' AND created_at < now() - $1::interval
    AND NOT {job_exists_sql(AdvanceRun, "payload->>'run' = runs.id::text")}
    ORDER BY home
"""


async def lock_thread(work: Work, thread: UUID) -> None:
    await work.lock(f"thread/{thread}")


async def add(work: Work, run: StoredRun) -> None:
    await work.db.execute(
        "INSERT INTO runs SELECT * FROM jsonb_populate_record(NULL::runs, $1)",
        {"institution": work.institution, "tries": 0, **dict(run)},
    )


async def get(work: Work, run: UUID) -> StoredRun | None:
    return await fetch_one(work.db, StoredRun, "SELECT * FROM runs WHERE id = $1", run)


async def get_locked(work: Work, run: UUID) -> StoredRun | None:
    if (home := await work.db.fetchval("SELECT home FROM runs WHERE id = $1", run)) is None:
        return None
    await lock_thread(work, home)
    return await get(work, run)


async def is_current(work: Work, run: StoredRun) -> bool:
    """False once a person has intervened. Nobody can until this work ends."""
    epoch = await work.db.fetchval("SELECT epoch FROM runs WHERE id = $1 FOR SHARE", run.id)
    return bool(epoch == run.epoch)


async def save(work: Work, run: StoredRun) -> StoredRun:
    """Returns it with what it has cost, which each paid call adds to by itself."""
    is_drafted = run.status is RunStatus.DRAFTED
    dollars = await work.db.fetchval(
        """
        UPDATE runs SET specification = $2, status = $3, step = $4, epoch = $5, state = $6,
                        pause = $7, error = $8, waiting = $9, tries = $10, item = $11, route = $12
        WHERE id = $1 RETURNING dollars
        """,
        run.id,
        run.specification,
        run.status,
        run.step,
        run.epoch,
        run.state,
        run.pause,
        run.error,
        run.waiting,
        len(run.state.tries),
        run.item if is_drafted else None,
        run.state.appraisal.route if is_drafted else None,
    )
    return run.changed(dollars=dollars)


async def add_cost(run: UUID, work: Work, usage: Usage) -> None:
    query = "UPDATE runs SET dollars = dollars + $2 WHERE id = $1"
    await work.db.execute(query, run, usage.dollars)


async def newest_first(
    work: Work,
    window: Window,
    courses: Collection[UUID] | None,
    batch: UUID | None,
    status: RunStatus | None,
    requested_by: str | None,
) -> list[StoredRun]:
    where = WhereClause()
    where.among("course", courses)
    where.add("batch = ?", batch)
    where.add("status = ?", status)
    where.add("requested_by = ?", requested_by)
    order = window.falling("created_at", "runs", where)
    return await fetch_all(work.db, StoredRun, f"{_RUNS} WHERE {where} {order}", *where.values)


async def of_batch(work: Work, batch: UUID) -> list[StoredRun]:
    query = f"{_RUNS} WHERE batch = $1 ORDER BY created_at DESC"
    return await fetch_all(work.db, StoredRun, query, batch)


async def handed_in(work: Work) -> list[StoredRun]:
    query = (
        f"{_RUNS} WHERE (state->'handed_in')::boolean AND status <> 'failed' ORDER BY created_at"
    )
    return await fetch_all(work.db, StoredRun, query)


async def paused_on(work: Work, concepts: Collection[UUID]) -> list[UUID]:
    """In the order in which their locks are taken."""
    query = """
        SELECT id FROM runs WHERE status = 'paused' AND specification->>'concept' = ANY($1)
        ORDER BY home, created_at
    """
    return await fetch_column(work.db, query, list(map(str, concepts)))


async def declined_concepts(work: Work, course: UUID) -> set[UUID]:
    query = """
        SELECT DISTINCT (specification->>'concept')::uuid FROM runs
        WHERE course = $1 AND status = 'declined'
    """
    return set(await fetch_column(work.db, query, course))


async def key_place(work: Work, run: StoredRun) -> int:
    """The place that the course's keys have had least often. A run keeps it through its tries."""
    await work.lock(f"keys/{run.course}")
    place: int = await work.db.fetchval(
        f"""
        INSERT INTO key_places AS old (run, course, place)
        SELECT $1, $2, free FROM generate_series(0, {GENERATED_OPTIONS - 1}) AS free
        ORDER BY (SELECT count(*) FROM key_places WHERE course = $2 AND place = free), random()
        LIMIT 1 ON CONFLICT (run) DO UPDATE SET place = old.place RETURNING place
        """,
        run.id,
        run.course,
    )
    return place


async def free_key_place(work: Work, run: UUID) -> None:
    await work.db.execute("DELETE FROM key_places WHERE run = $1", run)
