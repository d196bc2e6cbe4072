import pytest

from journey_contracts.items import LETTERS
from journey_item_bank.formats.keys.inference import KeyClues, Mark, Marking, infer_keys
from journey_item_bank.formats.keys.stated_answers import KeyReading

DRUGS = ["Amiloride", "Furosemide", "Mannitol", "Eplerenone"]
GROUPS = ["O", "AB", "B", "A"]
GERMS = ["Clostridioides difficile", "E. coli", "Giardia lamblia", "Norovirus", "Proteus"]
COUNTS = ["2", "3", "4", "5"]


def letters(questions, known=None):
    """A dash for each question that is held, which must then say why."""
    keys = infer_keys(questions, known).keys
    assert all(bool(key.places) != bool(key.doubt) for key in keys)
    return " ".join("".join(LETTERS[place] for place in key.places) or "-" for key in keys)


def answered(*pairs, labels=()):
    return [KeyClues(options, [answer], labels) for options, answer in pairs]


@pytest.mark.parametrize(
    ("options", "answer", "key"),
    [
        *(
            (DRUGS, answer, "B")
            for answer in (
                *("B", "b", "(b)", "b)", "B.", "[B]", "Option B", "furosemide", "Furosemide."),
                *("B. Furosemide", "B Furosemide", "b (furosemide)", "B - it acts on the loop"),
                *("B. It acts on the loop.", "B, because it acts on the loop", "B is correct."),
                *("B. Furosemide, unlike amiloride, wastes potassium.", "Furosemide. It is one."),
            )
        ),
        *((DRUGS, answer, "AC") for answer in ("A, C", "a and c", "AC", "A/C", "(a), (c)")),
        *(
            (DRUGS, answer, "-")
            for answer in ("E", "2", "B. Mannitol", "B. Mannitol: it is osmotic", "A loop drug")
        ),
        *((DRUGS, answer, "-") for answer in ("Furosemide, Mannitol", "A (or C)", "B?")),
        (GERMS, "C. difficile", "A"),
        (GERMS, "E. coli", "B"),
        (GERMS, "B. E. coli", "B"),
        (GERMS, "C. diff", "-"),
        (GERMS, "C. Difficile", "-"),
        (GERMS, "B. cereus", "-"),
        (GERMS, "C. difficile is the usual cause", "-"),
        (["T cells", "NK cells", "B cells"], "B cells", "C"),
        (["T cells", "NK cells", "B lymphocytes"], "B cells", "-"),
        (["Fever", "Rash", "Pain", "A and C"], "A and C", "D"),
        (["I only", "II only", "I and II"], "C. I and II", "C"),
        (["Vitamin D", "Vitamin D and calcium"], "A. Vitamin D and calcium", "-"),
        (["True", "False"], "F", "B"),
        (["CO", "Co"], "Co", "B"),
        (GROUPS, "A", "-"),
        (GROUPS, "AB", "B"),
        (COUNTS, "3", "-"),
    ],
)
def test_an_answer_by_itself_names_one_option_or_is_held(options, answer, key):
    assert letters(answered((options, answer))) == key


@pytest.mark.parametrize(
    ("pairs", "keys"),
    [
        ([(GROUPS, "O"), (GROUPS, "A"), (GROUPS, "B")], "A D C"),
        ([(DRUGS, "B"), (GROUPS, "A"), (GROUPS, "B")], "B A B"),
        ([(DRUGS, "B"), (DRUGS, "Mannitol"), (GROUPS, "A")], "B C -"),
        ([(DRUGS, "B"), (["True", "False"], "True"), (GROUPS, "A")], "B A A"),
        ([(DRUGS, "0"), (DRUGS, "1"), (COUNTS, "2")], "A B C"),
        ([(DRUGS, "4"), (DRUGS, "1"), (COUNTS, "2")], "D A B"),
        ([(DRUGS, "Mannitol"), (COUNTS, "2")], "C A"),
        ([(DRUGS, "1"), (DRUGS, "2"), (DRUGS, "3")], "- - -"),
        ([(DRUGS, "0"), (DRUGS, "2"), (DRUGS, "4")], "- - -"),
    ],
)
def test_the_files_other_answers_settle_a_doubtful_one(pairs, keys):
    assert letters(answered(*pairs)) == keys


def test_numbered_options_say_how_answers_count_unless_one_is_0():
    assert letters(answered((DRUGS, "1"), (DRUGS, "2"), labels="1234")) == "A B"
    from_zero = answered((DRUGS, "0"), (DRUGS, "2"), labels="1234")
    assert letters(from_zero) == "A C"
    assert "from 0" in infer_keys(from_zero).remarks[0]


def test_a_format_that_gives_letters_needs_no_other_answer():
    assert letters(answered((GROUPS, "A")), KeyReading.LETTER) == "A"


def test_a_latin_letter_does_not_name_the_cyrillic_one_that_looks_like_it():
    assert letters(answered((DRUGS, "б"), (DRUGS, "B"), (DRUGS, "A"), labels="абвг")) == "B - A"


def marked(*places, mark=Mark.BOLD, is_whole=True, answer=""):
    return KeyClues(DRUGS, [answer], markings=[Marking(mark, places, is_whole)])


@pytest.mark.parametrize("mark", [mark for mark in Mark if mark is not Mark.ITALIC])
def test_a_mark_on_one_option_of_nearly_every_question_is_the_key(mark):
    settled = infer_keys([*(marked(place, mark=mark) for place in range(4)), KeyClues(DRUGS)])
    assert [key.places for key in settled.keys] == [(0,), (1,), (2,), (3,), ()]
    assert settled.keys[0].giveaways == {mark}
    assert settled.remarks == [f"The keys were taken from {mark}, which students will not see."]


def test_a_mark_in_a_few_questions_is_named_and_not_taken():
    first, *_ = infer_keys([marked(1), KeyClues(DRUGS), KeyClues(DRUGS)]).keys
    assert not first.places
    assert "Option B has bold text" in first.doubt
    assert "only 1 of the file's 3" in first.doubt


def test_marks_that_disagree_hold_the_question():
    both = KeyClues(DRUGS, markings=[Marking(Mark.BOLD, (0,)), Marking(Mark.HIGHLIGHT, (2,))])
    questions = [marked(1), marked(1, answer="B"), marked(1, answer="C"), both, marked(0, 1)]
    assert letters(questions) == "B B - - AB"
    assert "A by bold text, C by highlighting" in infer_keys(questions).keys[3].doubt


def test_a_stressed_word_or_italics_give_no_key_and_stay():
    for question in (marked(1, is_whole=False), marked(1, mark=Mark.ITALIC)):
        (key,) = infer_keys([question]).keys
        assert (key.places, key.giveaways) == ((), set())


def test_formatting_on_the_key_goes_even_if_an_answer_line_gave_it():
    plain = answered((DRUGS, "A"), (DRUGS, "C"))
    assert infer_keys([marked(1, answer="B"), *plain]).keys[0].giveaways == {Mark.BOLD}
    italic = [marked(1, mark=Mark.ITALIC, answer="B")] * 3
    assert infer_keys(italic).keys[0].giveaways == {Mark.ITALIC}
