import pytest

from journey_insights.topics.naming import TopicNames
from journey_terminology.names import fold


@pytest.mark.parametrize(
    ("topic", "naming", "other"),
    [
        ("opioid prescribing", "Practise the prescribing of opioids.", "Practise prescribing."),
        ("opioid prescribing", "Prescribe opioids safely.", "Describe opioids."),
        ("vitamin A", "List the sources of vitamin A.", "Define a vitamin."),
        ("type 1 diabetes", "Treat diabetes of type 1.", "Name 1 cause of type 2 diabetes."),
        ("WHO", "State the WHO criteria.", "State who is at risk."),
    ],
)
def test_an_objective_names_a_topic_in_any_order_but_not_by_chance(topic, naming, other):
    names = TopicNames(topic, [fold(topic)])
    assert (names.are_in(naming), names.are_in(other)) == (True, False)
