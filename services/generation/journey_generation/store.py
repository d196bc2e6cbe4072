from uuid import UUID

from journey_contracts.concepts import TaughtConcept
from journey_generation.runs import RunStatus, StoredRun
from journey_runtime.database import fetch_all, fetch_one
from journey_runtime.http.paging import Window
from journey_runtime.telemetry import current_trace_id
from journey_runtime.work import Work

# The evidence is large, and only the steps need it.
_WITHOUT_EVIDENCE = ", ".join(StoredRun.model_fields).replace(
    "state", "state - 'teaching' AS state"
)


async def add_run(work: Work, course: UUID, concept: TaughtConcept) -> StoredRun:
    query = """
        INSERT INTO runs (course, concept, concept_name, requested_by, trace_id)
        VALUES ($1, $2, $3, $4, $5) RETURNING *
    """
    values = course, concept.id, concept.name, work.actor, current_trace_id()
    (added,) = await fetch_all(work.db, StoredRun, query, *values)
    return added


async def run_with_evidence(work: Work, run: UUID) -> StoredRun:
    (stored,) = await fetch_all(work.db, StoredRun, "SELECT * FROM runs WHERE id = $1", run)
    return stored


async def run(work: Work, run_id: UUID) -> StoredRun | None:
    query = f"SELECT {_WITHOUT_EVIDENCE} FROM runs WHERE id = $1"
    return await fetch_one(work.db, StoredRun, query, run_id)


async def runs(work: Work, courses: tuple[UUID, ...] | None, window: Window) -> list[StoredRun]:
    query = f"""
        SELECT {_WITHOUT_EVIDENCE} FROM runs
        WHERE ($1::uuid[] IS NULL OR course = ANY($1)) AND (
            $2::uuid IS NULL OR (created_at, id) < (SELECT created_at, id FROM runs WHERE id = $2))
        ORDER BY created_at DESC, id DESC LIMIT $3
    """
    return await fetch_all(work.db, StoredRun, query, courses, window.after, window.limit)


async def runs_past(work: Work, step: str) -> list[StoredRun]:
    query = f"SELECT {_WITHOUT_EVIDENCE} FROM runs WHERE $1 = ANY(steps_done)"
    return await fetch_all(work.db, StoredRun, query, step)


async def save_progress(work: Work, stored: StoredRun) -> None:
    query = "UPDATE runs SET state = $2, steps_done = $3 WHERE id = $1"
    await work.db.execute(query, stored.id, stored.state, stored.steps_done)


async def end_run(work: Work, run_id: UUID, status: RunStatus, error: str | None) -> None:
    """Keeps the concept's own passages for the record, and drops the bulk of related ones."""
    await work.db.execute(
        """
        UPDATE runs
        SET status = $2, error = $3, waiting = NULL,
            state = jsonb_set(state, '{teaching,related}', '[]', false)
        WHERE id = $1 AND status <> 'drafted'
        """,
        run_id,
        status,
        error,
    )


async def note_wait(work: Work, run_id: UUID, cause: str | None) -> None:
    query = "UPDATE runs SET waiting = $2 WHERE id = $1 AND status = 'running'"
    await work.db.execute(query, run_id, cause)
