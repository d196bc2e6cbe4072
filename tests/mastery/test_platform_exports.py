"""Results files as exam platforms save them, and how a file stands to earlier ones. No stack."""

import json
from datetime import date
from uuid import UUID

import pytest

from journey_files.spreadsheets.grids import UnreadableTable
from journey_files.spreadsheets.tables import read_table
from journey_mastery.commands import calibrate
from journey_mastery.result_files.response_matrix import read_key, read_responses
from journey_mastery.result_imports.earlier_results import (
    AmbiguousResults,
    EarlierFile,
    EarlierResults,
    ResultSet,
    place_file,
)
from journey_mastery.result_imports.file_reader import LAYOUT, read_answers
from journey_mastery.result_imports.roster import STUDENT
from tests.harness.workbooks import WAYS_TO_SAVE, Cell
from tests.shared_data import shared_file

RIGHT_AND_WRONG = [("11", "Q1", 1), ("11", "Q2", 0), ("12", "Q1", 0), ("12", "Q2", 1)]
EXPORTS = {
    "a row of points": "Student,Q1,Q2\nPoints Possible,0.25,2\n11,0.25,0\n12,0,2\n",
    "a row of keys": "Name,Student,Q1,Q2\nKEY,,B,D\nKey,11,B,A\nMean,12,C,d\n",
    "the id last": "Q1,Q2,Student\nB,D,Key\nB,A,11\nC,D,12\n",
    "two keys": 'Student,Q1,Q2\nKey,"A,B",D\n11,A,A\n12,C,D\n',
    "double marks": 'Student,Q1,Q2\n11,1,"(A,B)"\n12,BD,1\n',
    "moodle": "Last name,Student,Status,Grade/3.00,Q. 1 /1.00,Q. 2 /2.00\n"
    "A,11,Finished,1,1.00,-\nB,12,Finished,2,0.00,2.00\nC,13,Never submitted,-,-,-\n"
    "Overall average,,,1.5,0.5,1\n",
    "canvas": 'name,id,sis_id,section_id,attempt,"Q1: Why?",1.0,"Q2: How?",1.0,n correct,score\n'
    "A,501,11,3,1,Because,1.0,So,0.0,1,1\nB,502,12,3,1,No,0.0,Thus,1.0,1,1\n",
    "zipgrade": "StudentID,Earned Points,Key Version,Stu1,PriKey1,Points1,Mark1,Stu2,PriKey2\n"
    "11,1,A,B,B,1,C,A,D\n12,1,A,C,B,0,X,D,D\n",
    "examsoft": "Results\n\nStudentID,Pts,Letter,%,Raw,Q1,Q2\n11,1,F,50,1,1,0\n12,1,F,50,1,0,1\n",
    "other columns": "Seat,Student,Q1,Q2,Year,Score (out of 2)\nA,11,1,0,1,1\nB,12,0,1,2,1\n"
    "Std Dev,,0.5,0.5\n",
    "zipgrade, summed": "Quiz Name,Student ID,STU 1,PRI KEY 1,POINTS 1,STU 2,PRI KEY 2,POINTS 2\n"
    "T,11,B,B,1,A,D,0\nT,12,C,B,0,D,D,1\nTotal,23,,,9,,,9\n",
    "decimal commas": "Student;Q1;Q2\nOut of;0,5;5,0E-01\n11;0,5;0,0\n12;0,0;0,5\n",
    "points lost": "Student,Q1,Q2\n11,1,-0.33\n12,-0.33,1\n",
    "numbered ovals": "Student,Q1,Q2\nAnswer Key,2,4\n11,2,1\n12,1,4\n",
    "all of a key": "Student,Q1,Q2\nKey,A C,D\n11,A C,A\n12,A,D\n",
    "a scanner's key": "KEY,,2,B,D\nAnn,11,1,B,A\nBo,12,1,C,D\n",
    "canvas, twice": 'name,sis_id,attempt,"Q1: Why?",1.0,"Q2: How?",1.0,"Q3: Fair?",0.0\n'
    "A,11,2,So,1,So,1,Yes,0\nA,11,1,So,1,No,0,Yes,0\nB,12,1,No,0,So,1,No,0\n"
    "Test Student,,1,So,1,So,1,No,0\n",
    "moodle, twice": "Last name,Student,Status,Started,Grade/3.00,Q. 1 /1.00,Q. 2 /2.00\n"
    "A,11,Finished,2 April 2026  9:05 AM,3,1.00,2.00\n"
    "A,11,Finished,30 March 2026  1:05 PM,1,1.00,0.00\n"
    "B,12,Never submitted,1 March 2026  9:00 AM,-,-,-\n"
    "B,12,Finished,30 March 2026  1:05 PM,2,0.00,2.00\n",
    "zipgrade, in full": "Student First Name,Student ID,External Ref,"
    + ",".join(
        f"#{n} Student Response,#{n} Primary Answer,#{n} Points Earned,#{n} Points Possible"
        for n in (1, 2)
    )
    + "\nA,11,,C,B,2,2,A,AD,0,1\nB,12,,D,B,0,2,AD,AD,1,1\n",
    "a form in another order": "Student,Form,Q1,Q2\nKey,A,B,D\nKey,B,A,C\nOrder,B,Q2,Q1\n"
    "11,A,B,A\n12,B,A,D\n",
}


