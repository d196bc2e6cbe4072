import csv
import datetime
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from journey_files.spreadsheets.csv_export import csv_file, escape_formula, unescape_formula
from journey_files.spreadsheets.date_cells import DateOrder, dates_in
from journey_files.spreadsheets.grids import MOST_ROWS, UnreadableTable
from journey_files.spreadsheets.tables import Column, Layout, read_table
from tests.harness.workbooks import workbook

CODE, TITLE, DATE = Column("Code", required=True), Column("Title", "Name"), Column("Date")
LAYOUT = Layout([CODE, TITLE, DATE], "Courses")
HEADER = ["Code", "Title", "Date"]
ROWS = [["007", "Ménière’s disease, in brief", "2027-03-15"], ["B-2", 'The "gut"; again', ""]]


def saved(rows, separator=",", encoding="utf-8", ending="\n", above=""):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return (above + text.getvalue()).encode(encoding)


def read(data, **options):
    table = read_table(data, LAYOUT, **options)
    assert table.faults == []
    return [[row[column] for column in LAYOUT.columns] for row in table.rows]


@pytest.mark.parametrize(
    "data",
    [
        saved([HEADER, *ROWS], ";", "cp1252", "\r\n"),
        saved([HEADER, *ROWS], "\t", "utf-16"),
        saved([HEADER, *ROWS], "|", "utf-8-sig", "\r"),
        saved([HEADER, *ROWS], ";", above="sep=;\n"),
        saved([HEADER, *ROWS], above="Courses; spring, 2027\n\n"),
        saved([[" CODE ", "name", "date:"], [], ["", "", ""], *ROWS, []]),
        saved([["Notes", *HEADER[::-1]], *(["x", *row[::-1]] for row in ROWS)]),
        saved([HEADER, ROWS[0], HEADER, ROWS[1], ["Total", "2"]]),
        workbook(Notes=[["Read me"]], Any=[["A title"], [], HEADER, *ROWS]),
        workbook(Old=[HEADER, ["x"]], Courses=[HEADER, *ROWS]),
    ],
    ids=lambda data: str(len(data) // 1000),
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(data):
    assert read(data) == ROWS


def test_a_workbooks_numbers_dates_and_merged_cells_read_as_they_show():
    rows = [HEADER, [101, 7.1, datetime.date(2027, 3, 4)], [None, "Second"]]
    assert read(workbook(["A2:A3"], Sheet=rows)) == [
        ["101", "7.1", "2027-03-04"],
        ["101", "Second", ""],
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"Title\nHeart", '"Code"'),
        (b"Code,Title\n", "no rows"),
        (b"Code\n" + b"x\n" * (MOST_ROWS + 1), "Split it"),
        (workbook(A=[HEADER, ROWS[0]], B=[HEADER, ROWS[1]]), "Name the sheet to read"),
        (workbook(A=[HEADER, ROWS[0]])[:600], "(?i)workbook|damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, cause):
    with pytest.raises(UnreadableTable, match=cause):
        read(data)


@pytest.mark.parametrize("row", ["A,Heart, and more,2027-01-01", 'A,"Heart\nB,Gut', "A,#REF!"])
def test_a_broken_row_is_a_fault_and_is_not_misread(row):
    table = read_table(f"Code,Title,Date\n{row}\n".encode(), LAYOUT)
    assert [fault.row for fault in table.faults] == [2]


def dates(*cells, order=None):
    table = read_table(saved([HEADER, *(["A", "", cell] for cell in cells)]), LAYOUT)
    found = dates_in(table, [DATE], order)
    return [str(date) for date in found.values()] + [fault.message for fault in table.faults]


@pytest.mark.parametrize(
    "cell",
    ["15/03/2027", "3/15/27", "15.03.2027", "15-Mar-27", "Monday, March 15th, 2027", "46461",
     "20270315", "2027/03/15", "2027-03-15T09:00:00"],
)  # fmt: skip
def test_a_date_may_be_spelt_in_any_usual_way(cell):
    assert dates(cell) == ["2027-03-15"]


def test_day_or_month_first_is_settled_by_the_column_or_asked_for():
    assert dates("03/04/2027", "13/04/2027") == ["2027-04-03", "2027-04-13"]
    assert dates("03/04/2027", order=DateOrder.MONTH_FIRST) == ["2027-03-04"]
    assert "4 March or 3 April" in dates("03/04/2027")[0]
    assert "no date" in dates("31/02/2027")[0]


@given(st.text("=+-@' \t\r\n\";,a1", max_size=8))
def test_no_exported_cell_begins_a_formula_and_each_comes_back_whole(text):
    (_, (cell,)) = csv.reader(io.StringIO(csv_file(["A"], [[text]]).decode("utf-8-sig"), ""))
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert unescape_formula(cell) == unescape_formula(escape_formula(text)) == text
