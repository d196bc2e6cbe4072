import re

import pytest

from journey_contracts.items import LETTERS
from journey_contracts.rich_text import ListItem, Table
from journey_item_bank.formats.detection import read_items
from tests.evaluation.flaws import medqa
from tests.item_bank.exam_files import SAVED, Heading, Listed, keys, options, read
from tests.shared_data import shared_file

LOOP = "Which drug is a loop diuretic?"
NERVE = "Which nerve supplies the diaphragm?"
DRUGS = ["Amiloride", "Furosemide", "Mannitol", "Eplerenone"]
NERVES = ["Vagus", "Accessory", "Phrenic", "Hypoglossal"]
CASE = "A 70-year-old man on digoxin has nausea and sees yellow halos."

saved_in_every_way = pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)


def lettered(texts, label="{}. ", letters="abcd", key=None, mark="*{}"):
    lines = [label.format(letter) + text for letter, text in zip(letters, texts, strict=True)]
    return "\n".join(mark.format(line) if at == key else line for at, line in enumerate(lines))


def exam(first="", second="", **style):
    """Two questions, keyed B and C if the style has a mark, with a line below each."""
    is_marked = "mark" in style
    return (
        f"1. {LOOP}\n{lettered(DRUGS, key=1 if is_marked else None, **style)}\n{first}\n"
        f"2. {NERVE}\n{lettered(NERVES, key=2 if is_marked else None, **style)}\n{second}"
    )


def assert_both_are_read(file):
    assert [(entry.item.stem, options(entry)) for entry in file.entries] == [
        (LOOP, DRUGS),
        (NERVE, NERVES),
    ]
    assert (keys(file), file.skipped) == ("BC", [])
    assert [entry.remarks for entry in file.entries] == [(), ()]


@pytest.mark.parametrize(
    ("name", "letters"), [("exam", "AADDCDBACABCBBDDBABACBADCDDB"), ("final-exam", "CCEBDB")]
)
def test_a_lecturers_real_exam_comes_whole_with_the_keys_that_he_bolded(name, letters):
    file = read_items(shared_file(f"course/{name}.docx").read_bytes())
    assert (keys(file), file.skipped) == (letters, [])
    assert not any(option.rich_text for entry in file.entries for option in entry.item.options)


@saved_in_every_way
@pytest.mark.parametrize(
    "text",
    [
        *(exam(mark=mark) for mark in ("*{}", "{}*", "{} ✓", "{} (correct)", "{} <-- answer")),
        *(exam(mark="*{}", label=label) for label in ("({}) ", "{})", "{}\t", "{} - ", "[{}] ")),
        *(
            exam(mark="*{}", letters=letters)
            for letters in ("ABCD", "абвг", "αβγδ", "أبجد", "АВСD")
        ),
        *(exam(mark="*{}", letters=letters) for letters in ("アイウエ", "ＡＢＣＤ", "1234")),
        exam(mark="*{}", letters=("i", "ii", "iii", "iv"), label="({}) "),
        exam("Ответ: б", "Ответ: в", letters="абвг"),
        exam("Answer: 2", "Answer: 3", letters="1234", label="{}) "),
        *(
            exam(line.format("B"), line.format("C"))
            for line in ("Answer: {}", "Ans. ({})", "The correct answer is {}.", "[Answer: {}]")
        ),
        *(exam(line.format("b"), line.format("c")) for line in ("Key: {}", "Answer:\n{}")),
        exam("ANS: B\tPTS: 1\tDIF: Easy\nKEY: loop", "ANS: C PTS: 1"),
        exam("Answer: Furosemide", "Answer: phrenic"),
        exam(mark="*{}").replace("1. ", "Question 1\n").replace("2. ", "Question 2 (2 points)\n"),
        exam(mark="*{}").replace("1. ", "Q1: ").replace("2. ", "Q2: "),
        exam(mark="*{}").replace("1. ", "3.1 ").replace("2. ", "3.2 "),
        exam().replace("1. ", "__B__ 1. ").replace("2. ", "__C__ 2. "),
        exam(mark="*{}").replace("1. ", "").replace("2. ", ""),
        exam("ANSWER: B", "ANSWER: C", letters="ABCD").replace("1. ", "").replace("2. ", ""),
        exam(mark="*{}").replace("\n", "\n\n"),
    ],
)
def test_numbers_letters_and_keys_are_read_however_they_are_typed(save, text):
    assert_both_are_read(read_items(save(text)))