def read(text):
    table = read_table(text.encode() if isinstance(text, str) else text, LAYOUT)
    return read_answers(table, ["Q1", "Q2"]), [fault.message for fault in table.faults]


@pytest.mark.parametrize("export", EXPORTS)
def test_each_platforms_export_gives_the_same_scores(export):
    marks, faults = read(EXPORTS[export])
    assert faults == []
    assert [(mark.row[STUDENT], mark.item, mark.score) for mark in marks] == RIGHT_AND_WRONG


@pytest.mark.parametrize("export", [name for name in EXPORTS if name != "double marks"])
def test_each_platforms_export_is_calibrated_from_the_same_scores(export):
    responses = read_responses(EXPORTS[export].encode(), None, "wrong")
    assert (responses.items, responses.scores[:2].tolist()) == (["Q1", "Q2"], [[1, 0], [0, 1]])


def test_a_scanners_file_needs_no_header_and_keeps_its_row_numbers():
    marks, faults = read("11,A,,B,A\n12,A,,,D\n")
    assert faults == []
    assert [(mark.row.number, mark.item, mark.option) for mark in marks] == [
        (1, "Q1", "B"),
        (1, "Q2", "A"),
        (2, "Q1", None),
        (2, "Q2", "D"),
    ]


def test_what_would_be_marked_wrongly_is_refused():
    assert "of Q2 are missing" in read("Student,Q1,Q2\nPoints possible,2,#N/A\n11,2,1\n")[1][0]
    quarters = "Student,Q1,Q2\n" + "".join(f"{n},0.25,0\n" for n in range(12))
    assert "full points" in read(quarters)[1][0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Student,Form,Q1\n11,A,B\n12,B,C\n", "different orders"),
        ("StudentID,Stu1,PriKey1\n11,A,A\n12,A,B\n", "two keys for Q1"),
        ("Student,Q1,Q2\nKey,A,B\nKey,B,B\n11,A,B\n", "two keys for Q1"),
        ("Student,Form,Q1\nKey,A,B\n11,A,B\n12,B,C\n", "Form B has no key"),
        ("Student,Q1,Q2\nKey A,B,A\nKey B,C,A\n11,B,A\n", 'Add a column "Form"'),
        ("Student,Form,Q1\nKey,A,B\nKey,B,C\n11,A,B\n12,B,C\n13,,C\n", "Row 6 does not say"),
        ("Student,Form,Q1,Q2\nOrder,B,2,2\n11,A,B,A\n12,B,C,A\n", "Q2 twice"),
    ],
)
def test_forms_that_cannot_be_told_apart_are_refused_with_the_cause(text, cause):
    with pytest.raises(UnreadableTable, match=cause):
        read(text)


