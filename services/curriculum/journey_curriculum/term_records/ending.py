"""Which offerings have ended, and when an answer counts for each."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from uuid import UUID

from journey_contracts.term_records import OfferingPeriod, RecordCause
from journey_curriculum.school.calendar import Calendar
from journey_curriculum.term_records.schemas import OfferingState


class Endings:
    """A school's offerings at one moment."""

    def __init__(self, offerings: Sequence[OfferingState], calendar: Calendar, now: datetime):
        self.offerings = offerings
        self.calendar = calendar
        self.now = now

    def is_over(self, offering: OfferingState) -> bool:
        return self.calendar.is_over(offering.term, self.now)

    def due(self) -> dict[OfferingState, RecordCause]:
        """Those that have ended, and lack a record from since."""
        unrecorded = [held for held in self.offerings if not (held.is_current or held.recorded_at)]
        due = dict.fromkeys(unrecorded, RecordCause.RECOVERED)
        left = {self.calendar.year(held.term) for held in self._rolled_out() if held in due}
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
        own = next((offering for offering in current if offering.course == course), None)
        if own is None or term not in self.calendar.terms:
            return {}
        year = self.calendar.year(own.term)
        ended = {own: RecordCause.ROLLED_OVER}
        if self.is_over(own) and self.calendar.year(term) != year:
            beside = (held for held in current if self.calendar.year(held.term) == year)
            ended = dict.fromkeys(beside, RecordCause.YEAR_ENDED) | ended
        return {held: cause for held, cause in ended.items() if not self.has_closing_record(held)}

    def reopened(self, year: str | None) -> list[OfferingState]:
        """After a rollover out of that year was undone, those that nothing else has ended."""
        is_left = any(self.calendar.year(held.term) == year for held in self._rolled_out())
        return [
            offering
            for offering in self.offerings
            if offering.is_current
            and self.calendar.year(offering.term) == year
            and not (self.is_over(offering) and (offering.was_running or is_left))
        ]

    def next_year_end(self) -> datetime | None:
        ends = (self.calendar.year_end(held.term) for held in self.offerings if held.is_current)
        return min((end for end in ends if end and end > self.now), default=None)

    def periods(self) -> Iterator[OfferingPeriod]:
        for offering in self.offerings:
            start, end = self.open_period(offering)
            yield OfferingPeriod(
                offering=offering.id,
                answers_from=offering.answers_from if offering.in_force else start,
                answers_until=offering.answers_until if offering.in_force else end,
                recorded_at=offering.recorded_at if offering.in_force else None,
            )

    def open_period(self, offering: OfferingState) -> tuple[datetime | None, datetime | None]:
        """Its school year's, without what counts for the course in an earlier year."""
        start, end = self.calendar.year_span(offering.term)
        year = self.calendar.year(offering.term)
        starts = [
            earlier.answers_until
            for earlier in self.offerings
            if earlier.course == offering.course
            and earlier.number < offering.number
            and self.calendar.year(earlier.term) not in (year, None)
            # When that one really ended is not known.
            and earlier.cause is not RecordCause.RECOVERED
        ]
        return max(filter(None, [start, *starts]), default=None), end

    def _rolled_out(self) -> Iterator[OfferingState]:
        """Those that their course has left for another school year."""
        for offering, following in zip(self.offerings, self.offerings[1:], strict=False):
            is_same_year = self.calendar.year(offering.term) == self.calendar.year(following.term)
            if offering.course == following.course and not is_same_year:
                yield offering