@saved_in_every_way
@pytest.mark.parametrize(
    "key",
    [
        "Answers\n1. B\n2. C",
        "ANSWER KEY:\n\n1) b\t2) c",
        "Answer key: 1-B, 2-C",
        "Renal quiz – Answer Key\nQ1: B\nQ2: C",
        "Key\n1B 2C",
        "1. B\n2. C",
        "Answers\n1\t2\nB\tC",
        "Answers\n2. C\n1. B",
        "Answers\n1. Furosemide\n2. Phrenic",
        "Answers\n1. B. Furosemide\n2. (c) Phrenic",
        "Solutions\nQuestion 1\nAnswer: B\nQuestion 2\nAnswer: C",
    ],
)
def test_a_key_list_at_the_end_gives_the_keys(save, key):
    file = read_items(save(f"{exam()}\n{key}"))
    assert_both_are_read(file)
    assert [entry.item.rationale for entry in file.entries] == ["", ""]


@pytest.mark.parametrize("heading", ["Answer key", ""])
@pytest.mark.parametrize(
    "table",
    [
        [["1", "2"], ["B", "C"]],
        [["Question", "1", "2"], ["Answer", "B", "C"]],
        [["1", "B"], ["2", "C"]],
        [["No.", "Answer", "Points"], ["1.", "b", "2"], ["2.", "c", "3"]],
        [["Q", "Key", "Q", "Key"], ["1", "B", "2", "C"]],
        [["1. B", "2. C"]],
        [["", "A", "B", "C", "D"], ["1", "", "X", "", ""], ["2", "", "", "X", ""]],
        [[Listed("", list="key"), "B"], [Listed("", list="key"), "C"]],
    ],
)
def test_a_key_table_gives_the_keys(heading, table):
    assert_both_are_read(read(*exam().split("\n"), heading, table))


@pytest.mark.parametrize(
    "key",
    [
        ["Answers", "1. B. It blocks Na<sup>+</sup> uptake.", "2. C – It comes from the neck."],
        [
            *("Answers and explanations", "1. Answer: B", "It blocks Na<sup>+</sup> uptake.", ""),
            *("2. Answer: C", "Explanation: It comes from the neck."),
        ],
        [
            "Answers",
            [
                ["Question", "Answer", "Explanation"],
                ["1", "B", "It blocks Na<sup>+</sup> uptake."],
                ["2", "C", "It comes from the neck."],
            ],
        ],
    ],
)
def test_a_key_lists_explanations_are_the_rationales(key):
    file = read(*exam().split("\n"), *key)
    assert_both_are_read(file)
    assert [entry.item.rationale for entry in file.entries] == [
        *("It blocks Na⁺ uptake.", "It comes from the neck.")
    ]
    assert file.entries[0].item.rich_rationale


def automatic(**list):
    return [
        block
        for stem, texts in ((LOOP, DRUGS), (NERVE, NERVES))
        for block in (Listed(stem, **list), *(Listed(text, 1, **list) for text in texts))
    ]


def test_a_key_list_goes_by_the_numbers_that_word_shows():
    file = read(*automatic(start=2), "Answers:", "1. A", "2. B", "3. C")
    assert_both_are_read(file)
    assert [entry.place for entry in file.entries] == ["question 2", "question 3"]
    assert "no question was found: 1." in file.remarks[0]


