"""Results files as exam platforms save them, and how a file stands to earlier ones. No stack."""

import json
from datetime import date
from uuid import UUID

import pytest

from journey_files.grids import UnreadableTable
from journey_files.tables import read_table
from journey_mastery.commands import calibrate
from journey_mastery.results.earlier import EarlierFile, EarlierResults, Sitting, Undecided, place
from journey_mastery.results.reading import LAYOUT, marks_in
from journey_mastery.results.roster import STUDENT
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
}


def read(text):
    table = read_table(text.encode() if isinstance(text, str) else text, LAYOUT)
    return marks_in(table, ["Q1", "Q2"]), [fault.message for fault in table.faults]


@pytest.mark.parametrize("export", EXPORTS)
def test_each_platforms_export_gives_the_same_scores(export):
    marks, faults = read(EXPORTS[export])
    assert faults == []
    assert [(mark.row[STUDENT], mark.item, mark.score) for mark in marks] == RIGHT_AND_WRONG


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
    assert "different forms" in read("Student,Form,Q1\n11,A,B\n12,B,C\n")[1][0]
    assert "of Q2 are missing" in read("Student,Q1,Q2\nPoints possible,2,#N/A\n11,2,1\n")[1][0]
    quarters = "Student,Q1,Q2\n" + "".join(f"{n},0.25,0\n" for n in range(12))
    assert "full points" in read(quarters)[1][0]
    with pytest.raises(UnreadableTable, match="several versions"):
        read("StudentID,Stu1,PriKey1\n11,A,A\n12,A,B\n")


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
    return Sitting(name, day, day, answers)


SECTIONS = [
    EarlierFile(UUID(int=1), UUID(int=number), "Quiz (2026)", sitting(students))
    for number, students in enumerate((range(10), range(10, 20)))
]


def placed(new, choice=None):
    placement = place(new, SECTIONS, choice)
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
        with pytest.raises(Undecided):
            placed(doubtful)
        assert placed(doubtful, EarlierResults.SEPARATE) == (False, [])
    assert placed(renamed, EarlierResults.REPLACE) == (False, [0, 1])
