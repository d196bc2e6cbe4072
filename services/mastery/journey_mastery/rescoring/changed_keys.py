"""The questions of exams whose key the bank has changed since they were set or marked."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.formatting import shortened
from journey_mastery.attempts.scoring import ScoredAttempt, attempts_where
from journey_mastery.read_models.items import current_version
from journey_mastery.read_models.items import is_same_question
from journey_mastery.read_models.items import key_now
from journey_mastery.read_models.store import ItemHistory
from journey_mastery.read_models.store import item_histories
from journey_mastery.rescoring import store
from journey_mastery.rescoring.store import KeyedExam
from journey_mastery.item_analysis.score_matrix import credited_options
from journey_runtime import Work
from journey_runtime.http import etag_of


class Remedy(StrEnum):
    RULING = "ruling"
    """It is one of our own exams: rule on the question there."""
    RESCORING = "rescoring"
    """The options chosen are known, so they can be marked again."""
    NEW_SCORES = "new_scores"
    """Only scores were sent. The system that gave them must send them again."""


class ChangedKey(Model):
    """All letters are those of the version that the exam used."""

    exam: UUID
    title: str
    item: UUID
    item_version: int
    stem: str
    marked_with: tuple[str, ...]
    bank_key: str
    is_reworded: bool
    """The wording has changed too, so the old key may have been right for what was asked."""
    is_outdated: bool
    """The exam gives no mark for the bank's key."""
    remedy: Remedy
    rescored_with: str | None
    etag: str


def rescoring_etag(key: str | None) -> str:
    return etag_of(key)


async def changed_keys_of_item(work: Work, item: UUID) -> list[ChangedKey]:
    attempts = await attempts_where(work, "what.target = $1 AND exam IS NOT NULL", item)
    exams = {attempt.exam for attempt in attempts if attempt.exam}
    exams.update(await store.exams_that_set(work, item))
    return await changed_keys(work, exams, attempts, item)


async def changed_keys(
    work: Work, exams: Collection[UUID], attempts: Sequence[ScoredAttempt], only: UUID | None = None
) -> list[ChangedKey]:
    """With those that have been rescored, so that it can be undone. The newest exam is first."""
    answers = defaultdict[UUID | None, dict[tuple[UUID, int], list[ScoredAttempt]]](dict)
    for attempt in attempts:
        question = attempt.item, attempt.edition.version
        answers[attempt.exam].setdefault(question, []).append(attempt)
    held = await store.exams_among(work, exams)
    for exam in held:
        for unsat in exam.questions:
            if not unsat.dropped and only in (None, unsat.item):
                answers[exam.id].setdefault((unsat.item, unsat.version), [])
    items = {item for questions in answers.values() for item, _ in questions}
    histories = await item_histories(work, items)
    keyings = await store.keys_of_exams(work, exams)
    found = (
        _changed(
            exam, histories[item], version, own, keyings[exam.id].rescored.get((item, version))
        )
        for exam in held
        for (item, version), own in answers[exam.id].items()
        if item in histories and version in histories[item].versions
    )
    return list(filter(None, found))


def _changed(
    exam: KeyedExam, history: ItemHistory, version: int, answers: Sequence[ScoredAttempt], rescored: str | None
) -> ChangedKey | None:
    used = history.versions[version]
    latest = current_version(list(history.versions.values())).content
    bank_key = key_now(used.content, latest)
    first_key = answers[0].key if answers else used.content.key_letter
    if bank_key == first_key and not rescored:
        return None
    credit = Counter[str]()
    for answer in answers:
        credit[answer.option or ""] += 1 if answer.score >= 0.5 else -1
    rulings = [question.rekeyed_to for question in exam.questions if question.item == used.item]
    marked_with = next(filter(None, rulings), None) or credited_options(credit, first_key)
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
        etag=rescoring_etag(rescored),
    )