@pytest.mark.parametrize(
    "blocks",
    [
        [*automatic(start=2), "Answers:", "1. B", "2. C"],
        [*automatic(list="one"), *automatic(list="two"), "Answers", "1. B", "2. C"],
        [*automatic(), "Answers", [["", "Form A", "Form B"], ["1", "B", "A"], ["2", "C", "D"]]],
        [*automatic(), "Key: version A", "1. B", "2. C", "Key: version B", "1. A", "2. D"],
    ],
)
def test_a_key_list_that_may_not_fit_holds_the_questions(blocks):
    file = read(*blocks)
    assert set(keys(file)) == {"-"}
    assert all(entry.key_doubt for entry in file.entries)


def test_numbers_that_restart_by_section_find_their_own_keys():
    first = [Heading("Part A"), *automatic(list="one")]
    second = [Heading("Part B"), *automatic(list="two")]
    at_the_end = ["Answers", "Part A", "1. B", "2. C", "Part B", "1. A", "2. D"]
    assert keys(read(*first, *second, *at_the_end)) == "BCAD"
    in_turn = [*first, "Answers", "1. B", "2. C", *second, "Answers", "1. A", "2. D"]
    assert keys(read(*in_turn)) == "BCAD"


@pytest.mark.parametrize(
    ("mark", "name"),
    [
        ("<b>{}</b>", "bold text"),
        ("<mark>{}</mark>", "highlighting"),
        ("<red>{}</red>", "coloured text"),
        ("<u>{}</u>", "underlining"),
        ("<b><red>{}</red></b>", "bold text and coloured text"),
    ],
)
@pytest.mark.parametrize("answers", [("", ""), ("Answer: B", "Answer: C")])
def test_formatting_gives_the_key_and_no_student_sees_it(mark, name, answers):
    file = read(*exam(*answers, mark=mark).split("\n"))
    assert_both_are_read(file)
    assert name in file.remarks[0]
    assert not any(option.rich_text for entry in file.entries for option in entry.item.options)


@pytest.mark.parametrize(
    "lines",
    [
        ["a. Amiloride", "<b>b.</b> Furosemide", "c. Mannitol"],
        ["<b>a.</b> Amiloride", "<b>b. Furosemide</b>", "<b>c.</b> Mannitol"],
        ["a. Amiloride", "b. <b>Furosemid</b>e", "c. Mannitol<b> </b>"],
        ["<blue>a. Amiloride</blue>", "<red>b. Furosemide</red>", "<blue>c. Mannitol</blue>"],
        ["a. Amiloride\tc. Mannitol", "<b>b. Furosemide</b>"],
    ],
)
def test_a_mark_need_not_cover_its_option_exactly(lines):
    (entry,) = (file := read(f"1. {LOOP}", *lines)).entries
    assert (keys(file), options(entry)) == ("B", DRUGS[:3])
    assert not any(option.rich_text for option in entry.item.options)


def test_emphasis_that_marks_no_key_is_kept():
    file = read("1. Which is true?", "a. It does <b>not</b> bind", "b. <i>E. coli</i>", "*c. Other")
    assert keys(file) == "C"
    assert [bool(option.rich_text) for option in file.entries[0].item.options] == [
        True,
        True,
        False,
    ]


def test_bold_that_disagrees_with_the_answer_holds_the_question_and_is_removed():
    first, _ = read(*exam("Answer: A", "Answer: C", mark="<b>{}</b>").split("\n")).entries
    assert "A by the answer “A”, B by bold text" in first.key_doubt
    assert not any(option.correct or option.rich_text for option in first.item.options)


def test_markdowns_bold_marks_a_key_in_plain_text():
    assert_both_are_read(read_items(f"# Renal quiz\n\n{exam(mark='**{}**')}".encode()))


def test_a_paper_followed_by_its_marked_copy_is_read_once():
    text = f"{exam()}\nInstructor copy\n{exam(mark='<b>{}</b>')}"
    assert keys(read(*text.split("\n"))) == "BC"


