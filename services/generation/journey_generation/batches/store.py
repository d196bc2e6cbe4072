from collections.abc import Collection
from uuid import UUID

from journey_generation.batches.schemas import (
    BatchStatus,
    NewTemplate,
    QueueEntry,
    StoredBatch,
    Template,
)
from journey_runtime import Work, found
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_one


async def add(work: Work, batch: StoredBatch) -> None:
    await work.db.execute(
        "INSERT INTO batches SELECT * FROM jsonb_populate_record(NULL::batches, $1)",
        {"institution": work.institution, **dict(batch)},
    )


async def get(work: Work, batch: UUID) -> StoredBatch:
    query = "SELECT * FROM batches WHERE id = $1"
    return found(await fetch_one(work.db, StoredBatch, query, batch), "batch")


async def set_status(work: Work, batch: StoredBatch, status: BatchStatus) -> StoredBatch:
    await work.db.execute("UPDATE batches SET status = $2 WHERE id = $1", batch.id, status)
    return batch.model_copy(update={"status": status})


async def queue_of(work: Work, batch: UUID) -> list[QueueEntry]:
    query = """
        SELECT id AS run, specification->>'concept_name' AS concept_name,
               specification #>> '{objective,id}' AS objective,
               status, step, epoch, tries, item, route, pause, error, waiting, dollars
        FROM runs WHERE batch = $1 ORDER BY (specification->'variation')::integer
    """
    return await fetch_all(work.db, QueueEntry, query, batch)


async def newest_first(
    work: Work, window: Window, courses: Collection[UUID] | None
) -> list[StoredBatch]:
    where = WhereClause()
    where.among("course", courses)
    order = window.falling("created_at", "batches", where)
    query = f"SELECT * FROM batches WHERE {where} {order}"
    return await fetch_all(work.db, StoredBatch, query, *where.values)


async def save_template(work: Work, course: UUID, template: NewTemplate) -> Template | None:
    """None if its name is taken, and it is not to replace the other."""
    query = """
        INSERT INTO templates (course, name, parameters, saved_by) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, course, name) DO UPDATE SET parameters = $3, saved_by = $4
        WHERE $5 RETURNING *
    """
    values = course, template.name, template.parameters, work.actor, template.replace
    return await fetch_one(work.db, Template, query, *values)


async def templates_of(work: Work, course: UUID) -> list[Template]:
    query = "SELECT * FROM templates WHERE course = $1 ORDER BY lower(name)"
    return await fetch_all(work.db, Template, query, course)


async def remove_template(work: Work, course: UUID, template: UUID) -> None:
    query = "DELETE FROM templates WHERE course = $1 AND id = $2 RETURNING id"
    found(await work.db.fetchval(query, course, template), "template")
