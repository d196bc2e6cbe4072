"""Ilios's exports, before anything is stored."""

from uuid import uuid4

import pytest

from journey_contracts.courses import Course
from journey_curriculum.imports.ilios.course_codes import codes_for
from journey_curriculum.imports.ilios.importer import read_export
from journey_files.imports.table_import import UploadedTable
from journey_files.spreadsheets.grids import UnreadableTable
from tests.curriculum.ilios_samples import INVENTORY, OFFERINGS


def read(data):
    content = data if isinstance(data, bytes) else data.encode()
    return read_export(UploadedTable(content, "export", None, None, None))


def test_an_inventory_reads_alike_in_its_older_version_and_as_an_editor_saves_it():
    older = INVENTORY.replace("/v10/", "/v1/").replace("StartingAcademicLevel", "Level")
    older = older.replace("<SequenceBlockLevels>", "").replace("</SequenceBlockLevels>", "")
    wanted = read(INVENTORY).inventory
    assert [(course.title, course.year) for course in wanted.courses] == [
        ("Renal Medicine", "Year 1"),
        ("CV-1 Heart", "Year 1"),
    ]
    in_utf_16 = INVENTORY.replace("UTF-8", "UTF-16").encode("utf-16")
    for saved in (older, f"\ufeff\r\n{INVENTORY}", in_utf_16):
        assert read(saved).inventory == wanted


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (INVENTORY[:900], "damaged or cut off"),
        ("<html><body>Sign in</body></html>", "not a Curriculum Inventory"),
        ("<CurriculumInventory/>", "has no course"),
        (OFFERINGS.replace("Location", "Minutes"), "not one of the files from Ilios"),
    ],
    ids=range(4),
)
def test_another_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(UnreadableTable, match=cause):
        read(data)


def test_a_report_of_two_years_of_one_course_is_refused():
    faults = read(OFFERINGS.replace("courses/7", "courses/8", 1)).faults
    assert "one year at a time" in faults[0].message


def test_a_course_is_found_by_its_title_or_code_and_any_other_gets_a_free_code():
    stored = {"REN": "Renal Medicine", "MED 101": "Cells", "FM": "Family Medicine"}
    courses = [Course(id=uuid4(), code=code, title=title) for code, title in stored.items()]
    wanted = {
        "renal medicine": ("REN", False),
        "MED101: Molecules": ("MED 101", False),
        "MED 101 Lab": ("MED 101-2", True),
        "Foundations of Medicine": ("FM-2", True),
        "Doctoring II": ("DII", True),
        "Surgery": ("SURG", True),
    }
    assert codes_for(wanted, courses) == wanted
