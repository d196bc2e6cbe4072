"""What may show a student the key, or change it, is removed or named. No stack."""

import io

import docx
import pytest

from journey_item_bank.formats.detection import read_items
from journey_item_bank.formats.entries import UnreadableItems
from tests.item_bank.exam_files import SAVED, keys, options, read, word

DRUGS = ["Amiloride", "Furosemide", "Mannitol"]
OPTIONS = "A. Amiloride\nB. Furosemide\nC. Mannitol"
each_way = pytest.mark.parametrize("save", [SAVED["paragraphs"], SAVED["plain text"]])


def exam(key="{}", wrong="{}", stem="Which drug?", answer="Answer: B", count=1):
    lines = f"A. {wrong.format(DRUGS[0])}\nB. {key.format(DRUGS[1])}\nC. {wrong.format(DRUGS[2])}"
    return "\n\n".join(f"{number}. {stem}\n{lines}\n{answer}" for number in range(1, count + 1))


def remarks(file):
    return [" ".join(entry.remarks) for entry in file.entries]


def edited(text, edit):
    document = docx.Document(io.BytesIO(word(*text.split("\n"))))
    edit(document)
    saved = io.BytesIO()
    document.save(saved)
    return read_items(saved.getvalue())


@each_way
@pytest.mark.parametrize(("key", "wrong"), [("☒ {}", "☐ {}"), ("{} ✓", "{} ✗")])
def test_the_boxes_and_crosses_of_wrong_options_go_with_the_keys_tick(save, key, wrong):
    file = read_items(save(exam(key, wrong, answer="")))
    assert (options(file.entries[0]), keys(file), remarks(file)) == (DRUGS, "B", [""])


@each_way
@pytest.mark.parametrize(
    ("key", "wrong", "count"),
    [
        ("{} [X]", "{}", 1),
        ("{} (T)", "{} (F)", 1),
        ("{} +", "{}", 1),
        ("{}\t1", "{}\t0", 1),
        ("{} (see slide 14)", "{}", 1),
        ("{}.", "{}", 3),
        ("{}", "{} no", 3),
        ("§{}", "{}", 3),
    ],
)
def test_what_sets_only_the_key_apart_is_named(save, key, wrong, count):
    found = remarks(read_items(save(exam(key, wrong, count=count))))
    assert ["away" in remark for remark in found] == [True] * count


@pytest.mark.parametrize("key", ["{} (a loop diuretic)", "{} 0", "{}."])
def test_what_one_key_has_by_chance_is_not_named(key):
    assert remarks(read_items(exam(key).encode())) == [""]


@each_way
@pytest.mark.parametrize(
    "ending", ["(B)", "Answer: the loop one", "(Furosemide)", "\nLecture: Furosemide"]
)
def test_a_key_left_in_a_stem_is_named(save, ending):
    assert "in its stem" in remarks(read_items(save(exam(stem=f"Which drug? {ending}"))))[0]


def test_an_objective_above_the_options_is_no_part_of_the_stem():
    file = read_items(exam(stem="Which drug?\nLearning objective: Know furosemide").encode())
    assert (file.entries[0].item.stem, "Know furosemide" in file.remarks[0]) == (
        "Which drug?",
        True,
    )


def test_a_description_that_names_the_key_and_a_figure_below_the_answer_are_named():
    def describe(document):
        document.inline_shapes[0]._inline.docPr.set("descr", "A box of furosemide")

    assert "names the key" in remarks(edited(exam(stem="Which is this? <picture>"), describe))[0]
    below = exam(stem="What does the ECG show?", answer="Answer: B\n<picture>")
    assert "The stem may need it" in remarks(read(*below.split("\n")))[0]
    followed = f"{below}\n2. What does this image show? <picture>\n{OPTIONS}"
    assert "was taken as the stem's" in remarks(read(*followed.split("\n")))[0]


def test_what_a_platform_hides_in_a_stem_is_left_out_or_named():
    stem = "Which?<span class='hidden'>It is B</span><details><summary>Show</summary>B</details>"
    answers = "".join(f'<answer fraction="{n}"><text>{n} mg</text></answer>' for n in (0, 100))
    question = f'<questiontext format="html"><text><![CDATA[{stem}]]></text></questiontext>'
    quiz = f'<quiz><question type="multichoice">{question}{answers}</question></quiz>'
    file = read_items(quiz.encode())
    assert "It is B" not in file.entries[0].item.stem
    assert "after a click" in remarks(file)[0]


def test_a_file_whose_keys_all_have_one_letter_says_so():
    assert "Every key is option B" in read_items(exam(count=10).encode()).remarks[0]


