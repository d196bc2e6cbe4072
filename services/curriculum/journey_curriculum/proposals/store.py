from uuid import UUID

from journey_contracts.syllabi import SyllabusRead
from journey_runtime import Work


async def save_batch(work: Work, read: SyllabusRead) -> None:
    query = """
        INSERT INTO syllabus_batches (document, version, batch, course, event)
        VALUES ($1, $2, $3, $4, $5)
    """
    await work.db.execute(query, read.document, read.version, read.batch, read.course, read)


async def complete_version(work: Work, read: SyllabusRead) -> bool:
    """Drops the document's older versions. False if neither they nor this one state anything."""
    query = """
        WITH old AS (DELETE FROM syllabus_batches WHERE document = $1 AND version < $2 RETURNING 1),
             new AS (UPDATE syllabus_batches SET complete = true
                     WHERE document = $1 AND version = $2 RETURNING 1)
        SELECT EXISTS (SELECT FROM old) OR EXISTS (SELECT FROM new)
    """
    return bool(await work.db.fetchval(query, read.document, read.version))


async def complete_batches(work: Work, course: UUID) -> list[SyllabusRead]:
    query = """
        SELECT event FROM syllabus_batches WHERE course = $1 AND complete
        ORDER BY event ->> 'kind' <> 'syllabus', document, batch
    """
    return [SyllabusRead.model_validate(row["event"]) for row in await work.db.fetch(query, course)]
