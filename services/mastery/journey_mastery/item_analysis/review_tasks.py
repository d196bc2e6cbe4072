"""Sends an exam's probable miskeys and dead distractors to the review queue."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from uuid import UUID

from journey_contracts.base import Event, derived_id, next_version
from journey_contracts.items import ItemContent
from journey_contracts.reviews import (
    ITEM_STATISTICS,
    Detail,
    Evidence,
    Outcome,
    TaskDecided,
    TaskFlag,
    TaskStated,
)
from journey_mastery import follow_up_store
from journey_mastery.attempts.scoring import attempts_where
from journey_mastery.item_analysis.figures import Flag
from journey_mastery.item_analysis.score_matrix import ItemStatistics
from journey_mastery.item_analysis.score_matrix import item_statistics
from journey_mastery.student_records.store import published_states
from journey_runtime import JobRun, Work

OWNER = "mastery"

# A miskey costs students marks, so it comes before any other task on an item.
_PRIORITIES = {Flag.MISKEY: 4, Flag.DEAD_DISTRACTOR: 1.5}
_MISKEYED = TaskFlag(reason="The better students did not choose the key.")
_REKEY_OURS = "Rekey it in the exam, or drop it."
_REKEY_IMPORTED = (
    "If the key is wrong, correct it in the bank and approve the edit. "
    "Then rescore the exam from its analysis."
)
_ADVICE = "This changes nothing by itself. Approve once you have dealt with it, or reject it."


async def analyse_exams(job: follow_up_store.AnalyseExams, run: JobRun) -> None:
    async with run.work() as work:
        query = """
            SELECT id, title, changed_at, keyed_at IS NULL AS is_ours FROM exams
            WHERE changed_at <= clock_timestamp() - $1::interval ORDER BY changed_at LIMIT 1
        """
        exam = await work.db.fetchrow(query, follow_up_store.settling(work))
        attempts = await attempts_where(work, "exam = $1", exam["id"]) if exam else []
    _, items = await asyncio.to_thread(item_statistics, attempts)
    async with run.finish() as work:
        await follow_up_store.lock_attempts(work)
        query = """
            UPDATE exams SET changed_at = NULL, courses = CASE
                WHEN imported_into IS NOT NULL AND cardinality($3::uuid[]) = 0 AND EXISTS (
                    SELECT FROM attempts WHERE exam = $1 AND stands AND NOT withdrawn)
                THEN ARRAY[imported_into] ELSE $3 END
            WHERE id = $1 AND changed_at = $2 RETURNING id
        """
        courses = list({each.course for each in items})
        if exam and await work.db.fetchval(query, exam["id"], exam["changed_at"], courses):
            remedy = _REKEY_OURS if exam["is_ours"] else _REKEY_IMPORTED
            await _restate(work, exam["id"], exam["title"], remedy, items)
        query = "SELECT min(changed_at) + $1 - clock_timestamp() FROM exams"
        if (left := await work.db.fetchval(query, follow_up_store.settling(work))) is not None:
            await work.queue_unless_waiting(job, delay=left)


async def _restate(
    work: Work, exam: UUID, title: str, remedy: str, items: Sequence[ItemStatistics]
) -> None:
    rows = await work.db.fetch("SELECT id, task FROM statistics_tasks WHERE exam = $1", exam)
    before = {row["id"]: TaskStated.model_validate(row["task"]) for row in rows}
    wanted = {key: task.model_copy(update={"closed": True}) for key, task in before.items()}
    query = "SELECT change->'content' FROM item_versions WHERE item = $1 AND version = $2"
    for item in items:
        if _PRIORITIES.keys() & item.flags:
            content = ItemContent.model_validate(
                await work.db.fetchval(query, item.item, item.item_version)
            )
            task = _task(exam, title, remedy, item, content)
            wanted[task.task] = task
    for key, task in wanted.items():
        earlier = before.get(key)
        if earlier is None or task.model_copy(update={"version": earlier.version}) != earlier:
            task = task.model_copy(update={"version": next_version()})
            await work.db.execute(
                """
                INSERT INTO statistics_tasks (id, exam, task) VALUES ($1, $2, $3)
                ON CONFLICT (id) DO UPDATE SET task = $3
                """,
                *(key, exam, task),
            )
            work.publish(task)


def _task(
    exam: UUID, title: str, remedy: str, item: ItemStatistics, content: ItemContent
) -> TaskStated:
    flags = [each for each in _PRIORITIES if each in item.flags]
    details = [Detail(label="Responses", text=f"{item.responses}, and {item.difficulty:.0%} right")]
    if Flag.MISKEY in flags:
        rival = f" They chose {item.likely_key}." if item.likely_key else ""
        said = f"The better students did not choose the key.{rival} {remedy}"
        details.append(Detail(label="Probable miskey", text=said))
    if dead := [each.option for each in item.options if each.is_dead]:
        details.append(
            Detail(label="Dead distractors", text=f"Hardly anyone chose {', '.join(dead)}.")
        )
    for each in item.options:
        tails = f"{each.upper:.0%} of the best 27%, and {each.lower:.0%} of the weakest"
        details.append(Detail(label=f"Option {each.option}", text=f"{each.share:.0%}: {tails}"))
    return TaskStated(
        task=derived_id(exam, item.item, item.item_version),
        version=1,
        owner=OWNER,
        kind=ITEM_STATISTICS,
        course=item.course,
        document=exam,
        subject=item.item,
        parts=tuple(flags),
        title=f"{details[1].label} in {title}",
        evidence=Evidence(
            summary=f"{_ADVICE}\n\n{content.stem}",
            provider="item analysis",
            options=content.options,
            details=tuple(details),
        ),
        priority=_PRIORITIES[flags[0]],
        flag=_MISKEYED if Flag.MISKEY in flags else None,
    )


async def on_task_decided(decision: TaskDecided, work: Work) -> None:
    """The decision is the whole record: only a teacher's own edit or ruling changes a key."""
    if decision.owner == OWNER:
        work.publish(decision.answer(Outcome.APPLIED))
        work.report_when_in_graph(decision.watched)


async def republish(work: Work) -> AsyncIterator[Event]:
    for row in await work.db.fetch("SELECT task FROM statistics_tasks"):
        yield TaskStated.model_validate(row["task"])
    for state in await published_states(work):
        yield state
