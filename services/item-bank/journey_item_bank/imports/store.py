from collections.abc import Collection, Iterable
from uuid import UUID

from asyncpg import Record

from journey_contracts.base import Model
from journey_item_bank.formats.images import ImageFile
from journey_runtime import Work


async def add_report(work: Work, import_id: UUID, course: UUID, report: Model) -> None:
    query = "INSERT INTO imports (id, course, report) VALUES ($1, $2, $3)"
    await work.db.execute(query, import_id, course, report)


async def course_and_report(work: Work, import_id: UUID) -> Record | None:
    return await work.db.fetchrow("SELECT course, report FROM imports WHERE id = $1", import_id)


async def places_in_file(work: Work, course: UUID, sha256: str) -> dict[UUID, str]:
    """The items that came from this very file before, each with where it stood."""
    query = """
        SELECT (question->>'item')::uuid AS item, question->>'place' AS place
        FROM imports JOIN import_records USING (id),
             jsonb_array_elements(report->'items') AS question
        WHERE course = $1 AND sha256 = $2 ORDER BY imported_at
    """
    return {row["item"]: row["place"] for row in await work.db.fetch(query, course, sha256)}


async def count_unexamined(work: Work, items: Collection[UUID | None]) -> int:
    query = """
        SELECT count(*) FROM versions WHERE item = ANY($1) AND NOT examined AND status = 'draft'
    """
    return int(await work.db.fetchval(query, list(items)))


async def keep_previewed_images(work: Work, course: UUID, images: Iterable[ImageFile]) -> None:
    await work.db.execute("DELETE FROM previewed_images WHERE shown_at < now() - interval '1 day'")
    await work.db.executemany(
        """
        INSERT INTO previewed_images (course, id, suffix, data) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, course, id) DO UPDATE SET shown_at = now()
        """,
        [(course, *image) for image in images],
    )


async def previewed_image(work: Work, course: UUID, image: UUID) -> ImageFile | None:
    query = "SELECT id, suffix, data FROM previewed_images WHERE course = $1 AND id = $2"
    row = await work.db.fetchrow(query, course, image)
    return ImageFile(*row) if row else None
