import datetime
import io
import random
import struct
from functools import partial

import openpyxl
import pytest
import xlsxwriter

from journey_files.documents.model import Picture, Unread, text_of
from journey_files.spreadsheets.grids import UnreadableTable, read_grids
from journey_files.spreadsheets.tables import Column, Layout, read_table
from journey_files.spreadsheets.workbooks.reader import read_workbook
from journey_files.spreadsheets.workbooks.sheets import SheetDetail
from tests.harness.questions import png
from tests.harness.workbooks import WAYS_TO_SAVE, Cell, Look, ods, xls, xlsx, xlsx_with_inline_text

DAY = datetime.date(2027, 3, 4)
# Each with what a reader of ids, dates and scores gets for it.
NUMBERS = [
    (Cell(0.8, "0%", "80%"), "0.8"),
    (Cell(7.4, "0.00", "7.40"), "7.40"),
    (Cell(5, '0 "mg"', "5 mg"), "5"),
    (Cell(1.5, "# ?/?", "1 1/2"), "1.5"),
    (Cell(0.5, "# ?/?", "1/2"), "0.5"),
    (Cell(100_000, "0.0E+00", "1.0E+05"), "100000"),
    (Cell(7, "000", "007"), "007"),
    (Cell(3, '"ILO-"0', "ILO-3"), "ILO-3"),
    (Cell(770_001, "0.00", "770001.00"), "770001"),
    (Cell(770_001, "#,##0", "770,001"), "770001"),
    (Cell(0.125, "0.00", "0.13"), "0.125"),
    (Cell(123_456_789_012, shown="123456789012"), "123456789012"),
    (Cell(DAY, "d mmmm yyyy", "4 March 2027"), "2027-03-04"),
    (Cell(DAY, "d-mmm", "4-Mar"), "2027-03-04"),
]
TEXTS = [
    (["10", Cell("5", script="super"), " per mL"], "10⁵ per mL"),
    (["PaCO", Cell("2", script="sub")], "PaCO₂"),
    (["Give ", Cell("1", struck=True), "0.5 mg"], "Give 0.5 mg"),
    (["25 ", Cell("m", font="Symbol"), "g"], "25 µg"),
    (["Glucose ", Cell(">", underline=True), " 126"], "Glucose ≥ 126"),
    (Cell("a", font="Symbol"), "α"),
    (Cell("Old", struck=True), ""),
    (Cell(12, struck=True), ""),
]
each_way = pytest.mark.parametrize("save", WAYS_TO_SAVE)


def sheet_of(data):
    (sheet,) = read_workbook(data, detail=SheetDetail.EVERYTHING)
    return sheet


def column_of(data, **options):
    return [cells[1] for cells in read_grids(data, **options)[0].rows]


@each_way
def test_a_number_is_seen_in_its_format_and_keeps_its_exact_value(save):
    data = save([["x", cell] for cell, _ in NUMBERS])
    sheet = sheet_of(data)
    seen = [text_of(sheet.text((row, 1))) for row in range(len(NUMBERS))]
    assert seen == [cell.shown for cell, _ in NUMBERS]
    assert (
        column_of(data)
        == column_of(data, detail=SheetDetail.EVERYTHING)
        == [exact for _, exact in NUMBERS]
    )
    assert column_of(data, detail=SheetDetail.SCORES)[6] == "007"


@pytest.mark.parametrize("save", [*WAYS_TO_SAVE, xlsx_with_inline_text])
def test_raised_lowered_struck_and_symbol_text_reads_as_it_is_seen(save):
    data = save([["x", cell] for cell, _ in TEXTS])
    assert (
        column_of(data)
        == column_of(data, detail=SheetDetail.EVERYTHING)
        == [seen for _, seen in TEXTS]
    )


@each_way
def test_bold_and_fill_reach_the_text(save):
    sheet = sheet_of(save([[Cell("a", bold=True), Cell(2, filled=True), "c"]]))
    styles = [sheet.text((0, column))[0].style for column in range(3)]
    assert [(it.bold, bool(it.highlight), it.colour) for it in styles] == [
        (True, False, None),
        (False, True, None),
        (False, False, None),
    ]


