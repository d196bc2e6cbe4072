from uuid import UUID

from journey_generation.batches.batch import BatchStatus, QueueEntry, StoredBatch
from journey_runtime import Work, found
from journey_runtime.postgres import fetch_all, fetch_one


async def add(work: Work, batch: StoredBatch) -> None:
    await work.db.execute(
        "INSERT INTO batches SELECT * FROM jsonb_populate_record(NULL::batches, $1)",
        {"institution": work.institution, **dict(batch)},
    )


async def get(work: Work, batch: UUID) -> StoredBatch:
    query = "SELECT * FROM batches WHERE id = $1"
    return found(await fetch_one(work.db, StoredBatch, query, batch), "batch")


async def restate(work: Work, batch: StoredBatch, status: BatchStatus) -> StoredBatch:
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
