import pytest
from hypothesis import given
from hypothesis import strategies as st

from journey_text.sentences import ends_sentence, sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Prof. Smith described it.", "It is rare."],
        ["It was described by J. R. Smith.", "Others agreed."],
        ["Skin makes vitamin D.", "Calcium follows."],
        ["Liver stores vitamins A and D.", "Calcium is in bone."],
        ["Give amphotericin B.", "Azoles come later."],
        ["Eggs may contain S. Typhimurium.", "Cook them."],
        ["Renin rises.¹²", "Salt is kept.3", "siRNA blocks it.", "β-blockers lower it."],
        ["См. Рис. 3 в главе.", "Сердце бьётся."],
    ],
)
def test_a_line_is_cut_where_a_reader_would_cut_it(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_line_end_and_a_full_width_stop_need_no_space():
    assert sentences("心脏泵血。肾脏滤血！\nRenin\n") == ["心脏泵血。", "肾脏滤血！", "Renin"]


def test_a_lettered_name_ends_a_sentence_and_an_initial_does_not():
    assert ends_sentence("Skin makes vitamin D.")
    assert not ends_sentence("It was described by J.")


@given(st.text(" \n.?。()[]$aAD1¹"))
def test_only_white_space_is_lost(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
