import math
from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from journey_contracts.attempts import ExamQuestion
from journey_contracts.base import Model
from journey_runtime import Work
from journey_runtime.postgres import fetch_all


class ExamKeys(NamedTuple):
    keyed_at: float
    """The bank's corrections count up to this time. One of our own exams takes none."""
    rescored: dict[tuple[UUID, int], str]
    """A teacher's key, by item and version."""


class KeyedExam(Model):
    id: UUID
    title: str
    is_ours: bool
    questions: tuple[ExamQuestion, ...]


_EXAMS = "SELECT id, title, keyed_at IS NULL AS is_ours, questions FROM exams"


async def keys_of_exams(work: Work, exams: Collection[UUID]) -> dict[UUID, ExamKeys]:
    if not exams:
        return {}
    query = """
        SELECT id, keyed_at, item, rescorings.version, key
        FROM exams LEFT JOIN rescorings ON exam = id WHERE id = ANY($1)
    """
    keyings: dict[UUID, ExamKeys] = {}
    for exam, keyed_at, item, version, key in await work.db.fetch(query, list(exams)):
        until = keyed_at.timestamp() if keyed_at else -math.inf
        keying = keyings.setdefault(exam, ExamKeys(until, {}))
        if key:
            keying.rescored[item, version] = key
    return keyings


async def exams_among(work: Work, exams: Collection[UUID]) -> list[KeyedExam]:
    query = f"{_EXAMS} WHERE id = ANY($1) ORDER BY created_at DESC"
    return await fetch_all(work.db, KeyedExam, query, list(exams))


async def exams_that_set(work: Work, item: UUID) -> list[UUID]:
    """Our own, whether or not anyone has sat them."""
    query = "SELECT id FROM exams WHERE questions @> $1"
    return [row["id"] for row in await work.db.fetch(query, [{"item": item}])]


async def set_rescoring(work: Work, exam: UUID, item: UUID, version: int, key: str | None) -> None:
    query = "DELETE FROM rescorings WHERE exam = $1 AND item = $2 AND version = $3"
    await work.db.execute(query, exam, item, version)
    if key:
        query = "INSERT INTO rescorings (exam, item, version, key) VALUES ($1, $2, $3, $4)"
        await work.db.execute(query, exam, item, version, key)
