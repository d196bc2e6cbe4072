from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.syllabi import Syllabus
from journey_extract.reading.store import CopiedDocument
from journey_runtime import Work
from journey_runtime.postgres import fetch_column, fetch_one


class StoredSyllabus(Model):
    document: UUID
    version: int
    document_version: int
    found: Syllabus


async def save(work: Work, document: CopiedDocument, found: Syllabus) -> StoredSyllabus:
    query = """
        INSERT INTO syllabi AS kept (document, document_version, found) VALUES ($1, $2, $3)
        ON CONFLICT (institution, document) DO UPDATE
        SET version = kept.version + 1, document_version = $2, found = $3
        RETURNING *
    """
    saved = await fetch_one(work.db, StoredSyllabus, query, document.id, document.version, found)
    assert saved is not None
    return saved


async def syllabus_of(work: Work, document: UUID) -> StoredSyllabus | None:
    query = "SELECT * FROM syllabi WHERE document = $1"
    return await fetch_one(work.db, StoredSyllabus, query, document)


async def documents(work: Work) -> list[UUID]:
    return await fetch_column(work.db, "SELECT document FROM syllabi")
