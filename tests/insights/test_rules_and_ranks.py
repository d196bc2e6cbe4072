from datetime import UTC, date, datetime, timedelta
from uuid import uuid4

import pytest

from journey_graph.centrality import betweenness, cycles
from journey_insights.compliance.colours import colour_of
from journey_insights.coverage.heatmap import recency
from journey_insights.sequence.timelines import Lesson, is_late
from journey_insights.subprocess_runner import run_in_subprocess

ONE, OTHER = uuid4(), uuid4()


def taught(course=ONE, year=None, day=None, week=None):
    return Lesson(
        course=course,
        course_code="",
        year_of_study=None,
        year_position=year,
        session=None,
        session_title=None,
        week=week,
        date=day and date(2026, 9, day),
        passages=1,
        has_objective=False,
    )


@pytest.mark.parametrize(
    ("prerequisite", "concept", "late"),
    [
        ([taught(day=9)], [taught(day=2)], True),
        ([taught(day=2)], [taught(day=2)], False),
        ([taught(day=1), taught(day=9)], [taught(day=2)], False),
        ([taught(year=1, day=9)], [taught(OTHER, 2, day=2)], False),
        ([taught(year=10, day=1)], [taught(OTHER, 2, day=2)], True),
        ([taught(week=3)], [taught(week=2)], True),
        ([taught(week=3)], [taught(OTHER, week=2)], False),
        ([taught(), taught(day=9)], [taught(day=2)], False),
        ([], [taught(day=2)], False),
    ],
)
def test_a_prerequisite_is_late_only_where_the_calendar_shows_it(prerequisite, concept, late):
    assert is_late(prerequisite, concept) is late


def test_recency_is_lowest_just_after_generating_and_recovers():
    now, week = datetime.now(UTC), timedelta(weeks=1)
    after = [recency(now - week * weeks, now, week) for weeks in (-1, 0, 1, 2, 520)]
    assert after == pytest.approx([0.1, 0.1, 0.55, 0.775, 1])
    assert recency(None, now, week) == 1


def test_green_takes_three_assessed_ilos_and_a_mapping_brings_any_element_in():
    cases = [(0, 0, False), (0, 0, True), (9, 2, False), (3, 3, False), (1, 0, True)]
    assert [colour_of(*each) for each in cases] == ["red", "apart", "yellow", "green", "yellow"]


async def test_betweenness_counts_the_chains_through_a_concept_in_a_process_of_its_own():
    diamond = [("a", "b"), ("a", "c"), ("b", "d"), ("c", "d"), ("d", "e")]
    assert await run_in_subprocess(betweenness, diamond) == {"b": 1, "c": 1, "d": 3}
    with pytest.raises(RuntimeError, match=r"betweenness ended with 1 TypeError$"):
        await run_in_subprocess(betweenness, None)


def test_cycles_include_a_concept_that_needs_itself():
    found = cycles([("a", "b"), ("b", "c"), ("c", "a"), ("c", "d"), ("e", "e")])
    assert sorted(map(sorted, found)) == [["a", "b", "c"], ["e"]]
