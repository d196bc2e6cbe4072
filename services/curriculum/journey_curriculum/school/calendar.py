"""School years, their first and last days, and the order of terms."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date, datetime, time, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_contracts.courses import OfferedTerm

_YEAR = re.compile(r"(?<!\d)(?:19|2[01])\d\d(?!\d)")
# A day beyond these has no midnight in some time zone.
_EARLIEST = date(2, 1, 1)
_LATEST = date(9998, 1, 1)


def year_of(term: OfferedTerm) -> str:
    """A term that names none is a year of its own."""
    return term.school_year or term.name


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
    def __init__(self, terms: Iterable[OfferedTerm], offered: Collection[UUID], zone: ZoneInfo):
        """`offered` are the terms in which some course is, or was, taught."""
        self.terms = {term.id: term for term in terms}
        self._zone = zone
        self._years: dict[str, list[OfferedTerm]] = defaultdict(list)
        self._first_days: dict[str, date] = {}
        for term in self.terms.values():
            year = year_of(term)
            self._years[year].append(term)
            if term.starts and term.id in offered:
                self._first_days[year] = min(term.starts, self._first_days.get(year, date.max))
        starts = ([term.starts for term in held if term.starts] for held in self._years.values())
        self._year_starts = [min(days) for days in starts if days]

    def year(self, term: UUID | None) -> str | None:
        return year_of(self.terms[term]) if term else None

    def year_end(self, term: UUID | None) -> datetime | None:
        """The midnight after its school year's last day or, with none, the next year's start."""
        if (year := self.year(term)) is None:
            return None
        last_days = [held.ends for held in self._years[year] if held.ends]
        if len(last_days) == len(self._years[year]):
            return self._midnight(min(max(last_days), _LATEST) + timedelta(days=1))
        days = [day for held in self._years[year] for day in (held.starts, held.ends) if day]
        later = [start for start in self._year_starts if days and start > max(days)]
        return self._midnight(min(later)) if later else None

    def is_over(self, term: UUID | None, now: datetime) -> bool:
        end = self.year_end(term)
        return end is not None and end <= now

    def year_span(self, term: UUID | None) -> tuple[datetime | None, datetime | None]:
        """A year runs until the next one starts, and the first has no start."""
        own = self._first_days.get(self.year(term) or "")
        if own is None:
            return None, None
        is_first = own == min(self._first_days.values())
        following = min((day for day in self._first_days.values() if day > own), default=None)
        start = None if is_first else self._midnight(own)
        return start, self._midnight(following) if following else None

    def _midnight(self, day: date) -> datetime:
        return datetime.combine(min(max(day, _EARLIEST), _LATEST), time(), self._zone)
