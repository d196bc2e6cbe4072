"""An import shows what it changes, asks before it destroys, and can be taken back."""

import pytest

from tests.harness.course_map import DIGOXIN, ILOS, OBJECTIVES, WARFARIN, CourseMap
from tests.harness.imports import path_of, to_confirm, undo, values
from tests.harness.waiting import until

HEART = "Explain how drugs strengthen the failing heart."
REWORDED = "Explain how drugs support the failing heart."
COURSES = """\
Code,Title,Year,Block,Term,Term starts,Sections
CV-1,Sample course,M2,Heart,Spring 2090,2090-01-11,B
REN-1,Kidney,M2,Kidney,Spring 2090,,A
"""


def check(school, kind, table, **form):
    return school.take(kind, table, apply=False, **form)


def exports(school):
    return [school.export(kind) for kind in ("courses", "ilos", "objectives")]


def edit_ilo(school, code, text):
    course = CourseMap(school)
    school.admin.put(f"{course.path}/ilos/{course.ilo(code)['id']}", {"code": code, "text": text})


def test_an_objectives_file_on_the_ilo_tab_overwrites_no_ilo(school):
    school.take("ilos", ILOS)
    before = school.export("ilos")
    assert "looks like an objective map" in school.take("ilos", OBJECTIVES, 422)["detail"]
    # With nothing to tell it by, its codes would still get wholly other words.
    bare = f"Course,ILO,Objective\nCV-1,ILO-1,{DIGOXIN}"
    refusal = school.take("ilos", bare, 409)
    assert "ILO-1 gets wholly other words" in refusal["faults"][0]["message"]
    assert school.export("ilos") == before
    report = check(school, "ilos", bare)
    assert values(report) == {"CV-1 ILO-1": {"Text": (HEART, DIGOXIN), "LCME": ("7.1", None)}}
    applied = school.take("ilos", bare, confirm=report["confirmation"])
    assert undo(school.admin, applied) == {}
    assert school.export("ilos") == before


def test_applying_does_nothing_else_than_the_dry_run_showed(school):
    school.take("ilos", ILOS)
    table = ILOS.replace(HEART, REWORDED)
    shown = check(school, "ilos", table)
    assert shown["confirmation"] is None
    edit_ilo(school, "ILO-2", "Describe the prevention of blood clots.")
    refusal = school.take("ilos", table, 409, shown=shown["fingerprint"])
    assert refusal["type"].endswith("import-outdated")
    assert CourseMap(school).ilo("ILO-1")["text"] == HEART


def test_an_old_file_asks_before_it_takes_back_an_edit_or_a_removal(school):
    course = CourseMap(school).imported()
    edit_ilo(school, "ILO-1", REWORDED)
    assert "goes back to what it was" in to_confirm(check(school, "ilos", ILOS))["CV-1 ILO-1"]
    school.take("ilos", ILOS, 409)
    school.admin.call("DELETE", course.link("digoxin", "ILO-1"))
    school.admin.call("DELETE", f"{course.path}/objectives/{course.slo('warfarin')['id']}")
    asked = to_confirm(check(school, "objectives", OBJECTIVES))
    assert asked.keys() == {f"CV-1: {WARFARIN}", f"CV-1 ILO-1: {DIGOXIN}"}


def test_a_file_does_not_overrule_a_rejected_mapping(school):
    school.take("ilos", ILOS)
    course = CourseMap(school)
    ruling = {"framework": "lcme", "code": "7.1", "accepted": False}
    school.admin.put(f"{course.path}/ilos/{course.ilo('ILO-1')['id']}/mappings", ruling)
    report = school.take("ilos", ILOS)
    assert "has rejected 7.1" in report["remarks"][0]["message"]
    assert b"7.1" not in school.export("ilos")


def test_an_objective_with_wholly_other_words_keeps_nothing_that_was_approved_of_the_old(school):
    school.take("ilos", ILOS)
    header = "Course,Session,Code,Objective,ILOs\n"
    school.take("objectives", f"{header}CV-1,Drugs,1,{DIGOXIN},ILO-1", verify=True)
    course, before = CourseMap(school), exports(school)
    old = course.slo("digoxin")["id"]
    table = f"{header}CV-1,Drugs,1,{WARFARIN},"
    school.take("objectives", table, 409)
    report = school.take("objectives", table)
    (new,) = course.listed("objectives")
    assert (new["id"] != old, new["fulfills"]) == (True, [])
    assert undo(school.admin, report) == {}
    assert (course.slo("digoxin")["id"], exports(school)) == (old, before)


def test_an_import_into_a_term_that_has_ended_asks_first(school):
    school.take("courses", "Code,Title,Term,Term ends\nCV-1,Sample course,Spring 2020,2020-05-01")
    assert check(school, "ilos", ILOS)["confirmation"] is None
    school.take("ilos", ILOS)
    assert check(school, "ilos", ILOS)["confirmation"] is None
    refusal = school.take("ilos", ILOS + "CV-1,ILO-3,Explain the lung.,", 409)
    assert "Spring 2020, which ended on 2020-05-01" in refusal["faults"][0]["message"]
    moved = check(school, "courses", "Code,Title,Term,Term ends\nCV-1,,Spring 2020,2090-05-01")
    assert to_confirm(moved).keys() == {"Spring 2020"}


