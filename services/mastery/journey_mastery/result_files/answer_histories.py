"""A row for each answer: student, item, concept, correct and, if there is one, time."""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from journey_files.spreadsheets.date_cells import DateOrder, datetimes_in
from journey_files.spreadsheets.grids import UnreadableTable
from journey_files.spreadsheets.tables import Column, Layout, Table, read_table
from journey_mastery.knowledge_tracing.models import FITTERS
from journey_mastery.knowledge_tracing.tracer import ModelName, Observation, predictions
from journey_mastery.result_files.score_cells import score_in

MOST_BYTES = 64 * 1024**2

_STUDENT = Column("student", "student id, user id, user, learner, learner id", required=True)
_ITEM = Column("item", "item id, question, question id, qid, problem, problem id", required=True)
_CONCEPT = Column("concept", "concept id, skill, skill id, skill name, kc, topic", 4000, True)
_CORRECT = Column("correct", "is correct, score, outcome", required=True)
_TIME = Column("time", "timestamp, answered at, date")
_KNOWN = _STUDENT, _ITEM, _CONCEPT, _CORRECT, _TIME
_LAYOUT = Layout(
    _KNOWN,
    "answers, attempts, responses",
    lambda heading: Column(heading, "kept", 100_000, literal=True),
    most_rows=1_000_000,
    most_bytes=MOST_BYTES,
)
_nfc = partial(unicodedata.normalize, "NFC")
_SEVERAL = re.compile(r"\s*(?:;|\||~~)\s*")
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?(?:e\+?\d\d?)?", re.IGNORECASE)


class AnswerHistory(NamedTuple):
    table: Table
    answers: list[Observation]
    times: list[float] | None
    is_dated: bool
    """Otherwise its times are plain numbers."""


def read_history(data: bytes, order: DateOrder | None) -> AnswerHistory:
    """Partial credit of a half or more counts as right. Faults are left in the table."""
    table = read_table(data, _LAYOUT)
    answers = [
        Observation(
            _nfc(row.needed(_STUDENT)),
            ("item", _nfc(row.needed(_ITEM))),
            tuple(dict.fromkeys(filter(None, _SEVERAL.split(_nfc(row[_CONCEPT]))))) or ("",),
            float((score_in(row, _CORRECT) or 0) >= 0.5),
        )
        for row in table.rows
    ]
    if not any(row[_TIME] for row in table.rows):
        return AnswerHistory(table, answers, None, False)
    written = [row.needed(_TIME) for row in table.rows]
    if all(map(_NUMBER.fullmatch, written)):
        return AnswerHistory(
            table, answers, [float(text.replace(",", ".")) for text in written], False
        )
    moments = datetimes_in(table, _TIME, order)
    times = [moments[row.number].timestamp() for row in table.rows if row.number in moments]
    return AnswerHistory(table, answers, times, True)


def predict(train: AnswerHistory, test: AnswerHistory, model: ModelName) -> list[float]:
    """For each row of `test`, before its answer is seen. A student in both carries their past."""
    shared_students = {answer.student for answer in train.answers} & {
        answer.student for answer in test.answers
    }
    if shared_students and train.times and test.times and train.is_dated != test.is_dated:
        raise UnreadableTable("One file's times are dates, and the other's numbers. Use one kind.")
    tracer = FITTERS[model]([train.answers[i] for i in _in_order(train.times, train.answers)])
    if train.times and test.times:
        order = _in_order(train.times + test.times, train.answers + test.answers)
    else:
        later = (len(train.answers) + i for i in _in_order(test.times, test.answers))
        order = [*_in_order(train.times, train.answers), *later]
    answers = train.answers + test.answers
    chances = dict(zip(order, predictions(tracer, (answers[i] for i in order)), strict=True))
    return [chances[i] for i in range(len(train.answers), len(answers))]


def _in_order(times: Sequence[float] | None, answers: Sequence[Observation]) -> list[int]:
    places = range(len(answers))
    return sorted(places, key=times.__getitem__) if times else list(places)