@saved_in_every_way
@pytest.mark.parametrize(
    "rows",
    [
        "\na. Amiloride\tc. Mannitol\nb. Furosemide\td. Eplerenone",
        "\na. Amiloride     b. Furosemide\n\nc. Mannitol     d. Eplerenone",
        "\n(a) Amiloride (b) Furosemide (c) Mannitol (d) Eplerenone",
        " a) Amiloride b) Furosemide c) Mannitol d) Eplerenone",
    ],
)
def test_options_may_stand_several_to_a_row(save, rows):
    (entry,) = (file := read_items(save(f"1. {LOOP}{rows}\nAnswer: B"))).entries
    assert (entry.item.stem, options(entry), keys(file)) == (LOOP, DRUGS, "B")


@saved_in_every_way
@pytest.mark.parametrize(
    "texts",
    [
        ["E. coli", "C. difficile", "B. cereus", "Infection with E. faecalis"],
        ["Vitamin C.", "Vitamin D.", "Both A. and B.", "Hepatitis E. Nothing else"],
    ],
)
def test_a_letter_inside_an_option_begins_no_other(save, texts):
    file = read_items(save(f"1. Which?\n{lettered(texts, letters='ABCD', key=0)}"))
    assert options(file.entries[0]) == texts


@pytest.mark.parametrize(
    "blocks",
    [
        [
            f"1. {LOOP}",
            [["a. Amiloride", "c. Mannitol"], ["<b>b. Furosemide</b>", "d. Eplerenone"]],
        ],
        [
            f"1. {LOOP}",
            [["a.", "Amiloride", "c.", "Mannitol"], ["b.", "Furosemide", "d.", "Eplerenone"]],
            "ANS: B",
        ],
        [f"1. {LOOP}", [["A", "B", "C", "D"], DRUGS], "Answer: B"],
        [[["1.", LOOP], *(["", line] for line in lettered(DRUGS, key=1).split("\n"))]],
        [[["1", (LOOP, *lettered(DRUGS, key=1).split("\n"))]]],
        [[["Question", LOOP], *map(list, zip("ABCD", DRUGS, strict=True)), ["Answer", "B"]]],
        [[["No.", "Question", "A", "B", "C", "D", "Answer"], ["1", LOOP, *DRUGS, "B"]]],
        [[[(Listed(LOOP), *(Listed(text, 1) for text in DRUGS), "Answer: B")]]],
    ],
)
def test_a_table_may_lay_out_the_question(blocks):
    (entry,) = (file := read(*blocks)).entries
    assert (entry.item.stem, options(entry), keys(file)) == (LOOP, DRUGS, "B")


@pytest.mark.parametrize(
    "blocks",
    [
        [[["", "TSH", "Free T4"], ["A", "↑", "↓"], ["B", "↓", "↑"], ["C", "N", "N"]], "Answer: B"],
        [[["Option", "TSH", "Free T4"], ["a.", "↑", "↓"], ["*b.", "↓", "↑"], ["c.", "N", "N"]]],
        [[["", "A", "B", "C"], ["TSH", "↑", "↓", "N"], ["Free T4", "↓", "↑", "N"]], "Answer: B"],
        ["\tTSH\tFree T4", "a.\t↑\t↓", "<b>b.\t↓\t↑</b>", "c.\tN\tN"],
    ],
)
def test_a_matrix_of_arrows_is_options_in_columns(blocks):
    (entry,) = (file := read("1. Which fits Graves disease?", *blocks)).entries
    assert (entry.item.stem, keys(file)) == ("Which fits Graves disease?", "B")
    assert entry.item.option_columns == ("TSH", "Free T4")
    assert [option.cells for option in entry.item.options] == [("↑", "↓"), ("↓", "↑"), ("N", "N")]


@pytest.mark.parametrize(
    "data",
    [
        [[["Test", "Value"], ["Na", "128"], ["K", "6.1"]]],
        ["Test\tValue", "Na\t\t128", "K\t\t6.1"],
        [[["Patient", "Na"], ["A", "128"], ["B", "140"]]],
        [[["1", "A"], ["2", "B"]]],
    ],
)
def test_a_table_of_data_stays_in_its_place_in_the_stem(data):
    file = read("1. Results are shown.", *data, "Which is low?", "*a. Sodium", "b. Potassium")
    (entry,) = file.entries
    assert (entry.item.lead_in, options(entry)) == ("Which is low?", ["Sodium", "Potassium"])
    assert isinstance(entry.item.rich_vignette[1], Table)


