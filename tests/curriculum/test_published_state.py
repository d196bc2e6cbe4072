"""What other services work out from curriculum's events."""

import json
from datetime import UTC, datetime
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest

from journey_contracts.base import MAX_EVENT_BYTES
from journey_contracts.courses import CourseChanged, CourseOffering, OfferedTerm, OfferingRecord
from journey_contracts.term_records import TermRecorded
from journey_curriculum.objectives.rules import new_slo
from journey_curriculum.plans.outline import outline_events
from journey_school.terms import open_periods
from tests.curriculum.plans import TEACHER, empty_plan, signed


def fits(event):
    return len(event.model_dump_json().encode()) < MAX_EVENT_BYTES


def test_a_large_outline_goes_in_batches_and_keeps_its_order():
    plan = empty_plan()
    for number in range(300):
        plan.put(new_slo(plan, uuid4(), f"List {number:03} " + "drugs " * 600, signed(TEACHER)))
    batches = outline_events(plan)
    assert len(batches) > 1
    assert all(map(fits, batches))
    sent = [objective.id for batch in batches for objective in batch.objectives]
    assert sent == [slo.id for slo in plan.ordered_slos]


@pytest.mark.parametrize("character", ["a", '"', "\\", "\n", "🫀"])
def test_a_record_of_any_size_goes_in_pieces_that_fit(character):
    text = json.dumps(character * 600_000, ensure_ascii=False)
    pieces = TermRecorded.split(text, offering=uuid4())
    assert all(map(fits, pieces))
    assert TermRecorded.joined(pieces) == text


def moment(day):
    return datetime.fromisoformat(day).replace(tzinfo=UTC)


@pytest.mark.parametrize(("is_recovered", "start"), [(False, "2026-09-01"), (True, "2026-08-03")])
def test_an_answer_counts_for_its_school_year_unless_an_earlier_record_has_it(is_recovered, start):
    late = moment("2026-09-01")
    record = OfferingRecord(
        recorded_at=late,
        in_force=True,
        is_recovered=is_recovered,
        answers_from=None,
        answers_until=late,
    )
    offerings = [
        CourseOffering(
            id=uuid4(),
            number=number,
            term=OfferedTerm(id=uuid4(), name=str(year), starts=f"{year}-08-03"),
            record=record if number == 1 else None,
        )
        for number, year in enumerate((2025, 2026), 1)
    ]
    course = CourseChanged(
        course=uuid4(), version=1, code="A", title="A", current=offerings[1].id, offerings=offerings
    )
    periods = open_periods([course], ZoneInfo("UTC"))
    assert [(period.answers_from, period.answers_until) for period in periods] == [
        (None, moment("2026-08-03")),
        (moment(start), None),
    ]
