"""Questions in CSV files and workbooks. No stack."""

import base64
import csv
import io
from functools import partial

import pytest

from journey_item_bank.formats.detection import read_items
from journey_item_bank.formats.entries import UnreadableItems
from journey_item_bank.formats.spreadsheets.writer import write_csv
from journey_item_bank.imports.merge import merged
from journey_item_bank.items.content import content_of
from tests.harness.questions import png
from tests.harness.workbooks import WAYS_TO_SAVE, Cell, Look, ods, xls, xlsx

HEADER = ["id", "stem", "A", "B", "C", "answer"]
DRUGS = ["Amiloride", "Furosemide", "Mannitol"]


def as_csv(rows, look=None):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


each_workbook = pytest.mark.parametrize("save", WAYS_TO_SAVE)
each_way = pytest.mark.parametrize("save", [as_csv, *WAYS_TO_SAVE])


def keys_of(file):
    return [[key.text for key in entry.item.keyed] for entry in file.entries]


def options_of(entry):
    return [option.text for option in entry.item.options]


@each_workbook
def test_a_question_has_what_its_cells_show(save):
    stem = ["Is 10", Cell("5", script="super"), Cell(" not", struck=True), " of 5 "]
    stem += [Cell("m", font="Symbol"), "g?"]
    shares = [Cell(number / 100, "0%", f"{number}%") for number in (20, 80, 95)]
    (entry,) = read_items(save([HEADER, ["Q1", stem, *shares, 0.8]])).entries
    assert (entry.item.stem, entry.remarks) == ("Is 10⁵ of 5 µg?", ())
    assert [run.script for run in entry.item.rich_lead_in[0].content][1] == "superscript"
    assert options_of(entry) == ["20%", "80%", "95%"]
    assert entry.item.keyed[0].text == "80%"


@each_way
def test_an_answer_that_may_be_a_letter_or_a_text_is_settled_by_the_file_or_held(save):
    groups = ["O", "B", "A"]
    doubtful = ["Q1", "Which group has anti-B?", *groups, "A"]

    def read(*others):
        return read_items(save([HEADER, doubtful, *others]))

    assert keys_of(read(["Q2", "Which gives to all?", *groups, "O"])) == [["A"], ["O"]]
    assert keys_of(read(["Q2", "Which loop?", *DRUGS, "B"])) == [["O"], ["Furosemide"]]
    assert "letter or its text" in read().entries[0].unfit


@each_way
def test_a_column_of_numbers_counts_from_where_the_file_shows(save):
    def keys(headings, *answers):
        rows = [["Which?", *DRUGS, answer] for answer in answers]
        return keys_of(read_items(save([["question", *headings, "correct"], *rows])))

    from_one = ["option 1", "option 2", "option 3"]
    assert keys(from_one, 0, 1) == keys(from_one, 1, 2) == [["Amiloride"], ["Furosemide"]]
    assert keys(["option 0", "option 1", "option 2"], 1, 2) == [["Furosemide"], ["Mannitol"]]
    assert keys("ABC", 1, 2) == [[], []]


@each_workbook
@pytest.mark.parametrize(
    "mark", [partial(Cell, bold=True), partial(Cell, filled=True), "{} *".format, "*{}".format]
)
def test_a_marked_option_is_the_key_and_students_do_not_see_the_mark(save, mark):
    rows = [
        ["Which?", *(mark(drug) if place == key else drug for place, drug in enumerate(DRUGS))]
        for key in (1, 0, 2)
    ]
    file = read_items(save([["stem", "A", "B", "C"], *rows]))
    assert keys_of(file) == [["Furosemide"], ["Amiloride"], ["Mannitol"]]
    assert "The keys were taken from" in file.remarks[0]
    assert all(options_of(entry) == DRUGS for entry in file.entries)
    assert not any(option.rich_text for entry in file.entries for option in entry.item.options)


def test_a_column_that_is_filled_throughout_is_not_trusted_as_the_key():
    rows = [["", "Which?", Cell("Amiloride", filled=True), *DRUGS[1:], key] for key in "BCAB"]
    assert keys_of(read_items(xlsx([HEADER, *rows]))) == [[DRUGS[it]] for it in (1, 2, 0, 1)]
    unanswered = read_items(xlsx([row[:-1] for row in (HEADER, *rows)]))
    assert all("column's look" in entry.remarks[0] for entry in unanswered.entries)


