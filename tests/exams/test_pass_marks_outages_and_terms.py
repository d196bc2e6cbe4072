"""The pure rules of scores, outages and terms."""

from datetime import UTC, date, datetime, timedelta
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from journey_contracts.courses import CourseChanged, CourseOffering, OfferedTerm
from journey_contracts.sittings import passes, score_percent
from journey_exams.exams.exam import Exam, ExamAudience, Outage, Publication
from journey_exams.exams.terms import offering_on
from journey_exams.outages.time_given_back import window_delay

GRACE = timedelta(minutes=1)


def at(clock):
    hours, minutes = map(float, clock.split(":"))
    return datetime(2026, 3, 2, tzinfo=UTC) + timedelta(hours=hours, minutes=minutes)


def exam_of_an_hour(**more):
    window = Publication(
        opens_at=at("8:00"),
        closes_at=at("11:00"),
        minutes=60,
        audience=ExamAudience(),
        published_by=uuid4(),
        published_at=at("0:00"),
    )
    made = {"id": uuid4(), "course": uuid4(), "title": "Quiz", "created_at": at("0:00")}
    return Exam(**made, questions=(), publication=window, **more)


@given(st.integers(1, 400), st.integers(0, 400))
def test_a_score_passes_the_mark_that_it_is_shown_as_and_no_higher_one(out_of, right):
    share = min(right, out_of) / out_of
    shown = float(f"{score_percent(share):.1f}")
    assert abs(shown - 100 * share) <= 0.05 + 1e-9
    assert passes(share, shown / 100)
    assert passes(share, share)
    assert not passes(share, (shown + 0.1) / 100)


@pytest.mark.parametrize(
    ("began", "ended", "minutes"),
    [
        ("6:00", "7:00", 0),
        ("8:10", "9:50", 0),
        ("9:00", "10:30", 30),
        ("10:20", "10:25", 5),
        ("10:50", "11:30", 40),
        ("7:00", "12:00", 120),
        ("10:59.9", "11:02", 3),
        ("11:01", "11:30", 0),
    ],
)
def test_a_window_gets_back_what_a_late_starter_would_have_lost(began, ended, minutes):
    outage = Outage(began_at=at(began), ended_at=at(ended))
    assert window_delay(exam_of_an_hour(), outage, GRACE) == timedelta(minutes=minutes)


def test_an_outage_in_extra_time_opens_the_window_to_no_one_else():
    helped = uuid4()
    exam = exam_of_an_hour(extra_time={helped: 30})
    outage = Outage(began_at=at("11:10"), ended_at=at("11:40"))
    delay = window_delay(exam, outage, GRACE)
    assert exam.closes_for(helped) + delay == at("12:00")
    assert exam.published.closes_at + delay < outage.ended_at


@pytest.mark.parametrize(
    ("terms", "day", "number"),
    [
        ([("01-01", "06-30"), ("09-01", "12-20")], "06-30", 1),
        ([("01-01", "06-30"), ("09-01", "12-20")], "09-01", 2),
        ([("01-01", "06-30"), ("09-01", "12-20")], "07-15", None),
        ([(None, "06-30"), (None, "12-20")], "06-01", 1),
        ([(None, "06-30"), (None, "12-20")], "07-01", 2),
        ([("01-01", None), ("09-01", None)], "10-01", 2),
        ([(None, None), (None, None)], "10-01", None),
    ],
)
def test_an_exam_belongs_to_the_term_in_which_it_opens(terms, day, number):
    def dated(written):
        return written and date.fromisoformat(f"2026-{written}")

    offerings = [
        CourseOffering(
            id=uuid4(),
            number=place,
            term=OfferedTerm(id=uuid4(), name="Term", starts=dated(starts), ends=dated(ends)),
        )
        for place, (starts, ends) in enumerate(terms, 1)
    ]
    named = {"course": uuid4(), "version": 1, "code": "CV-1", "title": "Sample course"}
    course = CourseChanged(**named, current=offerings[-1].id, offerings=offerings)
    found = offering_on(course, dated(day))
    assert (found and found.number) == number
