"""Rolling over and back, the order of terms and of years, and forms that are out of date."""

from datetime import UTC, date, datetime
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest

from journey_contracts.courses import OfferedTerm
from journey_curriculum.hierarchy.year_order import likely_place
from journey_curriculum.terms.calendar import Calendar, goes_back
from tests.harness.course_map import CourseMap
from tests.harness.waiting import until
from tests.system.checks import wait_until_quiet


def term(name="Term", year=None, starts=None, ends=None):
    return OfferedTerm(id=uuid4(), name=name, school_year=year, starts=starts, ends=ends)


@pytest.mark.parametrize(
    ("last", "new", "is_back"),
    [
        (term(starts="2026-08-03"), term(starts="2027-01-04"), False),
        (term(starts="2026-08-03"), term(starts="2026-08-03"), True),
        (term(starts="2026-08-03"), term(ends="2026-05-01"), True),
        (term(year="2026-27"), term(year="2025-26"), True),
        (term("Spring 2027", "2026-27"), term("Autumn 2026", "2026-27"), True),
        (term("Spring 2027", "2026-27"), term("Autumn 2027", "2027-28"), False),
        (term("Spring"), term("Autumn"), False),
    ],
)
def test_terms_are_ordered_by_their_dates_or_else_by_the_years_in_their_names(last, new, is_back):
    assert goes_back(last, new) is is_back


def test_a_year_is_over_at_midnight_in_the_schools_zone_after_its_last_term():
    autumn = term("Autumn", "2026-27", ends=date(2026, 12, 18))
    spring = term("Spring", "2026-27", ends=date(2027, 5, 28))
    calendar = Calendar([autumn, spring], ZoneInfo("America/Los_Angeles"))
    assert calendar.year_end(autumn.id) == datetime(2027, 5, 29, 7, tzinfo=UTC)
    undated = Calendar([autumn, term("Summer", "2026-27")], ZoneInfo("UTC"))
    assert undated.year_end(autumn.id) is None
    following = term("Autumn 2027", "2027-28", starts=date(2027, 8, 2))
    open_ended = Calendar([*undated.terms.values(), following], ZoneInfo("UTC"))
    assert open_ended.year_end(autumn.id) == datetime(2027, 8, 2, tzinfo=UTC)
    far = term(ends=date.max)
    assert not Calendar([far], ZoneInfo("Etc/GMT+12")).is_over(far.id, datetime.now(UTC))


@pytest.mark.parametrize(
    ("name", "others", "place"),
    [
        ("Third year", ["First year", "Second year", "Fourth year"], 2),
        ("Year 2", ["Year 10"], 0),
        ("MS-I", ["MS-II"], 0),
        ("Clerkships", ["Foundations"], 1),
    ],
)
def test_a_new_year_of_study_goes_by_its_number_or_else_last(name, others, place):
    assert likely_place(name, others) == place


def add_term(school, name, starts=None, **more):
    return school.admin.post("/v1/terms", {"name": name, "starts": starts, **more})


def test_a_course_goes_only_forward(school):
    path = f"/v1/courses/{school.course}"
    old, first, second = (
        add_term(school, f"Autumn {year}", f"{year}-08-03", school_year=f"{year}-{year - 1999}")
        for year in (2024, 2025, 2026)
    )
    school.admin.put(path, school.admin.get(path) | {"term": first["id"]})
    refusal = school.admin.post(f"{path}/offerings", {"term": old["id"]}, 409)
    assert "Autumn 2024 does not come after Autumn 2025" in refusal["detail"]
    school.admin.post(f"{path}/offerings", {"term": second["id"]})
    for slip in (old["id"], first["id"], None):
        school.admin.put(path, school.admin.get(path) | {"term": slip}, 409)
    assert school.admin.put(path, {"code": "CV-1", "title": "Heart"})["term"] == second["id"]
    school.admin.put(f"/v1/terms/{second['id']}", second | {"starts": "2020-08-03"}, 409)
    school.admin.put(f"/v1/terms/{first['id']}", first | {"school_year": "2026-27"}, 409)
    school.admin.put(f"/v1/terms/{first['id']}", first | {"school_year": "AY 2025"})