@each_workbook
def test_what_is_hidden_or_struck_is_left_out_and_named(save):
    struck = Cell("Amiloride", struck=True)
    rows = [
        ["stem", "option 1", "option 2", "option 3", "option 4", "answer"],
        ["Which?", struck, *DRUGS[1:], "", 2],
        ["Which?", struck, *DRUGS[1:], "", 1],
        ["Which?", *DRUGS, "Old", 3],
        ["Hidden?", *DRUGS, "", 1],
        [Cell("Struck?", struck=True), *DRUGS, "", 1],
    ]
    file = read_items(save(rows, Look(hidden_rows=(4,), hidden_columns=(4, 5))))
    assert keys_of(file) == [["Furosemide"], [], ["Mannitol"]]
    assert [options_of(entry) for entry in file.entries] == [DRUGS[1:], DRUGS[1:], DRUGS]
    assert all("struck out or hidden" in entry.remarks[0] for entry in file.entries)
    assert "Option 1 is struck" in file.entries[1].unfit
    assert [skipped.place for skipped in file.skipped] == ["row 5", "row 6"]


@pytest.mark.parametrize("save", [xlsx, partial(xlsx, in_cell=True), ods])
def test_a_picture_goes_to_the_part_of_the_question_that_it_lies_on(save):
    rows = [
        [*HEADER, "rationale", "notes", ""],
        ["Q1", "Which strip?", "", "", "None", "B", "", "", ""],
        ["Q2", "Which?", *DRUGS, "A", "", "", ""],
        ["Q3", "Which?", *DRUGS, "A", "", "", ""],
    ]
    places = [(1, 2), (1, 3), (1, 6), (1, 8), (2, 7)]
    colours = ["red", "green", "blue", "black", "grey"]
    pictures = tuple((*place, png(colour)) for place, colour in zip(places, colours, strict=True))
    file = read_items(save(rows, Look(pictures=pictures)))
    first, second, third = file.entries

    def bytes_of(images):
        return [file.images[image.id].data for image in images]

    assert bytes_of(first.item.images) == [png("black")]
    assert bytes_of(first.item.keyed[0].images) == [png("green")]
    assert bytes_of(first.item.rich_rationale[0].content) == [png("blue")]
    assert (first.remarks, third.remarks) == ((), ())
    assert (second.item.images, second.remarks) == ((), ("A picture under “notes” was left out.",))


def test_a_picture_between_rows_and_an_image_that_is_only_named_are_remarked_on():
    question = ["", "Which?", *DRUGS, "A"]
    rows = [[*HEADER, "image"], question, [], question, [*question, "ecg.png"], [*question, "no"]]
    entries = read_items(xlsx(rows, Look(pictures=((2, 1, png()),)))).entries
    assert ["row 3" in "".join(entry.remarks) for entry in entries] == [True, True, False, False]
    assert "“ecg.png” is not in the file" in entries[2].remarks[0]
    assert entries[3].remarks == ()


CASE = "A man has oedema."


@pytest.mark.parametrize(
    "data",
    [
        lambda rows: as_csv(rows(["case"], [CASE], [CASE], ["A girl."])),
        lambda rows: as_csv(rows(["vignette"], [CASE], ["(As above)"], ["A girl."])),
        lambda rows: as_csv(rows(["case", "scenario"], ["1", CASE], ["1", ""], ["2", "A girl."])),
        *(
            lambda rows, save=save: save(
                rows(["case"], [CASE], [""], ["A girl."]), Look(merged_down=((1, 2, 0),))
            )
            for save in (xlsx, xls, ods)
        ),
    ],
)
def test_questions_share_a_case_and_it_comes_back_unchanged_from_csv(data):
    def rows(headings, *cases):
        questions = ([*own, f"Q{n}", f"Why {n}?", *DRUGS, "B"] for n, own in enumerate(cases))
        return [[*headings, *HEADER], *questions]

    entries = read_items(data(rows)).entries
    first, second, third = (entry.item for entry in entries)
    assert [item.vignette for item in (first, second, third)] == [CASE, CASE, "A girl."]
    assert (first.case.id, second.case.position, third.case) == (second.case.id, 2, None)
    back = read_items(write_csv(entries, {}))
    assert back.entries[1].item.stem == f"{CASE}\n\nWhy 1?"
    for entry, again in zip(entries, back.entries, strict=True):
        held = content_of(entry.item)
        assert merged(again, held, back.holds_rich_text) == held


@each_way
def test_html_in_a_cell_is_read_and_a_less_than_sign_is_not_html(save):
    strip = base64.b64encode(png()).decode()
    stem = (
        f'<p>Na <135, CO<sub>2</sub> <LLN and falling<img src="data:image/png;base64,{strip}"></p>'
    )
    options = ["Na <135 and K >5", "H&E; <a or >b", "5&nbsp;&micro;g"]
    (entry,) = read_items(save([HEADER, ["Q1", stem, *options, "<p>C</p>"]])).entries
    assert (entry.item.stem, len(entry.item.images)) == ("Na <135, CO₂ <LLN and falling", 1)
    assert options_of(entry) == [*options[:2], "5 µg"]
    assert entry.item.options[2].correct


