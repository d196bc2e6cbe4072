"""The questions of exams whose key the bank has changed since they were set or marked."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.formatting import shortened
from journey_mastery.attempts.scoring import ScoredAttempt
from journey_mastery.attempts.store import keys_of_exams
from journey_mastery.item_analysis.score_matrix import credited_options
from journey_mastery.read_models.items import ItemHistory, is_same_question, later_key
from journey_mastery.read_models.store import StoredExam, exams_by_id, item_histories
from journey_mastery.rescoring import store
from journey_mastery.rescoring.schemas import ChangedKey, Remedy
from journey_runtime import Work
from journey_runtime.http import etag_of


async def changed_keys_of_item(work: Work, item: UUID) -> list[ChangedKey]:
    attempts = await store.exam_attempts_on(work, item)
    exams = {attempt.exam for attempt in attempts if attempt.exam}
    exams.update(await store.exams_that_set(work, item))
    return await changed_keys(work, exams, attempts, item)


async def changed_keys(
    work: Work, exams: Collection[UUID], attempts: Sequence[ScoredAttempt], only: UUID | None = None
) -> list[ChangedKey]:
    """With those that have been rescored, so that it can be undone. The newest exam is first."""
    answers = defaultdict[UUID | None, dict[tuple[UUID, int], list[ScoredAttempt]]](dict)
    for attempt in attempts:
        question = attempt.item, attempt.version.number
        answers[attempt.exam].setdefault(question, []).append(attempt)
    stored = (await exams_by_id(work, exams)).values()
    for exam in stored:
        for set_question in exam.questions:
            if not set_question.dropped and only in (None, set_question.item):
                answers[exam.id].setdefault((set_question.item, set_question.version), [])
    items = {item for questions in answers.values() for item, _ in questions}
    histories = await item_histories(work, items)
    keys = await keys_of_exams(work, exams)
    changed = (
        _changed_key(
            exam, histories[item], version, given, keys[exam.id].rescored.get((item, version))
        )
        for exam in stored
        for (item, version), given in answers[exam.id].items()
        if item in histories and version in histories[item].versions
    )
    return list(filter(None, changed))


def _changed_key(
    exam: StoredExam,
    history: ItemHistory,
    version: int,
    answers: Sequence[ScoredAttempt],
    rescored: str | None,
) -> ChangedKey | None:
    used = history.versions[version]
    latest = history.current.content
    bank_key = later_key(used.content, latest)
    first_key = answers[0].key if answers else used.content.key_letter
    if bank_key == first_key and not rescored:
        return None
    rulings = [question.rekeyed_to for question in exam.questions if question.item == used.item]
    marked_with = next(filter(None, rulings), None) or credited_options(answers, first_key)
    if bank_key in marked_with and not rescored:
        return None
    remedy = Remedy.RESCORING if any(answer.option for answer in answers) else Remedy.NEW_SCORES
    return ChangedKey(
        exam=exam.id,
        title=exam.title,
        item=used.item,
        item_version=version,
        stem=shortened(used.content.stem),
        marked_with=tuple(sorted(marked_with)),
        bank_key=bank_key,
        is_reworded=not is_same_question(used.content, latest),
        is_outdated=bank_key not in marked_with,
        remedy=Remedy.RULING if exam.is_ours else remedy,
        rescored_with=rescored,
        etag=etag_of(rescored),
    )
