"""Settles what written dates leave open from the rest of their document, and never guesses."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from journey_extract.syllabi.lines import DocumentLine
from journey_files.text.dates import WrittenDate, find_date

NO_ORDER = "The document does not say whether the day or the month comes first."
NO_YEAR = "The document does not settle the year."
NO_SUCH_DAY = "There is no such day."
WRONG_WEEKDAY = "That date does not fall on that day of the week."

_MONTH_FIRST = 0
_DAY_FIRST = 1
_STATED_ORDER = {
    _MONTH_FIRST: re.compile(r"\b(?:mm?|month)[/.-](?:dd?|day)\b", re.IGNORECASE),
    _DAY_FIRST: re.compile(r"(?<![/.-])\b(?:dd?|day)[/.-](?:mm?|month)\b", re.IGNORECASE),
}
_TWO_YEARS = re.compile(r"(?<![\d/.-])(20\d\d) ?[-–—/] ?(?:20)?(\d\d)(?![\d/-])")
_YEAR = re.compile(r"(?<![\w/.-])20\d\d\b")
_TERM = re.compile(
    r"\b(?:fall|autumn|spring|summer|winter|semester|trimester|term|quarter|academic year|AY"
    r"|dates|runs|begins|starts)\b",
    re.IGNORECASE,
)
_OTHER_YEAR = re.compile(
    r"©|https?:|\b(?:version|revis|updat|approv|adopt|copyright|class of|edition|ed\.|publish"
    r"|prerequisite|since|effective|guideline|et al)",
    re.IGNORECASE,
)
_TITLE_LINES = 4
_LONGEST_STATEMENT = 160
_LEAP_YEAR = 2024


class ResolvedDate(NamedTuple):
    day: date | None = None
    doubt: str | None = None


class _Day(NamedTuple):
    month: int
    day: int
    written: WrittenDate


def resolve_dates(
    written: Sequence[WrittenDate], lines: Sequence[DocumentLine]
) -> list[ResolvedDate]:
    """For the dates of a schedule, in the order in which it lists them."""
    readings = {order: _read(written, order, lines) for order in _orders(written, lines)}
    if len(readings) > 1:
        readings = _likelier(readings)
    return [_agreed(*candidates) for candidates in zip(written, *readings.values(), strict=True)]


def _agreed(written: WrittenDate, *readings: ResolvedDate) -> ResolvedDate:
    if len(readings) > 1 and len(_possible(written)) > 1:
        return ResolvedDate(doubt=NO_ORDER)
    return readings[0] if len(set(readings)) == 1 else ResolvedDate(doubt=NO_YEAR)


def _possible(written: WrittenDate) -> set[tuple[int, int]]:
    return {reading for reading in written.readings if _date(_LEAP_YEAR, *reading)}


def _orders(written: Sequence[WrittenDate], lines: Sequence[DocumentLine]) -> set[int]:
    """One date such as 25/03 gives the order of all, unless another contradicts it."""
    # Elsewhere in the text, only a date with a year is surely not a fraction or a score.
    elsewhere = (find_date(line.text) for line in lines if len(line.text) < _LONGEST_STATEMENT)
    for dates in (written, (dated for dated in elsewhere if dated and dated.year)):
        shown = {
            dated.readings.index(min(_possible(dated)))
            for dated in dates
            if len(set(dated.readings)) == 2 and len(_possible(dated)) == 1
        }
        if shown:
            return shown
    text = "\n".join(line.text for line in lines)
    stated = {order for order, pattern in _STATED_ORDER.items() if pattern.search(text)}
    return stated or {_MONTH_FIRST, _DAY_FIRST}


def _likelier(readings: dict[int, list[ResolvedDate]]) -> dict[int, list[ResolvedDate]]:
    """The one order that fits the weekdays, or else that alone gives a weekly class."""
    fitting = {
        order: resolved
        for order, resolved in readings.items()
        if all(result.doubt != WRONG_WEEKDAY for result in resolved)
    }
    if len(fitting) == 1:
        return fitting
    weekly = {order: resolved for order, resolved in readings.items() if _is_weekly(resolved)}
    return weekly if len(weekly) == 1 else readings


def _is_weekly(resolved: Sequence[ResolvedDate]) -> bool:
    days = list(dict.fromkeys(result.day for result in resolved if result.day))
    return len(days) >= 3 and all((b - a).days in (7, 14) for a, b in pairwise(days))


def _read(
    written: Sequence[WrittenDate], order: int, lines: Sequence[DocumentLine]
) -> list[ResolvedDate]:
    days = [_day(dated, order) for dated in written]
    new_year = _months_of_the_next_year(days)
    starts = _first_years(days, new_year, lines)
    with_weekday = [day for day in days if day.written.weekday is not None]
    if len(starts) > 1 and with_weekday:
        starts = {
            start
            for start in starts
            if sum(bool(_on(day, start, new_year).day) for day in with_weekday)
            > len(with_weekday) / 2
        }
    start = min(starts) if len(starts) == 1 else None
    return [_on(day, start, new_year) for day in days]


def _day(written: WrittenDate, order: int) -> _Day:
    possible = _possible(written)
    month, day = min(possible) if len(possible) == 1 else written.readings[-order]
    return _Day(month, day, written)


def _months_of_the_next_year(days: Sequence[_Day]) -> range:
    turns = any(before.month - after.month > 6 for before, after in pairwise(days))
    return range(1, days[0].month if turns else 1)


def _first_years(days: Sequence[_Day], new_year: range, lines: Sequence[DocumentLine]) -> set[int]:
    """The years that the schedule may begin in, by the best evidence that there is."""
    own = {day.written.year - (day.month in new_year) for day in days if day.written.year}
    if own or not days:
        return own
    statements = [
        line
        for line in lines
        if len(line.text) < _LONGEST_STATEMENT and not _OTHER_YEAR.search(line.text)
    ]
    terms = [line for line in statements if _TERM.search(line.text) or line.number < _TITLE_LINES]
    return {year for line in terms for year in _stated_years(line.text, days, bool(new_year))}


def _stated_years(text: str, days: Sequence[_Day], turns: bool) -> Iterator[int]:
    months = [day.month for day in days]
    if dated := find_date(text):
        if dated.year:
            yield dated.year
        return
    both = _TWO_YEARS.search(text)
    if both and (int(both[1]) + 1) % 100 == int(both[2]):
        # A summer may belong to either end of an academic year.
        if turns or min(months) >= 6:
            yield int(both[1])
        if not turns and (min(months) < 6 or max(months) < 8):
            yield int(both[1]) + 1
        return
    for year in map(int, _YEAR.findall(text)):
        if not (turns and "spring" in text.lower()):
            yield year
        if turns and not re.search(r"fall|autumn", text, re.IGNORECASE):
            yield year - 1


def _on(day: _Day, start: int | None, new_year: range) -> ResolvedDate:
    year = day.written.year or (start and start + (day.month in new_year))
    found = _date(year or _LEAP_YEAR, day.month, day.day)
    if found is None:
        return ResolvedDate(doubt=NO_SUCH_DAY)
    if not year:
        return ResolvedDate(doubt=NO_YEAR)
    if day.written.weekday not in (None, found.weekday()):
        return ResolvedDate(doubt=WRONG_WEEKDAY)
    return ResolvedDate(found)


def _date(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        return date(year, month, day)
    return None
