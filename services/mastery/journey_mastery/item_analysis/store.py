from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import cast
from uuid import UUID

from journey_mastery.attempts.store import COUNTED
from journey_mastery.item_analysis.schemas import AnalysedExam
from journey_runtime import Work
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_column


async def list_analysed_exams(
    work: Work, courses: Collection[UUID] | None, window: Window
) -> list[AnalysedExam]:
    where = WhereClause()
    where.add("courses && ?", courses)
    order = window.falling("created_at", "exams", where)
    query = f"SELECT id, title FROM exams WHERE {where} AND courses <> '{{}}' {order}"
    return await fetch_all(work.db, AnalysedExam, query, *where.values)


async def students_who_answered(work: Work, item: UUID) -> list[UUID]:
    query = f"SELECT DISTINCT whose.target FROM {COUNTED} AND what.target = $1"
    return await fetch_column(work.db, query, item)


async def next_to_analyse(work: Work, settling: timedelta) -> tuple[UUID, datetime] | None:
    """An exam whose attempts have been still for that long, and when they last changed."""
    query = """
        SELECT id, changed_at FROM exams WHERE changed_at <= clock_timestamp() - $1::interval
        ORDER BY changed_at LIMIT 1
    """
    row = await work.db.fetchrow(query, settling)
    return (row["id"], row["changed_at"]) if row else None


async def time_to_next_analysis(work: Work, settling: timedelta) -> timedelta | None:
    query = "SELECT min(changed_at) + $1 - clock_timestamp() FROM exams"
    return cast(timedelta | None, await work.db.fetchval(query, settling))


async def mark_analysed(
    work: Work, exam: UUID, changed_at: datetime, courses: Collection[UUID]
) -> bool:
    """False if it has changed again. An import with no linked question stays in its own course."""
    query = """
        UPDATE exams SET changed_at = NULL, courses = CASE
            WHEN imported_into IS NOT NULL AND cardinality($3::uuid[]) = 0 AND EXISTS (
                SELECT FROM attempts WHERE exam = $1 AND stands AND NOT withdrawn)
            THEN ARRAY[imported_into] ELSE $3 END
        WHERE id = $1 AND changed_at = $2 RETURNING true
    """
    return bool(await work.db.fetchval(query, exam, changed_at, courses))


async def save_irt_parameters(
    work: Work, course: UUID, parameters: Iterable[tuple[UUID, float, float]]
) -> None:
    query = "UPDATE items SET a = NULL, b = NULL WHERE course = $1 AND a IS NOT NULL"
    await work.db.execute(query, course)
    await work.db.executemany("UPDATE items SET a = $2, b = $3 WHERE id = $1", parameters)
