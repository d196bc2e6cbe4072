"""Lengths of time and times of day, as schedules write them."""

import re
import unicodedata
from typing import NamedTuple

_NUMBER = r"\d{1,5}(?:[.,]\d*)?|[.,]\d+"
_HOURS_AND_MINUTES = re.compile(
    rf"(?:pt)?(?:({_NUMBER}) ?(?:h|hrs?|hours?)\.?,? ?(?:and )?)?"
    rf"(?:({_NUMBER}) ?(?:m|mins?|minutes?|')?\.?)?"
)
_ELAPSED = re.compile(r"(\d{1,3}):([0-5]\d)(?::[0-5]\d)?(?: ?h\w*)?")
_FRACTION = re.compile(r"(\d{0,3}) ?(?:([¼½¾])|\b([1-3])/([2-4])\b)")
_CLOCK = re.compile(r"(\d\d?)(?:[:.h]?([0-5]\d)|h)?(?::[0-5]\d)? ?(?:([ap])\.?(?:m\.?)?)?")
_DAY = re.compile(r"(\d+[-/.]\d+[-/.]\d+)[t, ]+")
_UNTIL = re.compile(r"\s*(?:[-–—]|\bto\b)\s*")
_NOON = 12 * 60
# With no "pm", a class that ends at 1:00 to 6:59 ends in the afternoon.
_EARLIEST_END = 7 * 60


def bare_number(text: str) -> float | None:
    """1.5, 1,5 and 1½ are the same."""
    plain = _plain(text)
    return _number(plain) if re.fullmatch(_NUMBER, plain) else None


def minutes_in(text: str) -> float | None:
    """Of a length that shows its unit: 90 min, 1.5 h, 1h30, 1:30 or PT90M."""
    plain = _plain(text)
    if elapsed := _ELAPSED.fullmatch(plain):
        return 60 * int(elapsed[1]) + int(elapsed[2])
    if plain and (parts := _HOURS_AND_MINUTES.fullmatch(plain)):
        return 60 * _number(parts[1] or "0") + _number(parts[2] or "0")
    return None


def times_in(text: str) -> list[str]:
    """The start and the end in "9:00–10:30", or else the text alone."""
    return [text] if _DAY.match(text.casefold()) else _UNTIL.split(text)


def minutes_between(start_text: str, end_text: str) -> int | None:
    """None unless they are two times of one day, in order."""
    start = _time_of_day(start_text)
    end = _time_of_day(end_text)
    if start is None or end is None or (start.day and end.day and start.day != end.day):
        return None
    minutes = end.minutes - start.minutes
    if end.is_marked and not start.is_marked and minutes > _NOON:
        return minutes - _NOON
    may_be_afternoon = end.minutes < _EARLIEST_END or (start.is_marked and start.minutes >= _NOON)
    if minutes <= 0 and not end.is_marked and may_be_afternoon:
        minutes += _NOON
    return minutes if minutes > 0 else None


class _TimeOfDay(NamedTuple):
    minutes: int
    is_marked: bool = False
    """With am or pm."""
    day: str | None = None


def _time_of_day(text: str) -> _TimeOfDay | None:
    plain = _plain(text).replace("noon", "12pm").replace("12 12", "12")
    if day := _DAY.match(plain):
        plain = plain[day.end() :]
    # A spreadsheet's time is a share of the day, which shows once its cell has lost its format.
    if re.fullmatch(r"0[.,]\d+", plain):
        return _TimeOfDay(round(_number(plain) * 2 * _NOON))
    # It also takes 10.30 for a number, and drops the zero.
    clock = _CLOCK.fullmatch(plain + "0" if re.fullmatch(r"\d+\.\d", plain) else plain)
    if clock is None or int(clock[1]) > (12 if clock[3] else 24):
        return None
    hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
    return _TimeOfDay(60 * hour + int(clock[2] or 0), bool(clock[3]), day[1] if day else None)


def _plain(text: str) -> str:
    def decimal(fraction: re.Match[str]) -> str:
        whole, sign, above, below = fraction.groups()
        return str(
            int(whole or 0) + (unicodedata.numeric(sign) if sign else int(above) / int(below))
        )

    plain = " ".join(text.casefold().split())
    return plain if _DAY.match(plain) else _FRACTION.sub(decimal, plain)


def _number(text: str) -> float:
    return float(text.replace(",", "."))
