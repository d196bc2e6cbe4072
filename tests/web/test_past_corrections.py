"""Correcting a term that has ended, and reading its questions after they have changed."""

from tests.harness.mapped_school import MappedSchool
from tests.harness.waiting import until
from tests.insights.test_ended_terms import LAST_YEAR, cited, reword, roll_over
from tests.mastery.test_imports_and_rescoring import HISTORY, exams, send

ENDED = "CV-1 has ended for "


def test_last_years_evidence_cites_what_was_sat_and_changes_only_when_confirmed(
    installation, visit
):
    school = MappedSchool(installation)
    school.enrol(2)
    item = school.items[0]
    results = "Student,Q0\nS0,A\nS1,B"
    first = send(school, results, "Midterm", date="2024-10-01")
    reword(school, 0)
    roll_over(school, "Autumn 2026", "2026-27", "2026-08-03")
    school.rest()

    admin = visit(school.details("admin"))
    admin.page.goto("/compliance/evidence?code=7.1&school_year=2024-25")
    admin.sees("follows results that are corrected")
    admin.follow(f"Question {item[:8]}, sat as version 1")
    admin.sees("Version 1 of 2")
    admin.sees("Replaced by version 2")
    admin.check()
    admin.follow("Show that term's chain")
    admin.sees("This term has ended")

    (fault,) = send(school, "Student,Q3\nS0,A", "Late", 409, date="2024-11-01")["faults"]
    assert ENDED in fault["message"]
    (exam,) = exams(school, "Midterm").values()
    (column,) = school.admin.get("/v1/outside-ids", exam=exam)["items"]
    relinked = {"links": {column["id"]: school.items[3]}}
    assert "for 2 answers" in school.admin.put("/v1/outside-ids", relinked, 409)["detail"]
    undo = f"{HISTORY}/{first['id']}/undo"
    assert ENDED in school.admin.post(undo, {}, 409)["detail"]
    school.rest()
    assert cited(school, "7.1", **LAST_YEAR)[item] == (True, False)

    admin.page.goto(undo.removeprefix("/v1"))
    admin.sees("takes back 2 answers of that time")
    admin.press("Take back 2 changes")
    admin.sees("Undone by")
    until(lambda: cited(school, "7.1", **LAST_YEAR)[item] == (False, False))
