"""Importing a roster without merging people or undoing what an admin has done, and undoing it."""

import pytest

from tests.harness.school import PASSWORD, Client
from tests.harness.waiting import until
from tests.shared_data import shared_file


def roster(school, header, *rows):
    """An address in a row ends at its @."""
    return "\n".join([header, *rows]).replace("@", f"@{school.domain}") + "\n"


def students(school):
    return {one["name"]: one for one in school.admin.get("/v1/people", role="student")["items"]}


def give_password(school, person):
    code = school.admin.post(f"/v1/people/{person['id']}/invitation", None)["code"]
    Client(school.installation).post("/v1/passwords", {"code": code, "password": PASSWORD})


def signs_in(school, name):
    return (
        Client(school.installation).raw("POST", "/v1/tokens", json=school.details(name)).is_success
    )


def confirmed(school, table, **form):
    """Refused as it is, and taken with its confirmation."""
    school.take("roster", table, 409, **form)
    dry_run = school.take("roster", table, apply=False, **form)
    return school.take("roster", table, confirm=dry_run["confirmation"], **form)


def undo(school, report):
    return school.admin.post(f"/v1/import-history/people/{report['id']}/undo", {})


def test_two_classes_that_number_their_rows_are_never_merged(school):
    other = school.add_course("CV-2")
    first = roster(school, "ID,Name,Email", "1,Ann Sample,ann@", "2,Bo Sample,bo@")
    second = roster(school, "ID,Name,Email", "1,Cy Sample,cy@", "2,Di Sample,di@")
    school.take("roster", first, role="student", course=school.course)
    before = students(school)
    give_password(school, before["Ann Sample"])
    confirmed(school, second, role="student", course=other)
    after = students(school)
    assert {name: (one["courses"], one["outside_ids"]) for name, one in after.items()} == {
        "Ann Sample": ([school.course], {"school": "1"}),
        "Bo Sample": ([school.course], {"school": "2"}),
        "Cy Sample": ([other], {}),
        "Di Sample": ([other], {}),
    }
    assert (signs_in(school, "ann"), signs_in(school, "cy")) == (True, False)
    assert school.take("roster", second, role="student", course=other)["total_changes"] == 0


def test_each_change_of_identity_is_shown_and_needs_its_confirmation(school):
    header = "Name,Email,Role,SIS ID"
    school.take("roster", roster(school, header, "Ann Sample,ann@,student,7"))
    for row, field, old, new in (
        ("Ann Other,ann@,student,7", "Name", "Ann Sample", "Ann Other"),
        ("Ann Sample,ann@,student,8", "SIS ID", "7", "8"),
        ("Ann Sample,ann@,admin,7", "Role", "student", "admin"),
        ("Ann Sample,new@,student,7", "Email", f"ann@{school.domain}", f"new@{school.domain}"),
    ):
        table = roster(school, header, row)
        (change,) = school.take("roster", table, apply=False)["changes"]
        assert change["fields"] == [{"name": field, "old": old, "new": new}]
        assert (change["row"], bool(change["to_confirm"])) == (2, True)
        school.take("roster", table, 409)
    school.take("roster", roster(school, header, '"Sample, Ann",ann@,student,7'))


def test_a_new_address_gets_no_password_and_an_undo_gives_the_old_one_back(school):
    header = "Name,Email,Role,SIS ID"
    school.take("roster", roster(school, header, "Ann Sample,ann@,student,7"))
    give_password(school, students(school)["Ann Sample"])
    report = confirmed(school, roster(school, header, "Ann Sample,new@,student,7"))
    assert (signs_in(school, "ann"), signs_in(school, "new")) == (False, False)
    undo(school, report)
    assert (signs_in(school, "ann"), signs_in(school, "new")) == (True, False)


def test_an_old_roster_brings_no_deactivated_teacher_back_unnoticed(school):
    old = school.export("roster")
    school.admin.call("PATCH", f"/v1/people/{school.teacher.id}", json={"active": False})
    (fault,) = school.take("roster", old, 409)["faults"]
    assert "deactivated" in fault["message"]
    (remark,) = school.take("roster", roster(school, "Email", "teacher@"))["remarks"]
    assert "stays so" in remark["message"]
    assert not signs_in(school, "teacher")


def test_a_class_list_makes_no_one_a_teacher_unnoticed(school):
    other = school.add_course("CV-2")
    table = roster(school, "Name,Email", "Sample teacher,teacher@")
    school.take("roster", table, 409, role="student", course=other)