@each_way
def test_a_table_names_what_is_hidden_or_struck_and_prefers_a_visible_column(save):
    code, title = Column("Code", required=True), Column("Title", "Name")
    rows = [
        ["Code", "Title", "Name"],
        ["A", "Old", "Heart"],
        ["", "Old", "Lung"],
        [Cell("C", struck=True), "", Cell("Gut", struck=True)],
    ]
    look = Look(hidden_rows=(2,), hidden_columns=(1,), merged_down=((1, 2, 0),))
    table = read_table(save(rows, look), Layout([code, title]))
    assert [(row[code], row[title]) for row in table.rows] == [("A", "Heart"), ("A", "Lung")]
    assert table.faults == []
    assert [(it.row, it.column) for it in table.remarks] == [(3, None), (4, "Code"), (4, "Name")]


@pytest.mark.parametrize("save", [xlsx, partial(xlsx, in_cell=True), ods])
def test_a_picture_is_in_its_cell(save):
    red, blue = png("red"), png("blue")
    data = save([["a", ""], ["", "b"]], Look(pictures=((0, 1, red), (1, 0, blue))))
    sheet = sheet_of(data)
    assert [(it.data, it.alt) for it in sheet.objects_in((0, 1))] == [(red, "A strip")]
    assert [(it.data, it.alt) for it in sheet.objects_in((1, 0))] == [(blue, "A strip")]
    assert read_grids(data)[0].rows == [["a", ""], ["", "b"]]


def test_a_picture_that_laps_over_the_row_above_is_in_the_row_that_holds_it():
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved) as book:
        sheet = book.add_worksheet()
        for row in range(4):
            sheet.write(row, 0, "x")
            sheet.set_row_pixels(row, 100)
        picture = {"image_data": io.BytesIO(png(size=(40, 90))), "y_offset": 96}
        sheet.insert_image(0, 0, "a.png", picture)
        sheet.insert_textbox(3, 0, "An equation")
    found = sheet_of(saved.getvalue()).objects
    assert {place: type(it) for place, (it,) in found.items()} == {(1, 0): Picture, (3, 0): Unread}


def test_what_a_workbook_does_not_settle_is_named_in_its_cell():
    book = openpyxl.Workbook()
    book.active.append(["=1+1", 1e12, "#REF!", "x"])
    book.active["B1"].number_format = "d-mmm"
    saved = io.BytesIO()
    book.save(saved)
    sheet = sheet_of(saved.getvalue())
    assert "no saved result" in sheet.objects_in((0, 0))[0].reason
    assert "format" in sheet.text((0, 1))[-1].reason
    assert read_grids(saved.getvalue())[0].rows[0][2] == "#REF!"


def test_a_picture_in_an_old_workbook_is_named_in_its_cell():
    anchor = b"\x00\x00\x10\xf0\x12\x00\x00\x00" + struct.pack("<9H", 2, 1, 0, 2, 0, 3, 0, 4, 0)
    picture = struct.pack("<HHH16x4x", 0x15, 0x12, 8)
    records = b"".join(
        struct.pack("<HH", kind, len(body)) + body
        for kind, body in ((0xEC, anchor), (0x5D, picture))
    )
    data = xls([["a"]])
    # The sheet's last record is followed by padding, which makes room.
    end = data.rindex(b"\x0a\x00\x00\x00\x00\x00", 512, 4096)
    data = data[:end] + records + data[end : end + 4] + data[end + 4 + len(records) :]
    assert "old workbook" in sheet_of(data).objects_in((2, 1))[0].reason


def test_a_workbook_that_repeats_a_row_without_end_is_refused():
    with pytest.raises(UnreadableTable, match="spans over"):
        read_grids(ods([["a"]], repeats=10**9))


@each_way
def test_a_damaged_workbook_is_read_or_refused_and_never_crashes(save):
    data = save([[cell for cell, _ in (*NUMBERS, *TEXTS)]])
    chance = random.Random(1)
    refused = 0
    for _ in range(60):
        damaged = bytearray(data)
        for _ in range(4):
            damaged[chance.randrange(4, len(data))] = chance.randrange(256)
        try:
            read_grids(bytes(damaged), detail=SheetDetail.EVERYTHING)
        except UnreadableTable:
            refused += 1
    assert refused