@pytest.mark.parametrize(
    ("statements", "labels"),
    [
        (["1. Fever", "2. Rash", "3. Pain"], ["1.", "2.", "3."]),
        (["I. Fever", "II. Rash", "III. Pain"], ["I.", "II.", "III."]),
        (["a) Fever", "b) Rash", "c) Pain"], ["a)", "b)", "c)"]),
        ([Listed(text, 2) for text in ("Fever", "Rash", "Pain")], ["I.", "II.", "III."]),
    ],
)
def test_statements_in_a_stem_are_a_list_and_no_questions(statements, labels):
    choices = ["A. The first", "B. The last"]
    file = read(
        *("1. Why?", *choices, "2. Which are signs?", *statements, *choices, "3. How?", *choices),
        *("Answers", "1. A", "2. B", "3. A"),
    )
    assert (keys(file), file.skipped) == ("ABA", [])
    listed = [it for it in file.entries[1].item.rich_lead_in if isinstance(it, ListItem)]
    assert [(item.label, item.level) for item in listed] == [(label, 0) for label in labels]


def test_letters_that_run_on_from_the_question_before_are_read_as_shown():
    text = (
        f"1. {LOOP}\n{lettered(DRUGS)}\nAnswer: b\n2. {NERVE}\n{lettered(NERVES, letters='efgh')}"
    )
    assert_both_are_read(read_items(f"{text}\nAnswer: g".encode()))


def test_bulleted_options_are_read_where_none_has_a_letter():
    bullets = [
        Listed(f"<b>{it}</b>" if it == DRUGS[1] else it, 0, "b", ("bullet",)) for it in DRUGS
    ]
    (entry,) = (file := read(f"1. {LOOP}", *bullets)).entries
    assert (options(entry), keys(file)) == (DRUGS, "B")


def about(announcement, gap="\n"):
    later = ("What is the diagnosis?", "Which test comes first?", NERVE)
    return gap.join(
        [
            f"1. {LOOP}\n*a. One\nb. Two",
            announcement,
            *(f"{number}. {stem}\n*a. One\nb. Two" for number, stem in enumerate(later, 2)),
        ]
    )


@saved_in_every_way
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "announcement",
    [
        f"Questions 2 and 3 refer to the following case. {CASE}",
        f"Use the following for the next two questions:\n{CASE}",
        f"Questions 2–3: {CASE}",
        f"Case 1 (Q2-Q3)\n{CASE}",
        f"{CASE} Use this to answer items 2 through 3.",
    ],
)
def test_an_announced_case_is_shared_by_the_questions_that_it_names(save, gap, announcement):
    file = read_items(save(about(announcement, gap)))
    items = [entry.item for entry in file.entries]
    assert [item.vignette for item in items] == ["", CASE, CASE, ""]
    assert [item.case and item.case.position for item in items] == [None, 1, 2, None]
    assert items[1].case.id == items[2].case.id
    assert options(file.entries[0]) == ["One", "Two"]
    assert not any(entry.remarks for entry in file.entries)


@saved_in_every_way
def test_a_case_with_no_such_words_is_given_with_a_remark(save):
    text = about(CASE).replace(NERVE, "A 5-year-old girl has a rash. Why?")
    entries = read_items(save(text)).entries
    assert [entry.item.vignette for entry in entries] == ["", CASE, CASE, ""]
    assert [bool(entry.remarks) for entry in entries] == [False, True, True, False]


def test_a_case_may_be_told_in_its_first_question():
    text = about("").replace("2. ", f"2. (Questions 2 and 3) {CASE} ")
    items = [entry.item for entry in read_items(text.encode()).entries]
    assert [item.vignette for item in items] == ["", CASE, CASE, ""]
    assert items[1].lead_in == "What is the diagnosis?"


