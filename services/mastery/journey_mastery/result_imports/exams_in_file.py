"""The answers in a file, by the exam that they were given in."""

import unicodedata
from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from journey_files.spreadsheets.date_cells import DateOrder, datetimes_in
from journey_files.spreadsheets.tables import Row, Table
from journey_files.text.characters import fold_heading
from journey_mastery.result_imports.file_reader import EXAM, TIME, read_answers, whole_file

_FIRST_YEAR = 1970
_CLOCK_SKEW = timedelta(minutes=5)
_LONGEST_NAME = 240


class TimedAnswer(NamedTuple):
    row: Row
    item: str
    option: str | None
    score: float | None
    keys: tuple[str, ...]
    at: datetime


class ExamInFile(NamedTuple):
    name: str
    answers: list[TimedAnswer]


class RowDefaults(NamedTuple):
    """For rows that do not say."""

    exam: str | None
    day: date | None
    zone: ZoneInfo
    date_order: DateOrder | None


def exams_in(table: Table, bank_ids: Collection[str], defaults: RowDefaults) -> list[ExamInFile]:
    """Next year's exam has the same name, so each year's is one of its own."""
    answers = read_answers(table, bank_ids)
    table.rows = list({answer.row.number: answer.row for answer in answers}.values())
    times = datetimes_in(table, TIME, defaults.date_order, defaults.zone)
    exams: dict[tuple[str, int], ExamInFile] = {}
    placed = {}
    for row in table.rows:
        name = row[EXAM] or defaults.exam
        at = _time_of(row, times.get(row.number), defaults)
        if name is None:
            whole_file(table).fault(None, 'Give the exam\'s name, or add a column "Exam".')
        elif at:
            empty = ExamInFile(unicodedata.normalize("NFC", name)[:_LONGEST_NAME], [])
            year = at.astimezone(defaults.zone).year
            placed[row.number] = exams.setdefault((fold_heading(name), year), empty), at
    for answer in answers:
        if answer.row.number in placed:
            exam, at = placed[answer.row.number]
            exam.answers.append(TimedAnswer(*answer, at))
    return list(exams.values())


def _time_of(row: Row, written: datetime | None, defaults: RowDefaults) -> datetime | None:
    where, column = (row, TIME) if row[TIME] else (whole_file(row.table), None)
    at = written
    if not row[TIME]:
        if defaults.day is None:
            where.fault(None, 'Give the exam\'s day, or add a column "Date".')
            return None
        at = datetime.combine(defaults.day, time(), defaults.zone)
    if at is None:
        return None
    if at.year < _FIRST_YEAR:
        where.fault(column, f"The year {at.year} can't be right.")
    elif at > datetime.now(UTC) + _CLOCK_SKEW:
        clock = f" at {at:%H:%M}" if at.time() != time() else ""
        where.fault(column, f"{at.date()}{clock} is in the future. Give the day of the exam.")
    else:
        return at.astimezone(UTC)
    return None


def days_of(moments: Sequence[datetime], zone: ZoneInfo) -> tuple[date, date]:
    """The first and the last."""
    return min(moments).astimezone(zone).date(), max(moments).astimezone(zone).date()