def test_our_export_is_read_letter_for_letter():
    header = [*HEADER, "version", "reason A"]
    options = ["B", "A*", "<b>O</b> (correct)"]
    (entry,) = read_items(as_csv([header, ["Q1", "Is &lt; a sign?", *options, "B"]])).entries
    assert (entry.item.stem, options_of(entry)) == ("Is &lt; a sign?", options)
    assert entry.item.keyed[0].text == "A*"


def test_an_export_of_pictures_as_options_does_not_come_back_without_them():
    rows = [HEADER, ["Q1", "Which?", "None", "Both", "", "A"]]
    entries = read_items(xlsx(rows, Look(pictures=((1, 4, png()),)))).entries
    written = write_csv(entries, {})
    (back,) = read_items(written).entries
    assert (options_of(back)[2], "is an image" in back.remarks[0]) == ("[image]", True)
    held = content_of(entries[0].item, None)
    assert merged(back, held, holds_rich_text=False) == held
    (edited,) = read_items(written.replace(b"Which?", b"Which one?")).entries
    changed = merged(edited, held, holds_rich_text=False)
    assert (changed.lead_in, changed.options) == ("Which one?", held.options)


@each_way
def test_a_table_of_the_key_and_its_distractors_is_read_and_the_key_is_not_always_first(save):
    header = ["Question", "Correct answer", "Distractor 1", "Distractor 2", "Wrong answer 3"]
    rows = [["How many?", "10", "None of the above", "9", "12"], ["Which?", "O", "B", "", "A"]]
    file = read_items(save([header, *rows]))
    assert [options_of(entry) for entry in file.entries] == [
        ["9", "10", "12", "None of the above"],
        ["A", "B", "O"],
    ]
    assert keys_of(file) == [["10"], ["O"]]


def test_a_table_with_no_options_is_refused_for_that_and_not_for_its_stem():
    with pytest.raises(UnreadableItems, match='has the heading "A", "B"'):
        read_items(as_csv([["Question", "Right", "Other", "More"], ["Which?", "A", "B", "C"]]))


@each_way
def test_a_lead_in_column_is_read_and_a_part_in_an_unread_column_is_named(save):
    header = [*HEADER, "Labs", "Lead-in", "Author"]
    rows = [["1", "He is weak.", *DRUGS, "B", "K 7.1", "Which?", "Ann"]]
    rows += [["2", "Which?", *DRUGS, "B", "", "", "Ann"]]
    first, second = read_items(save([header, *rows])).entries
    assert (first.item.vignette, first.item.lead_in) == ("He is weak.", "Which?")
    assert ("“K 7.1” under “Labs”" in first.remarks[0], second.remarks) == (True, ())


@pytest.mark.parametrize("heading", ["Answer (revised)", "Corrected key", "answer"])
def test_a_second_column_of_keys_holds_the_questions_that_it_changes(heading):
    rows = [["1", "Which?", *DRUGS, "A", "B", "C"], ["2", "Which?", *DRUGS, "A", "", "C"]]
    file = read_items(as_csv([[*HEADER, heading, "Old answer"], *rows]))
    assert (keys_of(file), file.skipped) == ([[], ["Amiloride"]], [])
    assert "different keys" in file.entries[0].key_doubt


@pytest.mark.parametrize("heading", ["Q#", "Q", "P", "D", "D?", "% A", "A (%)"])
def test_a_heading_of_one_letter_is_an_option_only_in_the_run_from_a(heading):
    file = read_items(as_csv([[*HEADER, heading], ["1", "Which?", *DRUGS, "B", "0.32"]]))
    assert (options_of(file.entries[0]), file.skipped) == (DRUGS, [])
    assert f"These columns were not read: {heading}." in file.remarks


def test_an_option_beyond_the_answer_is_read_if_it_is_ever_the_key():
    file = read_items(as_csv([[*HEADER, "D"], ["1", "Which?", *DRUGS, "D", "Urea"]]))
    assert keys_of(file) == [["Urea"]]


def test_a_csv_of_questions_may_be_larger_than_other_tables():
    rows = [[*HEADER, "notes"], *(["", "Which?", *DRUGS, "B", "x" * 100_000] for _ in range(180))]
    assert len(read_items(as_csv(rows)).entries) == 180
