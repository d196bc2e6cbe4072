"""Which offerings have ended, and so need a record."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from uuid import UUID

from journey_contracts.term_records import RecordCause
from journey_curriculum.term_records.schemas import OfferingState
from journey_curriculum.terms.calendar import Calendar


class TermEndings:
    """A school's offerings at one moment."""

    def __init__(self, offerings: Sequence[OfferingState], calendar: Calendar, now: datetime):
        self.offerings = offerings
        self.calendar = calendar
        self.now = now

    def is_over(self, offering: OfferingState) -> bool:
        return self.calendar.is_over(offering.term, self.now)

    def due(self) -> dict[OfferingState, RecordCause]:
        """Those that have ended, and lack a record from since."""
        unrecorded = [
            offering
            for offering in self.offerings
            if not (offering.is_current or offering.recorded_at)
        ]
        due = dict.fromkeys(unrecorded, RecordCause.RECOVERED)
        left = {
            self.calendar.year(offering.term) for offering in self._rolled_out() if offering in due
        }
        for offering in self.offerings:
            is_in_left_year = self.calendar.year(offering.term) in left
            has_ended = offering.was_running or offering.recorded_at or is_in_left_year
            is_open = offering.is_current and not self.has_closing_record(offering)
            if is_open and has_ended and self.is_over(offering):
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
        current = [offering for offering in self.offerings if offering.is_current]
        leaving = next((offering for offering in current if offering.course == course), None)
        if leaving is None or term not in self.calendar.terms:
            return {}
        year = self.calendar.year(leaving.term)
        ended = {leaving: RecordCause.ROLLED_OVER}
        if self.is_over(leaving) and self.calendar.year(term) != year:
            beside = (offering for offering in current if self.calendar.year(offering.term) == year)
            ended = dict.fromkeys(beside, RecordCause.YEAR_ENDED) | ended
        return {
            offering: cause
            for offering, cause in ended.items()
            if not self.has_closing_record(offering)
        }

    def reopened(self, year: str | None) -> list[OfferingState]:
        """After a rollover out of that year was undone, those that nothing else has ended."""
        is_left = any(self.calendar.year(offering.term) == year for offering in self._rolled_out())
        return [
            offering
            for offering in self.offerings
            if offering.is_current
            and self.calendar.year(offering.term) == year
            and not (self.is_over(offering) and (offering.was_running or is_left))
        ]

    def next_year_end(self) -> datetime | None:
        ends = (
            self.calendar.year_end(offering.term)
            for offering in self.offerings
            if offering.is_current
        )
        return min((end for end in ends if end and end > self.now), default=None)

    def _rolled_out(self) -> Iterator[OfferingState]:
        """Those that their course has left for another school year."""
        for offering, following in zip(self.offerings, self.offerings[1:], strict=False):
            is_same_year = self.calendar.year(offering.term) == self.calendar.year(following.term)
            if offering.course == following.course and not is_same_year:
                yield offering