def test_a_rollover_is_undone_until_something_is_built_on_it(school):
    course = CourseMap(school).imported()
    waiting = course.task("mapping_verification", "digoxin")["id"]
    before = course.listed("objectives"), school.admin.get(f"{course.path}/offerings")
    next_term = {"term": add_term(school, "Next")["id"]}

    def roll_over():
        new = school.admin.post(f"{course.path}/offerings", next_term)
        wait_until_quiet(school.installation)
        return f"{course.path}/offerings/{new['id']}"

    school.admin.call("DELETE", f"{course.path}/offerings/{before[1][0]['id']}", 409)
    undo = roll_over()
    school.admin.call("DELETE", undo, 204)
    school.admin.call("DELETE", undo, 404)
    wait_until_quiet(school.installation)
    assert (course.listed("objectives"), school.admin.get(f"{course.path}/offerings")) == before
    assert [task["id"] for task in school.tasks(kind="mapping_verification", for_others=True)] == [
        waiting
    ]
    nodes = "MATCH (slo:SLO {institution: $school}) RETURN slo.offering AS offering"
    held = school.installation.cypher(nodes, school=str(school.id))
    assert {row["offering"] for row in held} == {before[1][0]["id"]}
    assert school.settle(waiting, "approve", by=school.director)["status"] == "in_graph"

    undo = roll_over()
    added = school.teacher.post(f"{course.path}/objectives", {"text": "List the statins."})
    refusal = school.admin.call("DELETE", undo, 409)["detail"]
    assert "changed objectives (“List the statins.”)" in refusal
    school.teacher.call("DELETE", f"{course.path}/objectives/{added['id']}")
    school.add_person("student", "student", school.course)
    assert "enrol" in school.admin.call("DELETE", undo, 409)["detail"]


def test_years_of_study_keep_their_stated_order_in_lists_and_in_the_graph(school):
    rows = "CV-1,Heart,Foundations\nB,B,Clerkships\nC,C,Advanced"
    school.take("courses", f"Code,Title,Year\n{rows}")

    def years():
        return {u["name"]: u for u in school.admin.get("/v1/units") if u["kind"] == "year"}

    assert list(years()) == ["Foundations", "Clerkships", "Advanced"]
    last = years()["Advanced"]
    school.admin.put(f"/v1/units/{last['id']}", last | {"position": 2})
    school.admin.put(f"/v1/units/{last['id']}", {"name": "Bridge", "parent": last["parent"]})
    wanted = {"Foundations": 1, "Bridge": 2, "Clerkships": 3}
    assert [(name, year["position"]) for name, year in years().items()] == list(wanted.items())
    query = "MATCH (y:AcademicYear {institution: $id}) RETURN y.name AS name, y.position AS place"

    def in_graph():
        rows = school.installation.cypher(query, id=str(school.id))
        return {row["name"]: row["place"] for row in rows}

    until(lambda: in_graph() == wanted)


def test_a_write_from_an_older_reading_is_refused(school):
    course = f"/v1/courses/{school.course}"
    (section,) = school.admin.get(f"{course}/sections")
    unit = school.admin.post("/v1/units", {"name": "Medicine", "kind": "school"})
    made = add_term(school, "Autumn")
    for path, shown, field in (
        (course, school.admin.get(course), "title"),
        (f"{course}/sections/{section['id']}", section, "name"),
        (f"/v1/units/{unit['id']}", unit, "name"),
        (f"/v1/terms/{made['id']}", made, "name"),
    ):
        stale = {"If-Match": shown["etag"]}
        saved = school.admin.call("PUT", path, 200, json=shown | {field: "New"}, headers=stale)
        school.admin.call("PUT", path, 412, json=shown, headers=stale)
        school.admin.call("PUT", path, 200, json=shown, headers={"If-Match": saved["etag"]})