@each_way
@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("1. A (changed to B after review)\n2. C", "-C"),
        ("1. A, but should be B\n2. C", "-C"),
        ("1. A (B also accepted)\n2. C", "-C"),
        ("1. A\n2. C\n\nCorrection: the answer to question 1 is B.", "-C"),
        ("1. A\n2. C\n\nErratum: 2. B", "A-"),
        ("1. A. It is changed to B cells.\n2. C. As in question 1, the key is a sugar.", "AC"),
    ],
)
def test_a_key_that_the_file_corrects_is_held(save, ending, expected):
    assert keys(read_items(save(f"{exam(answer='', count=2)}\nAnswer key\n{ending}"))) == expected


def test_an_explanation_that_gives_another_key_is_named():
    text = exam(answer="Answer: B\nExplanation: It is osmotic, so the answer is C.")
    assert "Its key is B, but" in remarks(read_items(text.encode()))[0]


def test_a_mark_that_the_file_says_is_no_key_is_named():
    lines = exam("<mark>{}</mark>", answer="").split("\n")
    assert "the file says" in remarks(read("Highlighted: the commonest wrong answer", *lines))[0]


@each_way
def test_what_may_be_a_cases_next_step_is_named_on_both_questions(save):
    text = "Use this case for questions 1-2.\nA 60-year-old woman has swollen legs.\n"
    text += f"1. Which first?\n{OPTIONS}\nAnswer: B\nShe becomes drowsy.\n"
    text += f"2. Which next?\n{OPTIONS}\nAnswer: C\nIt draws water out.\n"
    text += f"3. Which spares potassium?\n{OPTIONS}\nAnswer: A"
    first, second, third = remarks(read_items(save(text)))
    assert ("She becomes" in first, "She becomes" in second, third) == (True, True, "")


@each_way
def test_an_instruction_heads_the_stems_that_ask_nothing_without_it(save):
    task = "For each of the following, choose the one that is NOT associated."
    file = read_items(save(f"{task}\n{exam(stem='Hypokalaemia', count=2)}"))
    assert [entry.item.stem for entry in file.entries] == [f"{task}\n\nHypokalaemia"] * 2
    assert all(remarks(file))
    routine = read_items(save(f"Choose the best answer.\n{exam(stem='Hypokalaemia')}"))
    assert (routine.entries[0].item.stem, remarks(routine)) == ("Hypokalaemia", [""])


@each_way
@pytest.mark.parametrize("opening", ["Correct:", "Key:", "The answer is", "→"])
def test_an_answer_that_is_an_options_whole_text_is_read_however_long(save, opening):
    key = "{} by slow injection into a vein"
    text = exam(key, answer=f"{opening} {key.format(DRUGS[1])}")
    assert keys(read_items(save(text))) == "B"


@each_way
def test_an_empty_cell_between_tabs_keeps_its_column(save):
    text = "1. Which row?\n\tNa\tK\tCl\nA.\t↓\t↑\t↓\nB.\t↑\t\t↑\nC.\t\t↓\t↓\nAnswer: A"
    (entry,) = read_items(save(text)).entries
    assert [option.cells for option in entry.item.options[1:]] == [("↑", "", "↑"), ("", "↓", "↓")]
    assert "empty cells" in entry.remarks[0]


@each_way
def test_tabbed_lines_of_unequal_length_are_one_table_with_a_remark(save):
    labs = "Na\t128\tK\t6.1\nGlucose\t\t2.1\nHCO3\t12\t(22-28)"
    (entry,) = read_items(save(exam(stem=f"Which drug?\n{labs}"))).entries
    assert [len(row) for row in entry.item.rich_lead_in[-1].rows] == [4, 4, 4]
    assert "Check its columns" in entry.remarks[0]


def test_a_pdf_is_refused_with_the_cure():
    with pytest.raises(UnreadableItems, match="Import the Word file"):
        read_items(b"%PDF-1.7\n\0")


def test_a_struck_option_is_left_out_and_the_others_keep_their_letters():
    def strike(document):
        document.paragraphs[2].runs[0].font.strike = True

    file = edited(exam(answer="D. Urea\nAnswer: C"), strike)
    assert (options(file.entries[0]), keys(file)) == (["Amiloride", "Mannitol", "Urea"], "B")
    assert "struck out" in remarks(file)[0]


def test_a_held_question_says_where_its_key_may_be():
    def hide(document):
        document.paragraphs[-1].runs[0].font.hidden = True

    def comment(document):
        document.add_comment(document.paragraphs[2].runs, text="This one")

    assert "hidden text" in edited(exam(), hide).entries[0].unfit
    assert "comments" in edited(exam(answer=""), comment).entries[0].unfit
    coloured = read("1. Which?", "A. <red>One</red>", "B. <blue>Two</blue>", "C. Three")
    assert "A and B have coloured text" in coloured.entries[0].unfit
