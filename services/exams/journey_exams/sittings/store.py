from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.sittings import ExamUnderWay
from journey_exams.sittings.sitting import Sitting
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_one

_SITTINGS = """
    SELECT *, (SELECT coalesce(jsonb_agg(answers ORDER BY number), '[]') FROM answers
               WHERE sitting = sittings.id) AS answers,
           ended_at IS NULL AND coalesce(deadline > accounted_until(), true) AS is_open
    FROM sittings WHERE
"""
# What `save` leaves alone.
_KEPT_APART = "answers", "flags", "given_back", "is_open"


class ImageCopy(Model):
    id: UUID
    media_type: str
    data: bytes


async def where(
    work: Work, condition: str, *arguments: object, lock: bool = False
) -> list[Sitting]:
    """With the lock, answers that were being saved are in, and no more can come."""
    if lock:
        # A statement of its own, or the answers would be read as they were before the wait.
        await work.db.execute(
            f"SELECT FROM sittings WHERE {condition} ORDER BY id FOR UPDATE", *arguments
        )
    return await fetch_all(work.db, Sitting, _SITTINGS + condition, *arguments)


async def get(work: Work, sitting: UUID, *, lock: bool = False) -> Sitting | None:
    return next(iter(await where(work, "id = $1", sitting, lock=lock)), None)


async def exam_under_way(work: Work, student: UUID) -> ExamUnderWay | None:
    query = """
        SELECT sittings.id AS sitting, title FROM sittings JOIN exams ON exams.id = exam
        WHERE student = $1 AND ended_at IS NULL AND deadline > accounted_until()
        ORDER BY deadline LIMIT 1
    """
    return await fetch_one(work.db, ExamUnderWay, query, student)


async def save(work: Work, sitting: Sitting) -> Sitting:
    await work.db.execute(
        """
        INSERT INTO sittings (id, student, course, mode, exam, focus, length, items, versions,
                              widths, note, started_at, deadline, ended_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
        ON CONFLICT (id) DO UPDATE
        SET items = $8, versions = $9, widths = $10, note = $11, deadline = $13, ended_at = $14
        """,
        *(value for name, value in sitting if name not in _KEPT_APART),
    )
    return sitting


async def image(work: Work, key: UUID) -> ImageCopy | None:
    return await fetch_one(work.db, ImageCopy, "SELECT * FROM images WHERE id = $1", key)


async def keep_image(work: Work, copy: ImageCopy) -> None:
    query = "INSERT INTO images (id, media_type, data) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING"
    await work.db.execute(query, copy.id, copy.media_type, copy.data)