def test_an_explanation_with_no_label_never_reaches_the_next_stem():
    note = "Furosemide is the one that blocks the transporter of the thick ascending limb."
    first, second = (file := read(*exam(note, mark="*{}").split("\n"))).entries
    assert (options(first), second.item.stem) == (DRUGS, NERVE)
    assert "was left out" in first.remarks[0]
    assert "Furosemide is the one" in file.remarks[0]


def test_one_list_of_options_may_serve_several_questions():
    text = f"Choose from these.\n{lettered(DRUGS)}\n\n1. Loop?\nAnswer: B\n2. Osmotic?\nAnswer: C"
    file = read_items(text.encode())
    assert (keys(file), [options(entry) for entry in file.entries]) == ("BC", [DRUGS, DRUGS])


@pytest.mark.parametrize(
    ("first", "second", "images", "is_doubtful"),
    [
        (LOOP, "Which rhythm does the strip above show?", [0, 1], False),
        ("Which rhythm is shown below?", NERVE, [1, 0], False),
        (LOOP, NERVE, [0, 1], True),
    ],
)
def test_a_picture_between_questions_goes_to_the_one_that_speaks_of_it(
    first, second, images, is_doubtful
):
    choices = ["*a. One", "b. Two"]
    file = read(f"1. {first}", *choices, "", "<picture>", f"2. {second}", *choices)
    assert [len(entry.item.all_images) for entry in file.entries] == images
    assert bool(file.entries[1].remarks) == is_doubtful


def test_options_may_be_pictures():
    (entry,) = read("1. Which?", "a. <picture>", "*b.", "<picture>").entries
    assert [len(option.images) for option in entry.item.options] == [1, 1]


@saved_in_every_way
def test_titles_instructions_and_essays_are_named_and_join_no_question(save):
    top = "PHYS 101 Midterm\nName: ________\n\nRules:\n1. Use a pencil.\n2. No phones.\n\n"
    between = "\nSection B: Nerves\nChoose the one best answer.\n"
    file = read_items(save(top + exam(between, "\n3. Explain why.\n\nEnd of exam", mark="*{}")))
    assert [skipped.place for skipped in file.skipped] == ["question 3"]
    file.skipped.clear()
    assert_both_are_read(file)
    for text in ("PHYS 101 Midterm", "2. No phones.", "Section B: Nerves", "End of exam"):
        assert f"“{text}”" in file.remarks[0]


@saved_in_every_way
@pytest.mark.parametrize(
    "text",
    [
        "Title: Loop\nPoints: 2\n1. {}\n~ Think.\na. One\n@ No.\n*b. Two\n@ Yes.",
        "Quiz title: Renal\n\nTitle: Loop\n1.  {}\n... Think.\na)  One\n... No.\n*b) Two\n... Yes.",
        "Title: Loop 1. {}\na. One\nFeedback: No.\n*b. Two\nFeedback: Yes.\nRationale: Think.",
    ],
)
def test_feedback_title_and_points_lines_are_no_part_of_the_text(save, text):
    (entry,) = read_items(save(text.format(LOOP))).entries
    assert (entry.id, entry.item.stem, entry.item.rationale) == ("Loop", LOOP, "Think.")
    assert [(it.text, it.reason) for it in entry.item.options] == [("One", "No."), ("Two", "Yes.")]


@saved_in_every_way
def test_a_remark_on_each_option_below_the_answer_is_its_reason(save):
    below = "Answer: B\nExplanation: Think.\nA. Incorrect. It spares potassium.\nB. Correct.\n"
    file = read_items(save(exam(below, "Answer: C")))
    assert_both_are_read(file)
    item = file.entries[0].item
    assert (item.rationale, item.options[0].reason) == ("Think.", "Incorrect. It spares potassium.")


