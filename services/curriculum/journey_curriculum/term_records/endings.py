"""Which offerings have ended, and so need a record."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from uuid import UUID

from journey_contracts.term_records import RecordCause
from journey_curriculum.term_records.schemas import OfferingState
from journey_curriculum.terms.calendar import Calendar


class TermEndings:
    """A school's offerings at one moment."""

    def __init__(self, offerings: Sequence[OfferingState], calendar: Calendar, now: datetime):
        self.offerings = offerings
        self.current = [offering for offering in offerings if offering.is_current]
        self.calendar = calendar
        self.now = now

    def year(self, offering: OfferingState) -> str | None:
        return self.calendar.year(offering.term)

    def is_over(self, offering: OfferingState) -> bool:
        return self.calendar.is_over(offering.term, self.now)

    def due(self) -> dict[OfferingState, RecordCause]:
        """Those that have ended, and lack a record from since."""
        past = (offering for offering in self.offerings if not offering.is_current)
        due = {offering: RecordCause.RECOVERED for offering in past if not offering.recorded_at}
        left = {self.year(offering) for offering in self._rolled_out() if offering in due}
        for offering in self.current:
            has_ended = offering.was_running or offering.recorded_at or self.year(offering) in left
            if has_ended and self.is_over(offering) and not self.has_closing_record(offering):
                due[offering] = RecordCause.YEAR_ENDED
        return due

    def has_closing_record(self, offering: OfferingState) -> bool:
        """Whether its year is over, and its record was taken since."""
        end = self.calendar.year_end(offering.term)
        return bool(end and offering.recorded_at and end <= min(offering.recorded_at, self.now))

    def ended_by_rollover(self, course: UUID, term: UUID) -> dict[OfferingState, RecordCause]:
        """Its own offering and, if it leaves a year that is over, the others that are still in it.

        One that closed with its year keeps the record from then.
        """
        leaving = next((offering for offering in self.current if offering.course == course), None)
        if leaving is None or term not in self.calendar.terms:
            return {}
        year = self.year(leaving)
        ended = {leaving: RecordCause.ROLLED_OVER}
        if self.is_over(leaving) and self.calendar.year(term) != year:
            beside = (offering for offering in self.current if self.year(offering) == year)
            ended = dict.fromkeys(beside, RecordCause.YEAR_ENDED) | ended
        return {
            offering: cause
            for offering, cause in ended.items()
            if not self.has_closing_record(offering)
        }

    def reopened(self, year: str | None) -> list[OfferingState]:
        """After a rollover out of that year was undone, those that nothing else has ended."""
        is_left = year in map(self.year, self._rolled_out())
        return [
            offering
            for offering in self.current
            if self.year(offering) == year
            and not (self.is_over(offering) and (offering.was_running or is_left))
        ]

    def next_year_end(self) -> datetime | None:
        ends = (self.calendar.year_end(offering.term) for offering in self.current)
        return min((end for end in ends if end and end > self.now), default=None)

    def _rolled_out(self) -> Iterator[OfferingState]:
        """Those that their course has left for another school year."""
        for offering, following in pairwise(self.offerings):
            if offering.course == following.course and self.year(offering) != self.year(following):
                yield offering
