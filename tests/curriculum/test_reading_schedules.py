"""Hours, methods, instructors and keywords, as people write them in a table."""

from uuid import uuid4

import pytest

from journey_contracts.calls.accounts import Instructor
from journey_contracts.class_sessions import METHODS, method_label
from journey_curriculum.imports import objectives, schedule
from journey_curriculum.imports.methods import methods_in
from journey_curriculum.imports.session_details import DetailsReader
from journey_curriculum.imports.sessions import read_sessions
from journey_curriculum.sessions.instructors import Directory
from journey_files.imports.table_import import UploadedTable
from journey_files.spreadsheets.csv_export import csv_file
from journey_files.spreadsheets.grids import UnreadableTable
from journey_files.spreadsheets.tables import read_table
from tests.curriculum.plans import ADMIN, empty_plan, signed

STAFF = [
    Instructor(id=uuid4(), name=name, email=f"{address}@sample.example", active=True)
    for name, address in [
        ("Sample Ávila", "avila"),
        ("Sample Do", "do"),
        ("Sample Van Dam", "dam"),
        ("Sample Twin", "twin1"),
        ("Sample Twin", "twin2"),
    ]
]


class Reading:
    def __init__(self, text, plan=None):
        self.plan = plan or empty_plan()
        self.directory = Directory(self.plan.course.id, STAFF)
        table = read_table(text if isinstance(text, bytes) else text.encode(), schedule.LAYOUT)
        reader = DetailsReader(table, self.directory)
        details = {row.number: reader.read(row) for row in table.rows}
        keys = read_sessions(self.plan, table.rows, {}, signed(ADMIN), details)
        placed = list(zip(table.rows, keys, strict=True))
        objectives.put_details(self.plan, placed, details, signed(ADMIN))
        self.sessions = [self.plan.sessions[key] for key in dict.fromkeys(keys) if key]
        self.faults = [fault.message for fault in table.faults]
        self.remarks = [remark.message for remark in table.remarks]


def only_session(heading, cells):
    reading = Reading(f"Session,{heading}\nValves,{cells}")
    assert reading.faults == []
    return reading.sessions[0]


@pytest.mark.parametrize(
    "cell",
    [
        "1.5",
        "1,5",
        "1.50",
        "1½",
        "1 1/2",
        "1.5 h",
        "1,5 Hrs.",
        "90 min",
        "90m",
        "1h30",
        "1 hour 30 minutes",
        "1:30",
        "01:30:00",
        "PT90M",
    ],
)
def test_an_hour_and_a_half_is_read_however_it_is_written(cell):
    assert only_session("Hours", f'"{cell}"').hours == 1.5


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Minutes", "90"),
        ("Duration (min)", "90"),
        ("Duration", "90"),
        ("Duration", "1.5"),
        ("Start time,End time", "9:00,10:30"),
        ("Start,End", "11:30 AM,1:00 p.m."),
        ("Start,End", "11:30,1:00"),
        ("Start,End", "0900,1030"),
        ("Start,End", "9,10.3"),
        ("Start,End", "0.375,0.4375"),
        ("Start,End", "2027-03-01 13:00:00,2027-03-01 14:30:00"),
        ("Time", "1–2:30pm"),
        ("Time", "10:30 to noon"),
        ("Hours,Start,End", "1.5,9:00,11:00"),
    ],
)
def test_hours_come_from_minutes_or_from_times_of_day(heading, cells):
    assert only_session(heading, cells).hours == 1.5


