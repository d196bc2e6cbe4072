"""What is typed or pasted into the editor."""

import pytest

from journey_contracts.rich_text import Table, plain_text
from journey_item_bank.formats.entries import UnreadableItems
from journey_item_bank.formats.pasted import read_pasted
from tests.harness.rich_questions import WORD_QUESTION, WORD_VIGNETTE, from_word, word_option


def pasted(html="", text="", **options):
    return read_pasted(html, text, lambda address: None, **options)


def options_of(question):
    return [(option.text, option.correct) for option in question.options]


def test_words_clipboard_reads_as_it_looks():
    read = pasted(from_word(WORD_VIGNETTE), find_question=True)
    words, rows = plain_text(read.blocks).replace("μ", "µ").split("\n\n")
    assert words == "A child gets 25 µg, then 0.5 mg, for 10⁵ organisms."
    assert rows == "Sodium | 128\npH | 7.40"
    assert (read.question, read.remarks) == (None, [])


def test_a_whole_question_gives_its_parts_and_its_key():
    read = pasted(WORD_QUESTION, find_question=True)
    assert read.question.lead_in == "Which organism is likeliest?"
    assert isinstance(read.question.rich_vignette[-1], Table)
    assert options_of(read.question) == [
        ("S. aureus", False),
        ("E. coli", True),
        ("P. mirabilis", False),
    ]
    assert read.remarks == []
    assert pasted(WORD_QUESTION).question is None


@pytest.mark.parametrize("number", ["", "12. "])
def test_a_plain_question_needs_no_number_and_no_key(number):
    text = f"{number}Which organ?\r\nA) Liver\r\nB) Spleen\r\n"
    question = pasted(text=text, find_question=True).question
    assert (question.stem, options_of(question)) == (
        "Which organ?",
        [("Liver", False), ("Spleen", False)],
    )


@pytest.mark.parametrize(
    "source",
    [
        {"text": "A. Liver\nB. Spleen"},
        {"html": from_word(word_option("a", "Liver"), word_option("b", "Spleen"))},
    ],
)
def test_options_may_be_pasted_alone(source):
    question = pasted(**source, find_question=True).question
    assert (question.stem, options_of(question)) == ("", [("Liver", False), ("Spleen", False)])


def test_two_keys_give_none_and_say_so():
    read = pasted(text="Which organ?\n*a. Liver\n*b. Spleen\nc. Heart", find_question=True)
    assert not read.question.keyed
    assert "It marks 2 options as right, so none is the key." in read.remarks


def test_several_questions_stay_text():
    read = pasted(text="1. Why?\na. x\nb. y\n\n2. How?\na. x\nb. y", find_question=True)
    assert read.question is None
    assert "several questions" in read.remarks[0]


def test_a_picture_that_stayed_on_the_computer_is_named():
    read = pasted(from_word('<p>See <img src="file:///C:/Temp/clip_image002.png"></p>'))
    assert read.remarks == ["A picture did not come with the text. Add it by itself."]


def test_typed_text_means_just_what_it_says():
    html = r"<p>From $$5 to $$9, \(x\) and <u>&lt;</u> 5 &lt;b&gt;</p>"
    assert plain_text(pasted(html, typed=True).blocks) == r"From $$5 to $$9, \(x\) and < 5 <b>"


def test_rows_that_were_never_filled_are_left_out():
    (table,) = pasted(
        "<table><tr><td><td><tr><td>a<td>b<tr><td><br><td></table>", typed=True
    ).blocks
    assert [[bool(cell.content) for cell in row] for row in table.rows] == [[False] * 2, [True] * 2]


def test_a_whole_book_is_refused_before_it_is_read():
    with pytest.raises(UnreadableItems, match="too long for one question"):
        pasted(WORD_VIGNETTE * 3000)