def test_an_import_is_listed_and_undone_but_later_work_is_kept(school):
    other = school.add_course("CV-2")
    old_hand = school.add_person("old", "student")
    report = school.take(
        "roster",
        roster(
            school,
            "Name,Email,Role,Courses,Advisors",
            "Sample advisor,advisor@,advisor,,",
            "Sample old,old@,student,CV-1,advisor@",
            "Sample unused,unused@,student,CV-1,advisor@",
            "Sample keen,keen@,student,CV-1,",
            "Sample moved,moved@,student,CV-1,",
        ),
    )
    (listed,) = school.admin.get("/v1/import-history/people")["items"]
    assert (listed["id"], listed["imported_by_name"]) == (report["id"], "Sample admin")
    imported = students(school)
    give_password(school, imported["Sample keen"])
    moved = f"/v1/courses/{other}/students/{imported['Sample moved']['id']}"
    school.admin.put(moved)
    school.admin.put(f"/v1/courses/{other}/students/{old_hand.id}")

    undone = undo(school, report)
    assert [step["label"] for step in undone["items"] if step["stays"]] == ["Sample moved"]
    assert {
        name: ({*one["courses"]}, one["advisors"], one["active"])
        for name, one in students(school).items()
    } == {
        "Sample old": ({other}, [], True),
        "Sample keen": (set(), [], False),
        "Sample moved": ({school.course, other}, [], True),
    }
    assert school.admin.get("/v1/people", role="advisor")["items"] == []
    school.admin.call("DELETE", moved)
    assert undo(school, report)["taken_back"] == 1
    assert "Sample moved" not in students(school)


def test_an_undo_removes_no_student_whose_results_would_be_left_behind(school):
    table = roster(school, "Name,Email,Role", "Ann Sample,ann@,student")
    report = school.take("roster", table, course=school.course)
    path = f"/v1/students/{students(school)['Ann Sample']['id']}/interventions"
    logged = {"course": school.course, "kind": "meeting", "note": "Talked."}
    until(lambda: school.admin.raw("POST", path, json=logged).is_success)
    (step,) = undo(school, report)["items"]
    assert "They have results" in step["stays"]
    assert list(students(school)) == ["Ann Sample"]


def test_undoing_a_change_of_role_gives_back_courses_and_advisees(school):
    student = school.add_person("student", "student", school.course)
    school.admin.put(f"/v1/people/{student.id}/advisors/{school.director.id}")
    before = school.export("roster")
    table = roster(school, "Email,Role", "director@,student")
    undo(school, confirmed(school, table))
    assert school.export("roster") == before


def test_erasing_a_student_outranks_an_undo_and_an_old_roster(school):
    header = "Name,Email,Role,Courses"
    old = roster(school, header, "Sample leaver,leaver@,student,", "Sample two,two@,student,")
    school.take("roster", old)
    report = school.take("roster", roster(school, header, "Sample leaver,leaver@,student,CV-1"))
    leaver = students(school)["Sample leaver"]["id"]
    exported = school.admin.get(f"/v1/students/{leaver}/export")["records"]["accounts"]
    assert len(exported["imports"]) == 2
    school.admin.call("DELETE", f"/v1/students/{leaver}")
    assert undo(school, report)["taken_back"] == 0
    rows = "accounts.import_changes AS kept WHERE institution = $1 AND kept::text LIKE '%leaver%'"
    assert school.installation.count(rows, school.id) == 0
    (fault,) = school.take("roster", old, 409)["faults"]
    assert "erased" in fault["message"]
    assert list(students(school)) == ["Sample two"]


@pytest.mark.parametrize(
    ("name", "outside_id"),
    [
        ("roster-canvas-1.csv", "880001"),
        ("roster-canvas-2.csv", "880001"),
        ("roster-moodle.csv", "880002"),
        ("roster-ilios.tsv", "880003"),
    ],
)
def test_a_learning_systems_own_class_list_is_read(school, name, outside_id):
    saved = shared_file(f"as-saved/{name}").read_bytes()
    course = school.add_course("BUG-101")
    school.take("roster", saved, role="student", course=course)
    (student,) = students(school).values()
    assert (student["courses"], outside_id in student["outside_ids"].values()) == ([course], True)


def test_an_id_that_a_spreadsheet_took_for_a_number_is_kept_as_typed_or_refused(school):
    header = "Name,Login ID,SIS ID,Role"
    rows = "Sample one,one@,880001.0,StudentEnrollment", 'Sample two,two@,"880,002",Student'
    school.take("roster", roster(school, header, *rows))
    ids = [student["outside_ids"]["sis"] for student in students(school).values()]
    assert sorted(ids) == ["880001", "880002"]
    shortened = roster(school, header, "Sample three,three@,8.8E+11,Student")
    assert "shortened" in school.take("roster", shortened, 422)["faults"][0]["message"]


def test_a_roster_that_is_not_utf_8_shows_how_its_names_were_read_and_stores_no_quote(school):
    table = roster(school, "Name,Email,Role", "Jiří Sample,jiri@,student")

    def send(encoding, **form):
        files = {"file": ("roster.csv", table.encode(encoding))}
        key = {"Idempotency-Key": f"{encoding}{form}"}
        return school.admin.call("POST", "/v1/imports/roster", files=files, data=form, headers=key)

    assert "UTF-8" not in str(send("utf-8")["remarks"])
    for report in (send("cp1250"), send("cp1250", apply=True)):
        assert 'That gave "Jiøí Sample".' in report["remarks"][0]["message"]
    query = "SELECT reply FROM accounts.idempotent_replies WHERE institution = $1"
    (stored,) = school.installation.sql(query, school.id)
    assert "That gave" not in stored["reply"]
