"""Finds dates as people write them. What a date leaves open is for the caller to settle."""

import re
from dataclasses import dataclass, replace

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTH = r"""(?P<month> jan(?:uary)? | feb(?:ruary)? | mar(?:ch)? | apr(?:il)? | may | june? | july?
    | aug(?:ust)? | sep(?:t(?:ember)?)? | oct(?:ober)? | nov(?:ember)? | dec(?:ember)? )
    (?![a-z])"""
WEEKDAY = r"""(?: mon(?:day)? | tue(?:s(?:day)?)? | wed(?:s|nesday)? | thu(?:r(?:s(?:day)?)?)?
    | fri(?:day)? | sat(?:urday)? | sun(?:day)? ) \b \.?"""
_ORDINAL = r"(?: st | nd | rd | th | ˢᵗ | ⁿᵈ | ʳᵈ | ᵗʰ )?"
_DAY = rf"(?P<day> \d\d? ) {_ORDINAL} (?! \w | [:.]\d\d(?!\d) )"
_OTHER_DAYS = (
    rf"(?: \s? (?: [-–—&,/] | to | and ) \s? \d\d? {_ORDINAL} (?! [\w:] | \.\d | \s?[ap]m ) )"
)
_YEAR = r"(?P<year> (?:19|20)\d\d ) (?! \d | \s?[-–]\s?\d{4} )"
_SPELLINGS = (
    r"(?P<year> (?:19|20)\d\d ) [-/.] (?P<month> \d\d? ) [-/.] (?P<day> \d\d? ) (?!\d)",
    rf"(?P<day> \d\d? ) [-/]? {_MONTH} [-/]? (?P<year> \d\d (?:\d\d)? ) \b",
    rf"""(?P<day> \d\d? ) {_ORDINAL} {_OTHER_DAYS}{{0,4}} \.? [\s-]? (?: of \s )? {_MONTH}
         (?: \.? ,? \s {_YEAR} )?""",
    rf"{_MONTH} \.? [\s-]? {_DAY} {_OTHER_DAYS}{{0,4}} (?: ,? \s {_YEAR} )?",
    r"""(?P<first> \d\d? ) (?P<mark> [-/.] ) (?P<second> \d\d? ) (?P=mark)
        (?P<year> \d\d (?:\d\d)? ) (?! \d | [/.]\d )""",
    r"(?P<first> \d\d? ) / (?P<second> \d\d? ) (?! [\d/] )",
)
# Outside a column of dates, "3.4" is a section and "3-4" a range.
_ONLY_IN_A_COLUMN = r"(?P<first> \d\d? ) [.-] (?P<second> \d\d? ) \.? $"


def _compiled(spelling: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?<! [\w/] ) (?<! \d[.:] ) (?: (?P<weekday> {WEEKDAY} ) ,? \s (?: the \s )? )?
             {spelling} (?: \s \( (?P<weekday_after> {WEEKDAY} ) \) )?""",
        re.VERBOSE | re.IGNORECASE,
    )


_PATTERNS = [_compiled(spelling) for spelling in _SPELLINGS]
_COLUMN_PATTERN = _compiled(_ONLY_IN_A_COLUMN)
_BARE_DAY = re.compile(rf"(?: {WEEKDAY} ,? \s )? {_DAY}", re.VERBOSE | re.IGNORECASE)
_A_MONTH = re.compile(rf"(?<![a-z]) {_MONTH}", re.VERBOSE | re.IGNORECASE)
_A_WEEKDAY = re.compile(WEEKDAY, re.VERBOSE | re.IGNORECASE)
_RANGE = re.compile(r"\s?(?:[-–—&]|to|and|through)\s?", re.IGNORECASE)


@dataclass(frozen=True)
class WrittenDate:
    text: str
    readings: tuple[tuple[int, int], ...]
    """Each is a month and a day. "03/04" has two: month first, then day first."""
    year: int | None = None
    weekday: int | None = None
    """From 0, Monday."""


def find_date(text: str) -> WrittenDate | None:
    """The first. A range counts as its first day."""
    found = _first(text)
    if found is None:
        return None
    date = _written(found)
    joint = _RANGE.match(text, found.end())
    last = _first(text[joint.end() :]) if joint else None
    if not joint or not last or last.start():
        return date
    end = _written(last)
    date_range = replace(date, text=text[found.start() : joint.end() + last.end()])
    if date.year is None and end.year and len(date.readings) == len(end.readings) == 1:
        return replace(date_range, year=end.year - (end.readings < date.readings))
    return date_range


def date_in_column(cell: str, above: str) -> WrittenDate | None:
    """A bare day is in the month that was last named in the cells above."""
    bare = _BARE_DAY.match(cell)
    found = find_date(cell)
    if found and (not bare or cell.startswith(found.text)):
        return found
    if numbers := _COLUMN_PATTERN.match(cell):
        return None if month_named(above) else _written(numbers)
    month = month_named(above)
    if bare and month:
        return WrittenDate(cell, ((month, int(bare["day"])),), weekday=weekday_of(cell))
    return None


def month_named(text: str) -> int | None:
    """The last one."""
    names = _A_MONTH.findall(text)
    return _month(names[-1]) if names else None


def weekday_of(text: str) -> int | None:
    """The one that the text begins with."""
    return _WEEKDAYS.index(text[:3].lower()) if _A_WEEKDAY.match(text) else None


def _first(text: str) -> re.Match[str] | None:
    if not re.search(r"\d", text):
        return None
    found = filter(None, (pattern.search(text) for pattern in _PATTERNS))
    # In "Week 2 March 3", the number before the month is not its day.
    candidates = sorted(found, key=lambda candidate: (candidate.start(), -candidate.end()))
    for candidate in candidates:
        if not re.search(
            r"(?i)\b(?:week|wk|session|lecture|day|class|lab|unit|module) $",
            text[: candidate.start()],
        ):
            return candidate
    return None


def _written(found: re.Match[str]) -> WrittenDate:
    parts = found.groupdict()
    readings: tuple[tuple[int, int], ...]
    if "first" in parts:
        first = int(parts["first"])
        second = int(parts["second"])
        readings = ((first, second), (second, first))
    else:
        readings = ((_month(parts["month"]), int(parts["day"])),)
    year = int(parts["year"]) if parts.get("year") else None
    return WrittenDate(
        found.group(),
        readings,
        year=year + 2000 if year is not None and year < 100 else year,
        weekday=weekday_of(parts["weekday"] or parts["weekday_after"] or ""),
    )


def _month(name: str) -> int:
    return int(name) if name.isdigit() else _MONTHS.index(name[:3].lower()) + 1
