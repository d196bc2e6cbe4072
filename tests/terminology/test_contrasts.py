import pytest

from journey_terminology.name_conflicts import contrast, opposites, reworded, shared_core

OPPOSITES = [
    ("left ventricle", "right ventricle"),
    ("type 1 diabetes", "type 2 diabetes"),
    ("angiotensin I", "angiotensin II"),
    ("hyperkalemia", "hypokalemia"),
    ("Hodgkin lymphoma", "non-Hodgkin lymphoma"),
    ("afferent arteriole", "efferent arteriole"),
]


@pytest.mark.parametrize(("one", "other"), OPPOSITES)
def test_opposites_contrast_both_ways_and_share_a_core(one, other):
    assert contrast(one, other)
    assert contrast(other, one)
    assert shared_core(one) == shared_core(other)
    assert not reworded(one, other)


def test_a_kind_of_a_thing_contrasts_with_it_but_is_not_its_opposite():
    assert contrast("left atrium", "atrium")
    assert not opposites("left atrium", "atrium")
    assert opposites("left atrium", "right atrium")


@pytest.mark.parametrize(
    ("one", "other"),
    [("type 2 diabetes", "diabetes type II"), ("antifungal drugs", "antifungals")],
)
def test_a_rewording_is_no_contrast(one, other):
    assert reworded(one, other)
    assert not contrast(one, other)


def test_other_words_are_no_rewording():
    assert not reworded("bactericidal drugs", "bacteriostatic drugs")
