"""The dates of a table. Whether the day or the month comes first is settled for all at once."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from functools import lru_cache

from journey_files.spreadsheets.tables import Column, Row, Table
from journey_files.text.dates import WrittenDate, find_date

_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
# What a date becomes when its cell loses its format: days since Excel's epoch, from 1982 to 2064.
_SERIAL = re.compile(r"([3-5]\d{4})(?:[.,]\d+)?")
_EPOCH = datetime.date(1899, 12, 30)
_SPACED = re.compile(r"(?<=\d[./]) (?=\d)")
_CLOCK = re.compile(
    r"[T,\s]+(?:at )?(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:Z|UTC|GMT)?$",
    re.IGNORECASE,
)
_IN_UTC = re.compile(r"(?:Z|UTC|GMT)$", re.IGNORECASE)


class DateOrder(StrEnum):
    MONTH_FIRST = "month_first"
    DAY_FIRST = "day_first"


def dates_in(
    table: Table, columns: Sequence[Column], order: DateOrder | None
) -> dict[tuple[int, Column], datetime.date]:
    """By row number and column. What can't be settled is a fault of the table."""
    cells = [(row, column) for row in table.rows for column in columns if row[column]]
    readings = [_readings(row[column]) for row, column in cells]
    shown = {next(iter(by_order)) for by_order in readings if len(by_order) == 1}
    if order is None and len(shown) == 1:
        (order,) = shown
    dates = {}
    for (row, column), by_order in zip(cells, readings, strict=True):
        text = row[column]
        possible = set(by_order.values())
        if order in by_order:
            dates[row.number, column] = by_order[order]
        elif not possible:
            row.fault(column, f'"{text}" is no date with a year. Write it as 2027-03-15.')
        elif order is not None:
            row.fault(column, f'"{text}" is no date with the {order.replace("_", " ")}.')
        elif len(possible) == 1:
            dates[row.number, column] = possible.pop()
        else:
            either = " or ".join(f"{date.day} {date:%B}" for date in by_order.values())
            cure = "Give the date order: month first or day first."
            row.fault(column, f'"{text}" could be {either}. {cure}')
    return dates


def datetimes_in(
    table: Table, column: Column, order: DateOrder | None, zone: datetime.tzinfo = datetime.UTC
) -> dict[int, datetime.datetime]:
    """By row number. A time with no zone is in `zone`, and a date alone stands for its start."""
    moments = {}
    days = replace(table, rows=[])
    clocks: dict[int, datetime.timedelta] = {}
    in_utc = {row.number for row in table.rows if _IN_UTC.search(row[column])}
    for row in table.rows:
        if not (text := row[column]):
            continue
        with suppress(ValueError):
            moment = datetime.datetime.fromisoformat(text.upper())
            moments[row.number] = moment if moment.tzinfo else moment.replace(tzinfo=zone)
            continue
        day, clocks[row.number] = _day_and_clock(text)
        if ":" in day or clocks[row.number].days:
            row.fault(column, f'"{text}" is no time. Write it as 2027-03-15 14:30.')
        else:
            days.rows.append(Row(table, row.number, {column: day}))
    for (number, _), date in dates_in(days, [column], order).items():
        start = datetime.datetime.combine(
            date, datetime.time(), datetime.UTC if number in in_utc else zone
        )
        moments[number] = start + clocks[number]
    return moments


def _day_and_clock(text: str) -> tuple[str, datetime.timedelta]:
    if _SERIAL.fullmatch(text):
        return text, datetime.timedelta(seconds=round(float(text.replace(",", ".")) % 1 * 86_399.9))
    if (clock := _CLOCK.search(text)) is None:
        return text, datetime.timedelta()
    hours = int(clock[1]) % 12 + 12 * (clock[4].lower() == "p") if clock[4] else int(clock[1])
    since = datetime.timedelta(hours=hours, minutes=int(clock[2]), seconds=float(clock[3] or 0))
    return text[: clock.start()], since


@lru_cache(maxsize=4096)
def _readings(text: str) -> dict[DateOrder, datetime.date]:
    if serial := _SERIAL.fullmatch(text):
        return dict.fromkeys(DateOrder, _EPOCH + datetime.timedelta(int(serial[1])))
    iso = _COMPACT.sub(r"\1-\2-\3", text) if _COMPACT.fullmatch(text) else text
    written = find_date(_SPACED.sub("", iso))
    if written is None:
        return {}
    both = written.readings if len(written.readings) == 2 else written.readings * 2
    dates = {
        order: _date(written, *reading) for order, reading in zip(DateOrder, both, strict=True)
    }
    return {order: date for order, date in dates.items() if date}


def _date(written: WrittenDate, month: int, day: int) -> datetime.date | None:
    try:
        return datetime.date(written.year, month, day) if written.year else None
    except ValueError:
        return None
