import asyncio
from collections.abc import Sequence
from itertools import compress
from uuid import UUID

import numpy

from journey_mastery.attempts.scoring import ScoredAttempt
from journey_mastery.attempts.store import counted_attempts
from journey_mastery.deps import Deps
from journey_mastery.item_analysis import store
from journey_mastery.item_analysis.figures import FEWEST_RESPONSES
from journey_mastery.item_analysis.irt import calibrate
from journey_mastery.item_analysis.review_tasks import PRIORITIES, review_task
from journey_mastery.item_analysis.score_matrix import item_statistics, score_matrix
from journey_mastery.job_queue_store import AnalyseExams, lock_attempts, settling_time
from journey_mastery.read_models.store import exams_by_id, item_histories
from journey_runtime import JobRun
from journey_school.review_tasks import restate_tasks


async def analyse_exams(job: AnalyseExams, run: JobRun[Deps]) -> None:
    """It takes one exam, and queues itself for the next."""
    async with run.work() as work:
        exam, changed_at = await store.next_to_analyse(work, settling_time(work)) or (None, None)
        attempts = await counted_attempts(work, exam=exam) if exam else []
    _, items = await asyncio.to_thread(item_statistics, attempts)
    async with run.finish() as work:
        await lock_attempts(work)
        courses = {item.course for item in items}
        if exam and changed_at and await store.mark_analysed(work, exam, changed_at, courses):
            stored = (await exams_by_id(work, [exam]))[exam]
            flagged = [item for item in items if PRIORITIES.keys() & item.flags]
            histories = await item_histories(work, [item.item for item in flagged])
            tasks = [review_task(stored, item, histories[item.item]) for item in flagged]
            await restate_tasks(work, {f"item-analysis/{exam}": tasks})
        if (left := await store.time_to_next_analysis(work, settling_time(work))) is not None:
            await work.queue_unless_waiting(job, delay=left)


async def calibrate_course(run: JobRun, course: UUID) -> None:
    """Fits its items' IRT parameters, which practice and the assembly of exams use."""
    async with run.work() as work:
        attempts = await counted_attempts(work, course=course, only_released=True)
    parameters = await asyncio.to_thread(_irt_parameters, attempts)
    async with run.work() as work:
        await lock_attempts(work)
        await store.save_irt_parameters(work, course, parameters)


def _irt_parameters(attempts: Sequence[ScoredAttempt]) -> list[tuple[UUID, float, float]]:
    """An item's later version comes later, and so its parameters stand."""
    matrix = score_matrix(attempts)
    has_enough = (~numpy.isnan(matrix.scores)).sum(0) >= FEWEST_RESPONSES
    if has_enough.sum() < 2:
        return []
    fitted = calibrate(matrix.scores)
    items = [sample.item for sample in matrix.columns]
    return list(compress(zip(items, fitted.a, fitted.b, strict=True), has_enough))