def test_a_statement_answered_true_or_false_has_those_options():
    file = read(
        "1. The vagus is a nerve.", "True / False", "Answer: True", "2. So is a bone.", "Ans: F"
    )
    assert (keys(file), options(file.entries[0])) == ("AB", ["True", "False"])


def test_blackboards_upload_is_read():
    rows = [
        f"MC\t{LOOP}\tAmiloride\tincorrect\tFurosemide\tCorrect\t\t",
        'TF\t"It is a ""loop"", or 10<sup>2</sup>."\tfalse',
        "ESS\tExplain.",
        "MC\tWhy?\tOne\tTwo\tcorrect",
    ]
    file = read_items("\r\n".join(rows).encode("utf-16"))
    assert (keys(file), file.entries[1].item.stem) == ("BB", 'It is a "loop", or 10².')
    assert [skipped.place for skipped in file.skipped] == ["line 3", "line 4"]


@pytest.mark.parametrize(
    ("answers", "texts", "has_remark"),
    [
        ("\n=65%\n~25% #That is the loop, at ~25%\n~5%\n", ["65%", "25%", "5%"], False),
        ("\n~pH = 7.2\n=pH = 7.4\n", ["pH = 7.2", "pH = 7.4"], False),
        ("=65% ~25% #At ~25% ~5%", ["65%", "25%", "25%", "5%"], True),
        ("=CO&#8322; ~O2", ["CO₂", "O2"], False),
    ],
)
def test_a_sign_that_gift_should_have_escaped_makes_no_option_unnoticed(answers, texts, has_remark):
    (entry,) = read_items(f"::G1:: How much? {{{answers}}}".encode()).entries
    assert (options(entry), bool(entry.remarks)) == (texts, has_remark)


def test_a_less_than_sign_in_gift_begins_no_tag():
    (entry,) = read_items(b"Is it <LLN and <b>low</b>?<br>Pick one. {=Yes ~No}").entries
    assert entry.item.stem == "Is it <LLN and low?\nPick one."


@saved_in_every_way
@pytest.mark.parametrize(
    "text",
    [
        exam("Answer: B", "Answer: C", letters="ABCD", label="{} "),
        exam(mark="*{}").replace("1. ", "1 ").replace("2. ", "2 "),
        exam(mark="*{}").replace("d. ", "d "),
        f"{exam()}\nAnswers: B, C",
        f"{exam()}\nKey\nB\nC",
    ],
)
def test_labels_need_no_full_stop_and_keys_no_numbers(save, text):
    assert_both_are_read(read_items(save(text)))


def test_lines_with_no_letters_are_options_if_one_is_marked():
    (entry,) = (file := read(f"1. {LOOP}", "Amiloride", "<b>Furosemide</b>", "Mannitol")).entries
    assert (options(entry), keys(file)) == (DRUGS[:3], "B")
    assert "no letters" in entry.remarks[0]


def test_an_answer_such_as_75_m_is_no_key_list():
    text = "1. How far?\na. 50 m\nb. 75 m\nAnswer: 75 m\n2. How much?\na. 1 g\nb. 2 g\nAnswer: 1 g"
    assert keys(read_items(text.encode())) == "BA"


def test_each_version_gets_its_own_key_in_whatever_order_they_stand():
    papers = ["Version A", *automatic(list="one"), "Version B", *automatic(list="two")]
    second = ["Key for version B", "1. A", "2. D"]
    assert keys(read(*papers, *second, "Key for version A", "1. B", "2. C")) == "BCAD"
    assert keys(read("Version A", *automatic(), *second)) == "--"


@saved_in_every_way
def test_lists_in_an_explanation_begin_no_question(save):
    below = "Answer: B\nExplanation: It has three effects:\n1. Salt\n2. Water\n3. Calcium\n"
    below += "Incorrect answers:\n(a) Amiloride spares.\n(c) Mannitol draws.\nAnswer D: it blocks."
    file = read_items(save(exam(below, "Answer: C")))
    assert_both_are_read(file)
    assert file.entries[0].item.options[2].reason == "Mannitol draws."
    assert "3. Calcium" in file.entries[0].item.rationale


