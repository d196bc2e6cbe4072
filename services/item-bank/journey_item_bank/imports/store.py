from collections.abc import Collection
from uuid import UUID

from journey_item_bank.imports.schemas import ItemImport
from journey_runtime import Work
from journey_runtime.postgres import fetch_mapping


async def add_report(work: Work, import_id: UUID, course: UUID, report: ItemImport) -> None:
    query = "INSERT INTO imports (id, course, report) VALUES ($1, $2, $3)"
    await work.db.execute(query, import_id, course, report)


async def report_of(
    work: Work, import_id: UUID, courses: Collection[UUID] | None
) -> ItemImport | None:
    query = "SELECT report FROM imports WHERE id = $1 AND ($2::uuid[] IS NULL OR course = ANY($2))"
    report = await work.db.fetchval(query, import_id, courses)
    return None if report is None else ItemImport.model_validate(report)


async def places_in_file(work: Work, course: UUID, sha256: str) -> dict[UUID, str]:
    """The items that came from this very file before, each with where it stood."""
    query = """
        SELECT (question->>'item')::uuid AS item, question->>'place' AS place
        FROM imports JOIN import_records USING (id),
             jsonb_array_elements(report->'items') AS question
        WHERE course = $1 AND sha256 = $2 ORDER BY imported_at
    """
    return await fetch_mapping(work.db, query, course, sha256)


async def count_unexamined(work: Work, items: Collection[UUID | None]) -> int:
    query = """
        SELECT count(*) FROM versions WHERE item = ANY($1) AND NOT examined AND status = 'draft'
    """
    return int(await work.db.fetchval(query, list(items)))
