from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from datetime import timedelta
from typing import NamedTuple, cast
from uuid import UUID

from journey_contracts.calls.item_bank import ItemImage
from journey_contracts.items import LETTERS
from journey_contracts.practice import MasteryChange
from journey_contracts.roles import Role
from journey_contracts.sittings import ExamUnderWay
from journey_exams.sittings.schemas import NewAnswer
from journey_exams.sittings.sitting import Sitting, SittingMode
from journey_runtime import Work
from journey_runtime.auth.tokens import Caller
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_column, fetch_one

_SITTINGS = """
    SELECT *, (SELECT coalesce(jsonb_agg(answers ORDER BY number), '[]') FROM answers
               WHERE sitting = sittings.id) AS answers,
           ended_at IS NULL AND coalesce(deadline > accounted_until(), true) AS is_open
    FROM sittings WHERE
"""
# What `save` leaves alone.
_NOT_SAVED = "answers", "flags", "given_back", "is_open"


class AnswerReceipt(NamedTuple):
    """The sitting as an answer found it, and whether the answer was stored."""

    mode: SittingMode
    course: UUID
    width: int | None
    """How many options the question has. None if there is no such question."""
    time_left: timedelta | None
    is_open: bool
    is_new: bool | None


async def _where(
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
    return next(iter(await _where(work, "id = $1", sitting, lock=lock)), None)


async def of_exam(work: Work, exam: UUID, *, lock: bool = False) -> list[Sitting]:
    return await _where(work, "exam = $1", exam, lock=lock)


async def lock_unended(work: Work, exam: UUID) -> list[Sitting]:
    return await _where(work, "exam = $1 AND ended_at IS NULL", exam, lock=True)


async def ended_after(work: Work, exam: UUID, after: UUID, limit: int) -> list[Sitting]:
    condition = f"exam = $1 AND ended_at IS NOT NULL AND id > $2 ORDER BY id LIMIT {limit:d}"
    return await _where(work, condition, exam, after)


async def in_exam(work: Work, exam: UUID, student: UUID) -> Sitting | None:
    return next(iter(await _where(work, "exam = $1 AND student = $2", exam, student)), None)


async def exam_sittings_of(work: Work, student: UUID) -> list[Sitting]:
    return await _where(work, "student = $1 AND exam IS NOT NULL", student)


async def with_attempts(work: Work) -> AsyncIterator[Sitting]:
    """Every sitting whose answers mastery has been sent."""
    for (student,) in await work.db.fetch("SELECT DISTINCT student FROM sittings"):
        condition = "student = $1 AND (ended_at IS NOT NULL OR mode = 'adaptive')"
        for sitting in await _where(work, condition, student):
            yield sitting


async def list_sittings(
    work: Work,
    caller: Caller,
    window: Window,
    course: UUID | None,
    student: UUID | None,
    mode: SittingMode | None,
) -> list[Sitting]:
    where = WhereClause()
    if caller.role is Role.STUDENT:
        where.add("student = ?", UUID(caller.sub))
    else:
        where.among("course", caller.visible_courses)
    where.add("course = ?", course)
    where.add("student = ?", student)
    where.add("mode = ?", mode)
    order = window.falling("started_at", "sittings", where)
    return await _where(work, f"{where} {order}", *where.values)


async def students_who_sat(work: Work, exam: UUID) -> list[UUID]:
    return await fetch_column(work.db, "SELECT student FROM sittings WHERE exam = $1", exam)


async def option_shares(work: Work, exam: UUID) -> dict[int, dict[str, float]]:
    """By question number: the share of the class that chose each option."""
    query = """
        SELECT number, option, count(*)::float8 / (SELECT count(*) FROM sittings WHERE exam = $1)
        FROM answers JOIN sittings ON id = sitting WHERE exam = $1 AND option IS NOT NULL
        GROUP BY number, option ORDER BY option
    """
    shares = defaultdict[int, dict[str, float]](dict)
    for number, option, share in await work.db.fetch(query, exam):
        shares[number][option] = share
    return shares


async def save_answer(
    work: Work, sitting: UUID, student: UUID, number: int, answer: NewAnswer
) -> AnswerReceipt | None:
    """One statement, as a whole class saves at once. Its lock keeps the sitting from ending."""
    query = """
        WITH theirs AS (
            SELECT mode, course, widths[$3] AS width, deadline - clock_timestamp() AS time_left,
                   ended_at IS NULL AND coalesce(deadline > accounted_until(), true) AS is_open
            FROM sittings WHERE id = $1 AND student = $2 FOR SHARE
        ), saved AS (
            INSERT INTO answers AS old (sitting, number, option, sequence, answered_at)
            SELECT $1, $3, $4, coalesce($6::bigint, 0), clock_timestamp() FROM theirs
            WHERE is_open AND $5 < width AND (mode <> 'adaptive' OR $4::text IS NOT NULL)
            ON CONFLICT (sitting, number) DO UPDATE
            SET option = $4, sequence = coalesce($6, old.sequence),
                answered_at = excluded.answered_at
            WHERE (SELECT mode FROM theirs) <> 'adaptive' AND coalesce($6 > old.sequence, true)
            RETURNING true AS is_new
        )
        SELECT * FROM theirs LEFT JOIN saved ON true
    """
    index = LETTERS.index(answer.option or "A")
    arguments = sitting, student, number, answer.option, index, answer.sequence
    row = await work.db.fetchrow(query, *arguments)
    return AnswerReceipt(*row) if row else None


async def saved_option(work: Work, sitting: UUID, number: int) -> str | None:
    query = "SELECT option FROM answers WHERE sitting = $1 AND number = $2"
    return cast(str | None, await work.db.fetchval(query, sitting, number))


async def save_mastery_changes(
    work: Work, sitting: UUID, number: int, changes: Sequence[MasteryChange]
) -> None:
    query = "UPDATE answers SET changes = $3 WHERE sitting = $1 AND number = $2"
    await work.db.execute(query, sitting, number, changes)


async def set_flag(
    work: Work, sitting: UUID, student: UUID, number: int, is_flagged: bool
) -> SittingMode | None:
    """Gives the sitting's mode, or None if the student has no such question."""
    query = """
        UPDATE sittings
        SET flags = array_remove(flags, $3) || CASE WHEN $4 THEN ARRAY[$3::integer] ELSE '{}' END
        WHERE id = $1 AND student = $2 AND $3 <= cardinality(items) RETURNING mode
    """
    mode = await work.db.fetchval(query, sitting, student, number, is_flagged)
    return SittingMode(mode) if mode else None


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
        SET length = $7, items = $8, versions = $9, widths = $10, note = $11, deadline = $13,
            ended_at = $14
        """,
        *(value for name, value in sitting if name not in _NOT_SAVED),
    )
    return sitting


async def find_image(work: Work, key: UUID) -> ItemImage | None:
    return await fetch_one(work.db, ItemImage, "SELECT * FROM images WHERE id = $1", key)


async def save_image(work: Work, key: UUID, image: ItemImage) -> None:
    query = "INSERT INTO images (id, media_type, data) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING"
    await work.db.execute(query, key, image.media_type, image.data)
