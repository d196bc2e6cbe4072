"""School years, their first and last days, and the order of terms."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from more_itertools import map_reduce

from journey_contracts.courses import OfferedTerm
from journey_school.terms import LATEST_DAY, midnight

_YEAR = re.compile(r"(?<!\d)(?:19|2[01])\d\d(?!\d)")


def first_year_in(name: str | None) -> int | None:
    """2026, of "2026-27" and of "Autumn 2026"."""
    found = _YEAR.search(name or "")
    return int(found[0]) if found else None


def goes_back(last: OfferedTerm, new: OfferedTerm) -> bool:
    """By their dates or, where they have none, by the years in their names."""
    last_day = last.starts or last.ends
    new_day = new.starts or new.ends
    if last_day and new_day:
        return new_day <= last_day
    for last_name, new_name in ((last.school_year, new.school_year), (last.name, new.name)):
        last_year = first_year_in(last_name)
        new_year = first_year_in(new_name)
        if last_year and new_year and last_year != new_year:
            return new_year < last_year
    return False


class Calendar:
    def __init__(self, terms: Iterable[OfferedTerm], zone: ZoneInfo) -> None:
        self.terms = {term.id: term for term in terms}
        self.zone = zone
        self._years = map_reduce(self.terms.values(), lambda term: term.year)
        starts = ([term.starts for term in terms if term.starts] for terms in self._years.values())
        self._year_starts = [min(days) for days in starts if days]

    def year(self, term: UUID | None) -> str | None:
        return self.terms[term].year if term else None

    def year_end(self, term: UUID | None) -> datetime | None:
        """The midnight after its school year's last day or, with none, the next year's start."""
        if (year := self.year(term)) is None:
            return None
        terms = self._years[year]
        last_days = [sibling.ends for sibling in terms if sibling.ends]
        if len(last_days) == len(terms):
            return midnight(min(max(last_days), LATEST_DAY) + timedelta(days=1), self.zone)
        days = [day for sibling in terms for day in (sibling.starts, sibling.ends) if day]
        later = [start for start in self._year_starts if days and start > max(days)]
        return midnight(min(later), self.zone) if later else None

    def is_over(self, term: UUID | None, now: datetime) -> bool:
        end = self.year_end(term)
        return end is not None and end <= now
