from uuid import UUID

from journey_generation.runs.run import RunStatus, StoredRun
from journey_items.flaws.design import GENERATED_OPTIONS
from journey_llm.usage import Usage
from journey_runtime import Work
from journey_runtime.postgres import WhereClause, fetch_all, fetch_one

# The context is large, and a list does without it.
WITHOUT_CONTEXT = ", ".join(
    "state - 'context' AS state" if name == "state" else name for name in StoredRun.model_fields
)


async def lock_thread(work: Work, thread: UUID) -> None:
    await work.lock(f"thread/{thread}")


async def add(work: Work, run: StoredRun) -> None:
    await work.db.execute(
        "INSERT INTO runs SELECT * FROM jsonb_populate_record(NULL::runs, $1)",
        {"institution": work.institution, "tries": 0, **dict(run)},
    )


async def get(work: Work, run: UUID) -> StoredRun | None:
    return await fetch_one(work.db, StoredRun, "SELECT * FROM runs WHERE id = $1", run)


async def locked(work: Work, run: UUID) -> StoredRun | None:
    if (home := await work.db.fetchval("SELECT home FROM runs WHERE id = $1", run)) is None:
        return None
    await lock_thread(work, home)
    return await get(work, run)


async def save(work: Work, run: StoredRun) -> StoredRun:
    """Returns it with what it has cost, which each paid call adds to by itself."""
    is_drafted = run.status is RunStatus.DRAFTED
    dollars = await work.db.fetchval(
        """
        UPDATE runs SET specification = $2, status = $3, step = $4, epoch = $5, state = $6,
                        pause = $7, error = $8, waiting = $9, tries = $10, item = $11, route = $12
        WHERE id = $1 RETURNING dollars
        """,
        *(run.id, run.specification, run.status, run.step, run.epoch, run.state),
        *(run.pause, run.error, run.waiting, len(run.state.tries)),
        *((run.item, run.state.appraisal.route) if is_drafted else (None, None)),
    )
    return run.changed(dollars=dollars)


async def add_cost(run: UUID, work: Work, usage: Usage) -> None:
    await work.db.execute(
        "UPDATE runs SET dollars = dollars + $2 WHERE id = $1", run, usage.dollars
    )


async def listed(work: Work, where: WhereClause, order: str) -> list[StoredRun]:
    query = f"SELECT {WITHOUT_CONTEXT} FROM runs WHERE {where} {order}"
    return await fetch_all(work.db, StoredRun, query, *where.values)


async def declined_concepts(work: Work, course: UUID) -> set[UUID]:
    query = """
        SELECT DISTINCT (specification->>'concept')::uuid FROM runs
        WHERE course = $1 AND status = 'declined'
    """
    return {concept for (concept,) in await work.db.fetch(query, course)}


async def key_place(work: Work, run: StoredRun) -> int:
    """The place that the course's keys have had least often. A run keeps it through its tries."""
    await work.lock(f"keys/{run.course}")
    place: int = await work.db.fetchval(
        f"""
        INSERT INTO key_places AS kept (run, course, place)
        SELECT $1, $2, free FROM generate_series(0, {GENERATED_OPTIONS - 1}) AS free
        ORDER BY (SELECT count(*) FROM key_places WHERE course = $2 AND place = free), random()
        LIMIT 1 ON CONFLICT (run) DO UPDATE SET place = kept.place RETURNING place
        """,
        run.id,
        run.course,
    )
    return place
