"""A session's hours, methods, instructors and keywords, through the API, imports and terms."""

import csv
import io

from tests.curriculum import ilios_samples as ilios
from tests.harness.imports import path_of, undo, values
from tests.harness.waiting import until

SCHEDULE = """\
Course;Session;Duration;Method;Instructors;Keywords
CV-1;Valves;90 min;Lecture, quiz;Dr. Sample Teacher, Sample Visitor;stenosis, murmur
CV-1;Rhythm;;;;
"""
STATED = "hours", "instructional_methods", "assessment_methods", "instructors", "keywords"


def sessions(school, **query):
    listed = school.admin.get(f"/v1/courses/{school.course}/sessions", **query)["items"]
    return {session["title"]: session for session in listed}


def details(session):
    return [session[name] for name in STATED]


def guests(school):
    everyone = school.teacher.get("/v1/instructors")
    return {person["name"]: person["id"] for person in everyone if person["is_guest"]}


def test_an_edit_keeps_the_details_that_it_does_not_send(school):
    path = f"/v1/courses/{school.course}/sessions"
    body = {"title": "Valves", "hours": 1.5, "instructional_methods": ["IM013"]}
    body |= {"instructors": [school.teacher.id], "instructor_names": ["Sample Visitor"]}
    added = school.teacher.post(path, body | {"keywords": ["Murmur", "murmur"]})
    both = [school.teacher.id, guests(school)["Sample Visitor"]]
    assert details(added) == [1.5, ["IM013"], [], both, ["Murmur"]]
    assert added["method_names"] == {"IM013": "Lecture"}
    school.teacher.put(f"{path}/{added['id']}", {"title": "Valves", "week": 2})
    assert details(school.teacher.get(f"{path}/{added['id']}")) == details(added)
    school.teacher.put(f"{path}/{added['id']}", {"title": "Valves", "hours": None, "keywords": []})
    assert details(sessions(school)["Valves"]) == [None, ["IM013"], [], both, []]
    for wrong in ({"hours": -1}, {"instructional_methods": ["AM004"]}):
        school.teacher.post(path, {"title": "Other"} | wrong, 422)
    student = school.add_person("student", "student", school.course)
    school.teacher.post(path, {"title": "Other", "instructors": [student.id]}, 404)
    student.call("GET", "/v1/instructors", 403)


def test_a_schedule_is_previewed_applied_exported_and_undone(school):
    preview = school.take("sessions", SCHEDULE, apply=False)
    shown = values(preview)["CV-1: Valves"]
    assert shown["Instructors"] == (None, "Sample teacher; Sample Visitor")
    assert shown["Instructional methods"] == (None, "Lecture (IM013)")
    matched = [match["matched_name"] for match in preview["matches"]]
    assert matched == ["Sample teacher (staff)", "Sample Visitor (a new guest)"]
    school.take("sessions", SCHEDULE + "CV-1;Shock;long;;;", 422)
    assert guests(school) == sessions(school) == {}
    school.take("sessions", SCHEDULE, shown=preview["fingerprint"])
    before = details(sessions(school)["Valves"])
    both = [school.teacher.id, guests(school)["Sample Visitor"]]
    assert before == [1.5, ["IM013"], ["AM004"], both, ["stenosis", "murmur"]]
    for kind in ("sessions", "objectives"):
        assert school.take(kind, school.export(kind))["total_changes"] == 0
    longer = "Course,Session,Hours,Objective\nCV-1,Valves,2,Name the valves."
    applied = school.take("objectives", longer)
    assert values(applied, "sessions") == {"CV-1: Valves": {"Hours": ("1.5", "2")}}
    assert undo(school.admin, applied) == {}
    assert details(sessions(school)["Valves"]) == before


def test_an_undo_leaves_a_session_whose_hours_were_edited_since(school):
    applied = school.take("sessions", SCHEDULE)
    path = f"/v1/courses/{school.course}/sessions/{sessions(school)['Rhythm']['id']}"
    school.teacher.put(path, {"title": "Rhythm", "hours": 1})
    assert undo(school.admin, applied) == {"CV-1: Rhythm": "It has been changed since."}
    assert list(sessions(school)) == ["Rhythm"]


def test_an_undo_says_that_a_session_which_was_added_again_stays(school):
    first = school.take("sessions", SCHEDULE)
    path = f"/v1/courses/{school.course}/sessions"
    school.teacher.call("DELETE", f"{path}/{sessions(school)['Rhythm']['id']}")
    school.teacher.post(path, {"title": "Rhythm"})
    assert list(undo(school.admin, first)) == ["CV-1: Rhythm"]
    assert list(sessions(school)) == ["Rhythm"]