@pytest.mark.parametrize("starts", ["2091-01-08", None])
def test_last_years_files_say_that_the_course_has_moved_on(school, starts):
    courses = "Code,Title,Term,Term starts\nCV-1,Sample course,Spring 2090,2090-01-09"
    objectives = f"Course,Session,Date,Objective\nCV-1,Inotropes,2090-01-10,{DIGOXIN}"
    school.take("courses", courses)
    school.take("objectives", objectives)
    term = school.admin.post("/v1/terms", {"name": "Spring 2091", "starts": starts})
    school.admin.post(f"/v1/courses/{school.course}/offerings", {"term": term["id"]})
    (fault,) = school.take("courses", courses, 422)["faults"]
    assert "is now in Spring 2091. It can't go back to Spring 2090" in fault["message"]
    (fault,) = school.take("courses", courses.replace("2090", "2092"), 422)["faults"]
    assert "Roll it over to Spring 2092 first" in fault["message"]
    assert "1 session outside that term" in str(school.take("objectives", objectives, 409))
    assert check(school, "objectives", objectives.replace("2090", "2091"))["confirmation"] is None


def test_a_course_code_with_a_wholly_other_title_asks_first(school):
    school.take("courses", "Code,Title\nCV-1,Medical ethics", 409)
    assert check(school, "courses", "Code,Title\nCV-1,A sample course")["confirmation"] is None


def test_imports_are_listed_and_undone_in_turn_once_and_with_an_audit_entry(school):
    states, reports = [], []
    for kind, table, form in [
        ("courses", COURSES, {}),
        ("ilos", ILOS + "REN-1,R-1,Explain the nephron.,", {}),
        ("objectives", OBJECTIVES, {"verify": True}),
        ("ilos", ILOS.replace(HEART, REWORDED), {}),
        ("objectives", OBJECTIVES.replace("drugs,1", "drugs,3"), {"verify": True}),
    ]:
        states.append(exports(school))
        reports.append(school.take(kind, table, **form))
    assert values(reports[3], "mappings") == {
        f"CV-1 ILO-1: {DIGOXIN}": {"Mapping": ("verified", "waiting to be verified")}
    }
    listed = school.admin.get("/v1/import-history/curriculum", course=school.course)["items"]
    assert [record["id"] for record in listed] == [report["id"] for report in reversed(reports)]
    assert (listed[0]["imported_by_name"], listed[0]["filename"]) == ("Sample admin", "table.csv")
    changes = list(school.admin.get(f"{path_of(reports[0])}/changes", limit=2).values())
    assert (len(changes[0]), changes[1]) == (2, changes[0][-1]["id"])
    school.teacher.get(path_of(reports[0]), 403)

    for report, state in zip(reversed(reports), reversed(states), strict=True):
        assert undo(school.admin, report) == {}
        assert exports(school) == state
    assert school.admin.get("/v1/units") == school.admin.get("/v1/terms") == []
    again = school.admin.post(f"{path_of(reports[0])}/undo", {"shown": "any"})
    assert (again["taken_back"], school.admin.get(path_of(reports[0]))["status"]) == (0, "undone")
    left = (
        "MATCH (n {institution: $id}) WHERE n:ILO OR n:SLO OR n:Block OR n.code = 'REN-1' RETURN n"
    )
    until(lambda: not school.installation.cypher(left, id=str(school.id)))

    def audited():
        entries = school.admin.get("/v1/audit", limit=500)["items"]
        return [entry for entry in entries if entry["action"] == "import.undone"]

    until(lambda: len(audited()) == 5)
    assert check(school, "courses", COURSES)["confirmation"] is None


def test_an_undo_leaves_what_was_changed_or_built_upon_and_can_be_finished_later(school):
    courses = school.take("courses", COURSES)
    ilos = school.take("ilos", ILOS)
    objectives = school.take("objectives", OBJECTIVES)
    kidney = next(it for it in school.admin.get("/v1/courses")["items"] if it["code"] == "REN-1")
    school.add_person("student", "student", kidney["id"])
    assert "People have been put in it" in undo(school.admin, courses)["REN-1"]

    stale = school.admin.get(f"{path_of(ilos)}/undo")
    edit_ilo(school, "ILO-2", "Describe the prevention of blood clots.")
    school.admin.post(f"{path_of(ilos)}/undo", {"shown": stale["fingerprint"]}, 200)
    staying = undo(school.admin, ilos)
    assert "mapped or verified since" in staying["CV-1 ILO-1"]
    assert "changed since" in staying["CV-1 ILO-2"]

    course = CourseMap(school)
    stale = school.admin.get(f"{path_of(objectives)}/undo")
    assessments = f"{course.path}/objectives/{course.slo('warfarin')['id']}/assessments"
    school.teacher.post(assessments, {"method": "osce", "title": "Station 1"})
    school.admin.post(f"{path_of(objectives)}/undo", {"shown": stale["fingerprint"]}, 409)
    assert undo(school.admin, objectives).keys() == {f"CV-1: {WARFARIN}", "CV-1: Anticoagulants"}
    assert undo(school.admin, ilos).keys() == {"CV-1 ILO-2"}
    assert school.admin.get(path_of(ilos))["status"] == "partly_undone"
    assert [ilo["code"] for ilo in school.admin.get(f"{course.path}/ilos")["ilos"]] == ["ILO-2"]


