import csv
import io

import pytest

from tests.harness.course_map import ILOS, OBJECTIVES, CourseMap
from tests.harness.school import School
from tests.harness.waiting import until

COURSES = """\
Code,Title,Year,Block,Track,Term,Term starts,Sections
CV-1,=1+1,M2,Heart,MD-PhD,Spring 2027,2027-01-11,
REN-1,@Renal,M2,Kidney,,Spring 2027,,A; B
"""
ROSTER = """\
Name,Email,Role,Courses,Advisors,SIS ID
-Sample one,one@DOMAIN,student,CV-1; REN-1,two@DOMAIN,007
Sample two,two@DOMAIN,advisor,,,
"""
KINDS = ("courses", "ilos", "objectives", "roster")


def cells(exported):
    return list(csv.reader(io.StringIO(exported.decode("utf-8-sig"))))


def set_up(school):
    school.take("courses", COURSES)
    school.take("ilos", ILOS + "REN-1,+R,-Explain the nephron.,\n")
    school.take("objectives", OBJECTIVES + 'REN-1,@Lab,,,"=HYPERLINK(""x"")",+R\n', verify=True)
    school.take("roster", ROSTER.replace("DOMAIN", school.domain))


def test_an_export_holds_no_formula_and_importing_it_changes_nothing(school):
    set_up(school)
    for kind in KINDS:
        exported = school.export(kind)
        every = [cell for row in cells(exported) for cell in row]
        assert not [cell for cell in every if cell.startswith(("=", "+", "-", "@"))]
        assert [cell for cell in every if cell.startswith("'")], kind
        counts = school.take(kind, exported)["counts"]
        assert {(tally["added"], tally["changed"]) for tally in counts.values()} == {(0, 0)}, kind
        assert school.export(kind) == exported


def test_an_objective_saved_as_html_is_stored_as_its_text(school):
    table = (
        "Course,Objective\nCV-1,<ul><li>Define &lt;1.5 x 10<sup>9</sup>/L &amp; CO<sub>2</sub></ul>"
    )
    school.take("objectives", table)
    assert "Define <1.5 x 10⁹/L & CO₂" in cells(school.export("objectives"))[1]
    assert school.take("objectives", table)["counts"]["objectives"]["added"] == 0


def test_exports_set_up_another_school_alike(school):
    set_up(school)
    other = School(school.installation)
    for kind in KINDS[:3]:
        other.take(kind, school.export(kind), verify=True)
    assert [other.export(kind) for kind in KINDS[1:3]] == [school.export(it) for it in KINDS[1:3]]
    assert other.export("courses") == school.export("courses")


def test_a_dry_run_and_a_faulty_table_change_nothing(school):
    before = school.export("courses")
    report = school.take("courses", COURSES, apply=False)
    assert (report["applied"], report["counts"]["courses"]["added"]) == (False, 1)
    refusal = school.take("courses", COURSES + "GI-1,,M2,Gut,,Fall,soon,\n", 422)
    assert [(it["row"], it["column"]) for it in refusal["faults"]] == [
        (4, "Term starts"),
        (4, "Title"),
    ]
    assert school.export("courses") == before
    assert school.admin.get("/v1/units") == school.admin.get("/v1/terms") == []


def test_the_hierarchy_reaches_the_graph_from_institution_to_term(school):
    school.take("courses", COURSES)
    walk = """
        MATCH (:Institution {id: $id})-[:HAS_SCHOOL]->()-[:HAS_PROGRAM]->(program)-[:HAS_YEAR]->()
              -[:HAS_PHASE]->()-[:HAS_BLOCK]->()-[:HAS_COURSE]->()-[:HAS_SECTION]->(section)
              -[:OFFERED_IN]->(:AcademicTerm {name: 'Spring 2027'}),
              (program)-[:HAS_TRACK]->({name: 'MD-PhD'})
        RETURN section.name AS name ORDER BY name
    """
    wanted = [{"name": name} for name in ("A", "B", "Main")]
    until(lambda: school.installation.cypher(walk, id=str(school.id)) == wanted)
    year = next(unit for unit in school.admin.get("/v1/units") if unit["kind"] == "year")
    school.admin.call("DELETE", f"/v1/units/{year['id']}", 409)
    school.admin.post("/v1/units", {"kind": "block", "name": "X", "parent": year["id"]}, 422)


def test_a_roster_sets_who_sees_whom(school):
    set_up(school)
    people = {it["name"]: it for it in school.admin.get("/v1/people")["items"]}
    student, advisor = people["-Sample one"], people["Sample two"]
    assert (student["outside_ids"], student["advisors"]) == ({"sis": "007"}, [advisor["id"]])
    assert len(student["courses"]) == 2


@pytest.mark.parametrize("apply", [False, True])
def test_a_new_edition_names_the_mappings_that_it_strands(school, apply):
    course = CourseMap(school).imported()
    edition = "Code,Title\n7,Content\n7.20,Foundational sciences\n"
    report = school.take("framework", edition, framework="lcme", edition="2030", apply=apply)
    assert "CV-1 ILO-1 is mapped to 7.1" in report["remarks"][0]["message"]
    assert len(school.admin.get("/v1/frameworks/lcme/stranded")) == apply
    if apply:
        course.ready()
        until(lambda: not school.edges("ADDRESSES_LCME"))
        until(lambda: course.task("framework_mapping", "ILO-1: LCME 7.1")["evidence"]["choices"])
        task = course.task("framework_mapping", "ILO-1: LCME 7.1")
        school.settle(task["id"], "approve", by=school.admin, choice="7.20")
        assert list(school.edges("ADDRESSES_LCME")) == ["foundational sciences"]
        assert School(school.installation).admin.get("/v1/frameworks/lcme")["edition"] != "2030"


def test_a_schools_own_outcomes_are_suggested(school):
    course = CourseMap(school).imported()
    outcomes = "Code,Title\nP1,Prevent thrombosis safely\nP2,Speak kindly to families\n"
    school.take("framework", outcomes, framework="outcomes", edition="2027")
    ranked = course.ready().ilo("ILO-2")["suggestions"]
    assert ranked["outcomes"][0]["target"] == "P1"
    assert ranked.keys() == {"acgme", "epa", "lcme", "ume", "outcomes"}