KEYED_FORMS = {
    "key rows": "Student,Form,Q1,Q2\nKey,A,B,D\nKey,B,C,A\n11,A,B,A\n12,B,D,A\n",
    "named keys": "Student,Version,Q1,Q2\nKey A,,B,D\nForm B Key,,C,A\n11,a,B,A\n12,b,D,A\n",
    "a scanner": "KEY,A,,B,D\nKEY,B,,C,A\n11,A,,B,A\n12,B,,D,A\n",
    "zipgrade": "StudentID,Key Version,Stu1,PriKey1,Stu2,PriKey2\n11,A,B,B,A,D\n12,B,D,C,A,A\n",
    "scores": "Student,Form,Q1,Q2\n11,A,1,0\n12,B,0,1\n",
}


@pytest.mark.parametrize("export", KEYED_FORMS)
def test_each_form_is_marked_by_its_own_key_and_its_questions_are_kept_apart(export):
    marks, faults = read(KEYED_FORMS[export])
    assert faults == []
    assert [(mark.row[STUDENT], mark.item, mark.score) for mark in marks] == [
        ("11", "Q1", 1),
        ("11", "Q2", 0),
        ("12", "Form B Q1", 0),
        ("12", "Form B Q2", 1),
    ]
    assert "kept apart" in marks[0].row.table.remarks[0].message


def test_a_forms_letters_are_kept_only_while_its_options_are_in_the_same_order():
    def options(key_of_b):
        text = f"Student,Form,Q1,Q2\nKey,A,B,D\nKey,B,{key_of_b}\nOrder,B,2,1\n11,A,B,A\n12,B,D,C\n"
        return [mark.option for mark in read(text)[0]]

    assert options("D,B") == ["B", "A", "C", "D"]
    assert options("D,A") == ["B", "A", None, None]


def test_forms_whose_students_favour_the_same_options_are_in_one_order():
    rows = "".join(f"{n},{'AB'[n % 2]},{'BBBC'[n // 2 % 4]},D\n" for n in range(16))
    marks, faults = read(f"Student,Form,Q1,Q2\n{rows}")
    assert (len(marks), faults) == (32, [])
    assert "in one order" in marks[0].row.table.remarks[0].message


def test_a_question_that_canvas_did_not_draw_for_a_student_is_not_counted_against_them():
    marks, _ = read('name,sis_id,"7: Why?",1.0,"8: How?",1.0\nA,11,So,1.0,,\nB,12,,0,Thus,1.0\n')
    assert [(mark.item, mark.score) for mark in marks] == [("7", 1), ("7", 0), ("8", 1)]


def test_a_file_with_a_row_for_each_answer_keeps_its_attempts_and_versions():
    marks, faults = read("Question ID,Student,Score,Attempt,Version\nQ1,11,1,1,1\nQ2,11,0,2,3\n")
    assert ([(mark.item, mark.score) for mark in marks], faults) == ([("Q1", 1), ("Q2", 0)], [])


def test_calibration_joins_forms_by_their_order_with_keys_from_the_file_or_beside_it():
    answers = "Student,Form,Q1,Q2\nOrder,B,2,1\n11,A,B,A\n12,B,A,D\n"
    beside = read_key(b"form,item,key\nA,Q1,B\nA,Q2,D\nB,Q1,A\nB,Q2,C\n")
    for text, key in ((answers + "Key,A,B,D\nKey,B,A,C\n", None), (answers, beside)):
        responses = read_responses(text.encode(), key, None)
        assert (responses.items, responses.scores.tolist()) == (["Q1", "Q2"], [[1, 0], [0, 1]])


