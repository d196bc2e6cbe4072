"""Reads options that are numbers or ranges, with their units."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

_NUMBER = r"[-+]?(?:\d{1,3}(?:,\d{3})+|\d+)?(?:[.,]\d+|(?<=\d))(?:/\d+)?"
_UNIT = r"(?:[^\d\s,;:=(.][^\d,;:=(]{0,24}?(?:\^?-\s?\d|\^\d)?)?"
_QUANTITY = re.compile(
    rf"""
    (?: about \s | approximately \s | ~ )?
    (?: (?P<below> <=? | ≤ | under | below | less \s than | fewer \s than | up \s to | at \s most )
      | (?P<above> >=? | ≥ | over | above | (?: more | greater ) \s than | at \s least ) )? \s?
    (?P<between> between \s )? [$£€]? (?P<low> {_NUMBER} )
    (?: \s? %? \s? (?: - | to | (?(between) and | - ) ) \s? [$£€]? (?P<high> {_NUMBER} ) )?
    \s? (?P<unit> {_UNIT} ) \.?
    """,
    re.VERBOSE,
)
_OPENING = re.compile(r"[^\d]{1,80} (?=\d)")
_FRACTIONS = {"one half": "1/2", "one third": "1/3", "one quarter": "1/4", "two thirds": "2/3"}
_DAYS = {"second": 1 / 86_400, "minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7}
_DAYS |= {"month": 30.4, "year": 365}


class Quantity(NamedTuple):
    low: float
    high: float
    unit: str

    @property
    def is_range(self) -> bool:
        return self.low < self.high


def quantity(text: str) -> Quantity | None:
    plain = " ".join(text.casefold().replace("−", "-").replace("–", "-").split())
    found = _QUANTITY.fullmatch(_FRACTIONS.get(plain.replace("-", " "), plain)[:80])
    # A number may also begin a name, as in 5-fluorouracil.
    if found is None or found["unit"].startswith(("-", "'", "′")) or len(found["unit"].split()) > 3:
        return None
    low = _value(found["low"])
    high = _value(found["high"] or found["low"])
    if low is None or high is None or high < low:
        return None
    unit = found["unit"].replace(" ", "").replace("percent", "%").removesuffix("s")
    scale = _DAYS.get(unit, 1)
    return Quantity(
        -math.inf if found["below"] else low * scale,
        math.inf if found["above"] else high * scale,
        "time" if unit in _DAYS else unit,
    )


def _value(number: str) -> float | None:
    top, _, bottom = number.partition("/")
    top = re.sub(r",(?=\d{3}(?!\d))", "", top) if not top.startswith("0,") else top
    try:
        return float(top.replace(",", ".")) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        return None


def _shared_opening(texts: Sequence[str]) -> str:
    """Words that most options put before their number, such as a currency."""
    openings = Counter(found[0] for text in texts if (found := _OPENING.match(text)))
    shared = (opening for opening, count in openings.items() if count >= max(3, len(texts) - 1))
    return next((opening for opening in shared if not quantity(f"{opening}1")), "")


def quantities(texts: Sequence[str]) -> dict[int, Quantity]:
    """By place, if most options are numbers."""
    opening = _shared_opening(texts)
    amounts = (quantity(text.removeprefix(opening)) for text in texts)
    found = {place: amount for place, amount in enumerate(amounts) if amount}
    return found if len(found) >= max(2, len(texts) - 1) else {}


def in_numeric_order(texts: Sequence[str]) -> list[int] | None:
    """The places of options that are all numbers of one unit, from the least. Otherwise None."""
    found = quantities(texts)
    if len(found) < len(texts) or len({amount.unit for amount in found.values()}) > 1:
        return None
    return sorted(found, key=found.__getitem__)