@pytest.mark.parametrize(
    "blocks",
    [
        ["a. One – Incorrect. No.", "b. Two – Correct. Yes.", "c. Three (Incorrect. No.)"],
        [
            [
                ["", "Option", "Correct?", "Feedback"],
                ["A", "One", "", "Incorrect. No."],
                ["B", "Two", "X", "Correct. Yes."],
                ["C", "Three", "", "Incorrect. No."],
            ]
        ],
    ],
)
def test_a_verdict_beside_an_option_is_its_reason_and_gives_the_key(blocks):
    (entry,) = (file := read("1. Which?", *blocks)).entries
    assert (options(entry), keys(file)) == (["One", "Two", "Three"], "B")
    assert [option.reason[-3:] for option in entry.item.options] == ["No.", "es.", "No."]


def test_a_letter_after_every_stem_is_its_key():
    text = "".join(f"{n}. Why {n}? ({key})\na. One\nb. Two\n" for n, key in enumerate("BAB", 1))
    file = read_items(text.encode())
    assert (keys(file), file.entries[0].item.stem) == ("BAB", "Why 1?")


@pytest.mark.parametrize("numbers", [("1.1", "1.2"), ("1a.", "1b.")])
def test_a_numbered_case_is_shared_by_its_parts(numbers):
    choices = ["*A. One", "B. Two"]
    parts = [line for number in numbers for line in (f"{number} What then?", *choices)]
    file = read(f"1. {CASE}", *parts, f"2. {LOOP}", *choices)
    assert [(it.item.vignette, it.item.lead_in) for it in file.entries] == [
        *((CASE, "What then?"), (CASE, "What then?"), ("", LOOP))
    ]


@pytest.mark.parametrize(
    "line", ["Questions 2–4: The heart", "Questions 2-4 cover Dr Lee's talks."]
)
def test_a_heading_that_names_questions_is_no_case(line):
    file = read_items(about(line).encode())
    assert not any(entry.item.vignette for entry in file.entries)
    assert line in file.remarks[0]


def test_each_theme_of_extended_matching_has_its_own_options():
    def theme(texts, first):
        stems = f"{first}. This one.\n{first + 1}. That one."
        return f"Theme: Any\n{lettered(texts)}\nFor each, choose one.\n{stems}\n\n"

    file = read_items(f"{theme(DRUGS, 1)}{theme(NERVES, 3)}Answers: 1 A, 2 B, 3 C, 4 D".encode())
    assert [options(entry) for entry in file.entries] == [DRUGS, DRUGS, NERVES, NERVES]
    assert keys(file) == "ABCD"


def test_a_picture_that_floats_beside_one_option_goes_to_the_stem_with_a_remark():
    (entry,) = read("1. Which?", "*a. One<picture>", "b. Two").entries
    assert (len(entry.item.images), entry.item.options[0].images) == (1, ())
    assert "option A" in entry.remarks[0]


def test_essays_in_parts_do_not_count_against_the_bold_keys():
    essay = "3. The kidney.\na. Define clearance.\nb. Explain its use."
    file = read(*exam(second=essay, mark="<b>{}</b>").split("\n"))
    assert (keys(file), len(file.skipped)) == ("BC", 1)


@pytest.mark.parametrize("number", ["{}. ", "Question {}\n", ""])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_real_board_questions_keep_their_words_and_keys_when_typed_out(number, gap):
    items = list(medqa().values())[:150]
    text = gap.join(
        f"{number.format(place)}{item.stem}\n"
        + lettered([it.text for it in item.options], letters=LETTERS[: len(item.options)])
        + f"\nAnswer: {item.keyed[0].text}"
        for place, item in enumerate(items, 1)
    )

    def words(item):
        return [re.findall(r"\w+", text) for text in (item.stem, item.keyed[0].text)]

    assert [words(it.item) for it in read_items(text.encode()).entries] == list(map(words, items))