@pytest.mark.parametrize("save", WAYS_TO_SAVE)
def test_a_workbook_gives_exact_scores_and_ids_with_their_zeros(save):
    third = Cell(1 / 3, "0.00", "0.33")
    rows = [["Student", "Q1"], ["Points possible", third], [Cell(11, "0000", "0011"), third]]
    marks, faults = read(save(rows))
    assert ([(mark.row[STUDENT], mark.score) for mark in marks], faults) == ([("0011", 1)], [])


SAVED_WITH_SCORES_OR_A_KEY = """
    average-row-1 extra-column-1 quarter-points rekeyed canvas-1 zipgrade-1 moodle-1
"""
SAVED_WITH_OPTIONS = "key-row-1 form examsoft-1 no-header"


@pytest.mark.parametrize("case", (SAVED_WITH_SCORES_OR_A_KEY + SAVED_WITH_OPTIONS).split())
def test_saved_results_calibrate_as_their_clean_form_does(case, capfd):
    key = shared_file("as-saved/key.csv")

    def figures(name, key):
        calibrate(shared_file(f"as-saved/results-{name}.csv"), key=key, json=True)
        report = json.loads(capfd.readouterr().out)
        return report["kr20"], [
            (it["item"], it["difficulty"], it["upper"]) for it in report["items"]
        ]

    needs_key = case in SAVED_WITH_OPTIONS.split()
    assert figures(case, key if needs_key else None) == figures("plain", key)


def sitting(students, name="Quiz", day=date(2026, 3, 2), shift=0):
    answers = {
        (UUID(int=student), f"q{number}"): "ABCD"[(student // (number + 1) + shift) % 4]
        for student in students
        for number in range(4)
    }
    return ResultSet(name, day, day, answers)


SECTIONS = [
    EarlierFile(UUID(int=1), UUID(int=number), "Quiz (2026)", sitting(students))
    for number, students in enumerate((range(10), range(10, 20)))
]


def placed(new, choice=None):
    placement = place_file(new, SECTIONS, choice)
    return placement.exam is not None, [SECTIONS.index(file) for file in placement.replaced]


def test_a_corrected_file_replaces_its_own_section_and_a_part_replaces_nothing():
    assert placed(sitting([*range(10, 19), 77])) == (True, [1])
    assert placed(sitting(range(20))) == (True, [0, 1])
    assert placed(sitting([3], shift=1)) == (True, [])
    assert placed(sitting([30], day=date(2026, 3, 9))) == (True, [])
    assert placed(sitting([3]), EarlierResults.REPLACE) == (True, [0, 1])
    assert placed(sitting(range(9)), EarlierResults.ADD) == (True, [])


def test_the_same_results_are_known_under_another_name_or_year_and_other_results_are_not():
    last_year = date(2025, 3, 2)
    assert placed(sitting(range(10), "Test")) == (False, [0])
    assert placed(sitting(range(20), day=last_year)) == (False, [0, 1])
    assert placed(sitting([*range(19), 77], "Test", last_year)) == (False, [0, 1])
    assert placed(sitting(range(20), "Test", shift=1)) == (False, [])
    assert placed(sitting(range(20), "Test"), EarlierResults.SEPARATE) == (False, [])
    assert placed(sitting(range(40, 60), day=date(2026, 11, 2))) == (False, [])


def test_where_either_choice_could_be_wrong_the_teacher_is_asked():
    resit = sitting(range(3), day=date(2026, 4, 2), shift=1)
    renamed = sitting(range(20), "Test")
    renamed.answers[UUID(int=0), "q0"] = "D"
    for doubtful in (resit, renamed):
        with pytest.raises(AmbiguousResults):
            placed(doubtful)
        assert placed(doubtful, EarlierResults.SEPARATE) == (False, [])
    assert placed(renamed, EarlierResults.REPLACE) == (False, [0, 1])