def test_years_of_study_take_their_order_from_the_file(school):
    def years():
        return [unit["name"] for unit in school.admin.get("/v1/units") if unit["kind"] == "year"]

    school.take("courses", "Code,Title,Year\nB,Bones,Foundations\nA,Acute care,Clerkships")
    assert years() == ["Foundations", "Clerkships"]
    table = "Code,Title,Year,Year order\nB,,,3\nA,,,1\nC,Cells,Bridge,2"
    for slip in ("Bridge,3", "Bridge,soon"):
        (fault,) = school.take("courses", table.replace("Bridge,2", slip), 422)["faults"]
        assert (fault["row"], fault["column"]) == (4, "Year order")
    report = school.take("courses", table)
    assert values(report, "years")["Foundations"] == {"Year order": ("1", "3")}
    assert years() == ["Clerkships", "Bridge", "Foundations"]
    assert school.take("courses", school.export("courses"))["changes"] == []
    assert undo(school.admin, report) == {}
    assert years() == ["Foundations", "Clerkships"]


def test_an_undo_leaves_an_earlier_term_alone(school):
    report = school.take("ilos", ILOS)
    term = school.admin.post("/v1/terms", {"name": "Next year"})["id"]
    school.admin.post(f"/v1/courses/{school.course}/offerings", {"term": term})
    assert "rolled over since" in undo(school.admin, report)["CV-1 ILO-1"]
    edit_ilo(school, "ILO-1", REWORDED)
    assert to_confirm(check(school, "ilos", ILOS)).keys() == {"CV-1 ILO-1"}


def test_an_undo_leaves_a_term_that_has_ended_since_the_import(school):
    reports = [
        school.take("courses", "Code,Title,Term,Term ends\nGI-1,Gut,Spring 2020,2020-05-01"),
        school.take("ilos", "Course,Code,Text\nGI-1,ILO-1,Explain digestion."),
    ]
    school.installation.sql(
        "UPDATE curriculum.import_records SET imported_at = '2020-01-10' WHERE institution = $1",
        school.id,
    )
    staying = undo(school.admin, reports[1]) | undo(school.admin, reports[0])
    assert staying.keys() == {"GI-1", "GI-1 ILO-1", "Spring 2020"}
    assert all("has ended since" in why for why in staying.values())


def test_undoing_an_edition_gives_back_the_mappings_that_it_stranded(school):
    school.take("ilos", ILOS)
    before = school.export("ilos"), school.export("framework", framework="lcme")
    table = "Code,Title\n7,Content\n7.20,Foundational sciences\n"
    refusal = school.take("framework", table, 409, framework="lcme", edition="2030")
    assert "lacks most of the entries" in refusal["faults"][0]["message"]
    first = school.take("framework", table, framework="lcme", edition="2030")
    assert values(first)["CV-1 ILO-1 to 7.1"] == {"Mapping": ("accepted", "waiting")}
    mended = school.take("framework", table + "7.21,Ethics", framework="lcme", edition="2030")
    assert all("Undo that first" in why for why in undo(school.admin, first).values())
    assert undo(school.admin, mended) == {}
    mapped = school.take("ilos", "Course,Code,Text,LCME\nCV-1,ILO-2,,7.20")
    assert "CV-1 ILO-2 to 7.20" in undo(school.admin, first)["CV-1 ILO-1 to 7.1"]
    assert undo(school.admin, mapped) == undo(school.admin, first) == {}
    assert (school.export("ilos"), school.export("framework", framework="lcme")) == before
    until(lambda: len(school.edges("ADDRESSES_LCME")) == 1)


def test_the_command_line_shows_the_changes_confirms_lists_and_undoes(school, tmp_path):
    school.take("ilos", ILOS)
    file = tmp_path / "other.csv"
    file.write_text(ILOS.replace(HEART, DIGOXIN))

    def journey(*arguments):
        done = school.installation.journey(*arguments, JOURNEY_TOKEN=school.admin.token)
        assert done.returncode == 0, done.stderr
        return done.stdout

    printed = journey("import", "ilos", file)
    assert f"Text: {HEART} -> {DIGOXIN}" in printed
    journey("import", "ilos", file, *printed.split()[-3:])
    latest = journey("imports").splitlines()[0]
    assert "other.csv  by Sample admin" in latest
    assert f"Text: {DIGOXIN} -> {HEART}" in journey("imports", "undo", latest.split()[0], "--apply")
    assert CourseMap(school).ilo("ILO-1")["text"] == HEART