def test_a_session_with_no_hours_does_not_get_zero():
    reading = Reading("Session,Hours\nA,\nB,TBD\nC,n/a\nD,0\nE,0.83\nF,50 min")
    assert [session.hours for session in reading.sessions] == [None, None, None, 0, 0.8333, 0.8333]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("Hours\nA,2-3", "no length of a session"),
        ("Hours\nA,-1", "no length of a session"),
        ("Hours\nA,46000", "no length of a session"),
        ("Duration\nA,2\nB,50", "could be hours or minutes"),
        ("Start,End\nA,10:30,9:00", "no span within one day"),
        ("Start,End\nA,2027-03-01 9:00,2027-03-05 17:00", "no span within one day"),
        ("Method\nA,Lectuer", "not among the standard instructional methods"),
        ("Method\nA,IM099", "not among the standard instructional methods"),
        ("Assessment method\nA,Lecture", "not among the standard assessment methods"),
        ("Instructor\nA,Sample Twin", "Several people are called"),
        ("Instructor\nA,nobody@sample.example", "No one on the staff has the address"),
        ("Week,Hours\nA,1,1\n,2,1", "This is empty"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(table, cause):
    assert cause in Reading(f"Session,{table}").faults[0]


def test_every_method_is_found_by_its_code_its_name_and_its_label():
    for code, name in METHODS.items():
        assert methods_in(code) == methods_in(name) == methods_in(method_label(code)) == [code]


@pytest.mark.parametrize(
    "cell",
    [
        "IM013; IM008",
        "im13, IM-8",
        "Lecture, Discussion, Small Group (<=12)",
        "Lectures / small group sessions",
        "IM013: Lecture and small-group discussion",
    ],
)
def test_methods_keep_their_order_however_they_are_listed(cell):
    assert only_session("Teaching method", f'"{cell}"').instructional_methods == ("IM013", "IM008")


def test_a_schools_own_type_of_session_gives_a_method_only_if_it_is_one():
    reading = Reading("Session,Type\nA,OSCE [formative]\nB,Holiday")
    assert [session.assessment_methods for session in reading.sessions] == [("AM003",), ()]
    assert reading.remarks == ['"Holiday" is no standard method, so it gives none.']


@pytest.mark.parametrize(
    "cell",
    [
        "Sample Ávila; Sample Do",
        "Dr. Sample Avila, Prof Sample Q. Do",
        "Ávila, Sample; Do, Sample",
        "Avila, Sample, Do, Sample",
        "Sample Ávila, M.D., Ph.D. and Sample Do, DO",
        "AVILA@sample.example, S. Do <do@sample.example>",
        "sample avila (lead, renal) / sample do; TBA",
    ],
)
def test_staff_are_found_however_their_names_are_written(cell):
    assert only_session("Faculty", f'"{cell}"').instructors == (STAFF[0].id, STAFF[1].id)


def test_any_other_name_is_one_guest_in_all_its_spellings():
    reading = Reading(
        'Session,Instructors\nA,"Van Dam, Sample; Dr Sample Guest"\nB,"Guest, Sample"\nC,Dr. Do'
    )
    guest, surname_only = reading.directory.new_guests.values()
    assert (guest.name, surname_only.name) == ("Dr Sample Guest", "Dr. Do")
    taught_by = [session.instructors for session in reading.sessions]
    assert taught_by == [(STAFF[2].id, guest.id), (guest.id,), (surname_only.id,)]


def test_a_lecture_and_a_lab_of_one_title_are_two_sessions_and_a_repeat_is_one():
    table = "Session,Time,Method\nThorax,9-10,Lecture\nThorax,10-12,Lab\nThorax,1-3pm,Lab"
    reading = Reading(table)
    assert [session.hours for session in reading.sessions] == [1, 2]
    assert "counts once" in reading.remarks[0]
    assert Reading(table, reading.plan.copy()).plan == reading.plan


def test_an_export_is_read_back_as_it_was_and_an_empty_cell_changes_nothing():
    first = Reading(
        "Session,Hours,Method,Instructors,Keywords\n"
        'A,50 min,PBL; quiz,twin2@sample.example,"Anemia, Sickle Cell;"\nB,,,,"iron, B12"'
    )
    keywords = [session.keywords for session in first.sessions]
    assert keywords == [("Anemia, Sickle Cell",), ("iron", "B12")]
    headings = [column.heading for column in schedule.COLUMNS]
    exported = csv_file(headings, schedule.session_rows(first.plan, first.directory))
    for table in (exported, "Session,Hours,Keywords\nA,,\nB,,"):
        again = Reading(table, first.plan.copy())
        assert (again.faults, again.plan) == ([], first.plan)


def test_a_lecture_is_not_taken_for_the_header_of_a_file_with_no_titles():
    upload = UploadedTable(b"Week,Method\n1,Lecture\n2,Lab", "schedule.csv", None, None, None)
    with pytest.raises(UnreadableTable, match='the heading "Session"'):
        schedule.read_schedule(upload)


def test_breaks_cancelled_sessions_and_repeats_for_other_groups_are_left_out():
    rows = """\
Course,Session,Week,Method,Group,Status
CV-1,Valves,1,Lecture,,Cancelled
,,,Quiz,,
,Thorax,1,Lecture,All,
,Thorax,1,Lab,A,Confirmed
,Thorax,2,Lab,B,
,Thorax,3,Lab,a,
,Rhythm (canceled),3,Lecture,,
,Cancelled operations,4,Lecture,,
,Lunch,4,,,
,Founders' Day - no classes,4,,,
,Holiday heart,4,,,
CV-1,Total,,,,
"""
    table = schedule.read_schedule(UploadedTable(rows.encode(), "term.csv", None, None, None))
    assert [row.number for row in table.rows] == [4, 5, 7, 9, 12]
    assert {row[objectives.COURSE] for row in table.rows} == {"CV-1"}
    assert [remark.row for remark in table.remarks] == [2, 6, 8, 10, 11, 13]


def test_a_title_is_one_line_with_whole_accents():
    (session,) = Reading('Session,Hours\n"Sjo\u0308gren and\nthe\theart",1').sessions
    assert session.title == "Sjögren and the heart"


def test_a_line_of_the_form_may_name_several_guests():
    names_on = Directory(uuid4(), STAFF).names_on
    assert names_on("Sample Visitor, Sample Guest") == ["Sample Visitor", "Sample Guest"]
    for one in ("Visitor, Sample", "Sample Visitor, MD", "Van Dam, Sample"):
        assert names_on(one) == [one]
