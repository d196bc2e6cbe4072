import pytest

from journey_terminology.prose.quotes import closest_quote, find_quote


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("Give 5mg of it.", "Give 5 mg of it."),
        ("An anti- coagulant", "An anticoagulant"),
        ("Ca2+ and CO2 rise", "Ca²⁺ and CO₂ rise"),
        ("Stress cortisol", "Stress → cortisol"),
        ("Test for HLA-B57:01", "Test for HLA-B*57:01"),
        ("First line\nSecond line", "Second line\nA label\nFirst line"),
        ("1. Check the pulse", "3. Check the pulse"),
    ],
)
def test_words_that_read_the_same_are_found_in_the_texts_own_letters(quote, text):
    assert find_quote(quote, text) in text


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("Give 10.5 mg", "Give 0.5 mg"),
        ("0.5 mg daily", "10.5 mg daily"),
        ("Give 25 mg", "Give 25 µg"),
        ("105 cells", "10⁵ cells"),
        ("An INR > 4", "An INR ≥ 4"),
        ("11/2 tablets", "1 1/2 tablets"),
        ("It rests at 70 mV", "It rests at −70 mV"),
        ("It is not safe", "It is safe"),
        ("It causes glucose", "It causes ↑ glucose"),
        ("tension is common", "Hypertension is common"),
    ],
)
def test_words_that_read_differently_are_not(quote, text):
    assert find_quote(quote, text) is None


def test_the_closest_words_are_whole_sentences():
    text = "Digoxin\n• It is old. Give 0.5 mg a day. Check the pulse."
    assert closest_quote("Give 10.5 mg a day.", text).quote == "Give 0.5 mg a day."