def test_removing_a_guest_leaves_their_name_nowhere(school):
    applied = school.take("sessions", SCHEDULE)
    path = f"/v1/guests/{guests(school)['Sample Visitor']}"
    school.admin.put(path, {"name": "Sample Visitor, MD"})
    history = f"{path_of(applied)}/changes"
    assert "Sample Visitor, MD" in str(school.admin.get(history))
    school.admin.call("DELETE", path)
    until(lambda: "guest.removed" in str(school.admin.get("/v1/audit")))
    everywhere = school.admin.get(history), school.admin.get("/v1/audit"), school.export("sessions")
    assert "Visitor" not in str(everywhere)


def test_a_rollover_copies_the_details_and_the_ended_term_keeps_its_own(school):
    school.take("courses", "Code,Title,Term\nCV-1,,Spring")
    school.take("sessions", SCHEDULE)
    old = sessions(school)["Valves"]
    path = f"/v1/courses/{school.course}"
    summer = school.admin.post("/v1/terms", {"name": "Summer"})["id"]
    school.admin.post(f"{path}/offerings", {"term": summer})
    new = sessions(school)["Valves"]
    assert new["id"] != old["id"]
    assert details(new) == details(old)
    school.teacher.put(f"{path}/sessions/{new['id']}", {"title": "Valves", "hours": 3})
    assert details(sessions(school, offering=old["offering"])["Valves"]) == details(old)
    refusal = school.admin.call("DELETE", f"{path}/offerings/{new['offering']}", 409)
    assert "changed sessions (“Valves”)" in refusal["detail"]


def exported(school, kind, *headings):
    rows = csv.DictReader(io.StringIO(school.export(kind).decode("utf-8-sig")))
    return sorted(tuple(row[heading] for heading in headings) for row in rows)


def test_an_inventory_from_ilios_sets_up_a_curriculum_and_is_undone_whole(school):
    kinds = "courses", "ilos", "objectives"
    before = [school.export(kind) for kind in kinds]
    preview = school.take("ilios", ilios.INVENTORY, apply=False, verify=True)
    assert 'rural track" repeats "Renal Medicine"' in preview["remarks"][0]["message"]
    applied = school.take("ilios", ilios.INVENTORY, verify=True, shown=preview["fingerprint"])
    placed = exported(school, "courses", "Code", "Program", "Year", "Block")
    assert placed[-1:] == [("RM", "Sample MD", "Year 1", "Organ systems")]
    assert exported(school, "ilos", "Course", "Text", "Program outcomes", "AAMC") == [
        ("RM", "Explain how the kidney handles salt & water; and acid.", "PO-1", "2.2")
    ]
    assert exported(school, "objectives", "Course", "Session", "Hours", "Objective", "ILOs") == [
        ("CV-1", "Welcome", "0.5", "", ""),
        ("RM", "Cases", "2", "", ""),
        ("RM", "Cases", "2", "Interpret a urinalysis.", ""),
        ("RM", "Final", "", "", ""),
        ("RM", "Nephron", "0.83", "Describe the distal tubule.", "ILO-1"),
    ]
    methods = exported(school, "sessions", "Instructional methods", "Keywords")
    assert methods[-1] == ("Lecture (IM013)", "Kidney Tubules, Distal;")
    assert school.take("ilios", ilios.INVENTORY, verify=True)["total_changes"] == 0
    assert undo(school.admin, applied) == {}
    assert [school.export(kind) for kind in kinds] == before
    assert school.admin.get("/v1/units") == school.admin.get("/v1/frameworks/outcomes")["entries"]


def test_undoing_a_second_import_from_ilios_leaves_the_first(school):
    first = school.take("ilios", ilios.INVENTORY)
    before = school.export("objectives")
    second = school.take("ilios", ilios.OFFERINGS)
    assert school.take("ilios", ilios.OFFERINGS)["total_changes"] == 0
    for kind, mistaken in (("ilios", SCHEDULE), ("sessions", ilios.INVENTORY)):
        school.take(kind, mistaken, 422)
    assert undo(school.admin, second) == {}
    assert school.export("objectives") == before
    assert undo(school.admin, first) == {}
    assert exported(school, "objectives", "Session") == []


def test_the_offerings_from_ilios_date_the_right_one_of_two_namesakes_and_count_once(school):
    school.take("ilios", ilios.INVENTORY)
    assert school.take("ilios", ilios.OFFERINGS)["counts"]["sessions"]["added"] == 0
    rows = exported(school, "objectives", "Session", "Date", "Hours", "Instructors", "Objective")
    assert rows[:2] == [
        ("Cases", "2027-03-02", "2", "Sample teacher", "Interpret a urinalysis."),
        ("Cases", "2027-03-08", "2", "Sample Visitor", ""),
    ]


def test_the_session_objectives_from_ilios_need_no_other_file(school):
    school.take("ilios", ilios.OBJECTIVES)
    assert exported(
        school, "objectives", "Course", "Date", "Hours", "Instructors", "Objective"
    ) == [
        ("RM", "", "", "", "Stage kidney disease."),
        ("RM", "2027-03-22", "0.83", "Sample teacher; Sample Visitor", "Interpret a urinalysis."),
    ]
