"""Whether another version's key is one that an exam gives no mark for."""

from uuid import uuid4

import pytest

from journey_contracts.items import ItemContent, Option
from journey_exams.exams.exam import ExamItem
from journey_exams.exams.outdated_keys import other_key


def content(options):
    listed = [Option(text=text.strip("*"), correct="*" in text) for text in options.split()]
    return ItemContent(style="recall", lead_in="Which dose?", options=listed)


@pytest.mark.parametrize(
    ("bank", "ruling", "expected"),
    [
        ("*5 10 20", {}, None),
        ("20 10 *5", {}, None),
        ("5 *10 20", {}, ("B", "10")),
        ("*20 10 5", {}, ("C", "20")),
        ("5 *15 20", {}, ("B", "15")),
        ("*0.5 10 20", {}, (None, "0.5")),
        ("5 10 20 *40", {}, (None, "40")),
        ("5 *10 20", {"rekeyed_to": ("A", "B")}, None),
        ("5 *10 20", {"rekeyed_to": ("C",)}, ("B", "10")),
        ("5 *10 20", {"dropped": True}, None),
        ("*5 10 20", {"rekeyed_to": ("C",)}, None),
    ],
)
def test_a_key_is_known_by_its_words_and_a_ruling_settles_it(bank, ruling, expected):
    question = ExamItem(item=uuid4(), version=1, **ruling)
    key = other_key(question, content("*5 10 20"), content(bank))
    assert (key and (key.letter, key.text)) == expected
