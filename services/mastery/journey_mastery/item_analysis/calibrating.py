"""Keeps each item's IRT parameters, for practice and for assembling exams."""

import asyncio
from collections.abc import Sequence
from uuid import UUID

import numpy

from journey_mastery import follow_up_store
from journey_mastery.attempts.scoring import OF_COURSE, ScoredAttempt, attempts_where
from journey_mastery.item_analysis.figures import FEWEST_RESPONSES
from journey_mastery.item_analysis.irt import calibrate
from journey_mastery.item_analysis.score_matrix import score_matrix
from journey_runtime import JobRun


async def calibrate_course(run: JobRun, course: UUID) -> None:
    async with run.work() as work:
        attempts = await attempts_where(work, f"{OF_COURSE} AND NOT held", course)
    fitted = await asyncio.to_thread(_parameters, attempts)
    async with run.work() as work:
        await follow_up_store.lock_attempts(work)
        query = "UPDATE items SET a = NULL, b = NULL WHERE course = $1 AND a IS NOT NULL"
        await work.db.execute(query, course)
        await work.db.executemany("UPDATE items SET a = $2, b = $3 WHERE id = $1", fitted)


def _parameters(attempts: Sequence[ScoredAttempt]) -> list[tuple[UUID, float, float]]:
    """An item's later version comes later, and so its parameters stand."""
    sheet = score_matrix(attempts)
    enough = (~numpy.isnan(sheet.scores)).sum(0) >= FEWEST_RESPONSES
    if enough.sum() < 2:
        return []
    fitted = calibrate(sheet.scores)
    return [
        (each.item, a, b)
        for each, a, b, is_sure in zip(sheet.columns, fitted.a, fitted.b, enough, strict=True)
        if is_sure
    ]
