"""Enrolment belongs to a term, and to a section that exists."""

import csv
import io
from datetime import UTC, date, datetime, timedelta
from uuid import uuid4

import pytest

from journey_accounts.enrolments.terms import likely_offering
from journey_contracts.courses import CourseChanged, CourseOffering, OfferedTerm
from journey_contracts.students import StudentChanged
from tests.harness.waiting import until


def add_term(school, name, starts_in, ends_in):
    starts, ends = (
        str(datetime.now(UTC).date() + timedelta(days)) for days in (starts_in, ends_in)
    )
    return school.admin.post("/v1/terms", {"name": name, "starts": starts, "ends": ends})["id"]


def taught_until(school, days):
    """Puts the course in a term that ends in so many days, and gives that term and offering."""
    term = add_term(school, "Old term", -300, days)
    course = {"code": "CV-1", "title": "Sample course", "term": term}
    return term, school.admin.put(f"/v1/courses/{school.course}", course)["offering"]


def roll_over(school):
    term = add_term(school, "New term", 30, 200)
    return school.admin.post(f"/v1/courses/{school.course}/offerings", {"term": term})["id"]


def names(reader, **query):
    return [one["name"] for one in reader.get("/v1/people", role="student", **query)["items"]]


def last_told(school, student):
    events = school.installation.topics.data(StudentChanged.event_type)
    return max((one for one in events if one["student"] == student.id), key=lambda e: e["version"])


def test_after_a_rollover_last_years_students_are_out_and_their_roster_is_kept(school):
    term, old = taught_until(school, -10)
    veteran = school.add_person("veteran", "student", school.course)
    new = roll_over(school)
    school.add_person("newcomer", "student", school.course)

    assert names(school.teacher, course=school.course) == ["Sample newcomer"]
    assert names(school.teacher, course=school.course, offering=old) == ["Sample veteran"]
    assert names(school.teacher, course=school.course, offering=new) == ["Sample newcomer"]
    assert len(names(school.teacher, course=school.course, any_term=True)) == 2
    me = school.sign_in("veteran").get("/v1/me")
    assert (me["courses"], me["past_courses"]) == ([], [school.course])
    until(lambda: veteran.raw("GET", f"/v1/courses/{school.course}/ilos").status_code == 404)
    until(lambda: last_told(school, veteran)["courses"] == [])

    enrolment = f"/v1/courses/{school.course}/students/{veteran.id}"
    school.admin.call("DELETE", enrolment)
    school.admin.call("DELETE", f"{enrolment}?offering={old}", 409)
    exported = school.export("roster", term=term)
    (row,) = csv.DictReader(io.StringIO(exported.decode("utf-8-sig")))
    assert (row["Name"], row["Courses"], row["Term"]) == ("Sample veteran", "CV-1", "Old term")
    assert school.take("roster", exported)["total_changes"] == 0
    school.admin.call("PATCH", f"/v1/people/{veteran.id}", json={"role": "faculty"})
    assert len(school.admin.get("/v1/people", offering=old)["items"]) == 1
    assert school.sign_in("veteran").get("/v1/me")["courses"] == []


def test_a_roster_says_which_term_it_is_for_and_a_student_can_repeat(school):
    term, old = taught_until(school, -10)
    last_year = f"Name,Email,Role,Courses\nSample one,one@{school.domain},student,CV-1\n"
    first = school.take("roster", last_year)
    new = roll_over(school)
    (fault,) = school.take("roster", last_year, 409)["faults"]
    assert "would repeat it in New term" in fault["message"]
    assert school.take("roster", last_year, term=term)["total_changes"] == 0
    assert school.admin.post(f"/v1/import-history/people/{first['id']}/undo", {})["staying"] == 1

    def for_term(name):
        return f"Email,Courses,Term\none@{school.domain},CV-1,{name}\n"

    assert "Old term, New term" in school.take("roster", for_term("Next"), 422)["detail"]
    school.take("roster", for_term("new TERM"))
    for offering in (old, new):
        assert names(school.admin, offering=offering) == ["Sample one"]
    assert names(school.admin, course=school.course) == ["Sample one"]


def test_an_early_rollover_leaves_students_in_until_their_term_ends(school):
    term, old = taught_until(school, 10)
    student = school.add_person("student", "student", school.course)
    new = roll_over(school)
    assert names(school.admin, course=school.course) == ["Sample student"]
    assert names(school.admin, course=school.course, offering=new) == []
    assert school.take("roster", school.export("roster"))["total_changes"] == 0
    late = school.add_person("late", "student")
    enrolment = f"/v1/courses/{school.course}/students/{late.id}"
    asked = school.admin.put(enrolment, {"term": term}, 409)["detail"]
    assert asked == "CV-1 has ended for Old term, and this adds 1 student to its roster."
    school.admin.put(f"{enrolment}?confirm=true", {"term": term})

    # As if the days had passed, and it were time to look again.
    school.installation.sql(
        """
        WITH passed AS (
            UPDATE accounts.courses SET state = jsonb_set(
                state, '{offerings,0,term,ends}', to_jsonb(current_date - 2))
            WHERE institution = $1
        )
        UPDATE accounts.jobs SET due_at = now() WHERE institution = $1 AND name = 'EndTerms'
        """,
        school.id,
    )
    until(lambda: school.admin.get(f"/v1/people/{student.id}")["courses"] == [])
    assert names(school.admin, offering=old) == ["Sample student", "Sample late"]


def test_a_student_from_before_enrolments_had_terms_is_placed_and_told_of(school):
    _, old = taught_until(school, -10)
    student = school.add_person("student", "student")
    roll_over(school)
    names(school.admin, course=school.course)
    # As the upgrade leaves one who was enrolled before a rollover of which no time is known.
    for statement in (
        """UPDATE curriculum.offerings SET rolled_over_at = NULL
           WHERE institution = $1 AND course = $3 AND $2::uuid IS NOT NULL""",
        "INSERT INTO accounts.course_people VALUES ($1, $2, $3, false, 'Main')",
        "INSERT INTO accounts.termless_enrolments VALUES ($1, $2, $3, now() - interval '99d', 1)",
    ):
        school.installation.sql(statement, school.id, student.id, school.course)
    school.admin.post(f"/v1/courses/{school.course}/sections", {"name": "Any change"})
    placed = {"course": school.course, "offering": old, "section": "Main", "ended": True}
    until(lambda: school.admin.get(f"/v1/people/{student.id}")["enrolments"] == [placed])
    until(lambda: last_told(school, student)["enrolments"] == [placed])
    assert names(school.admin, course=school.course) == []


def test_a_section_must_exist_and_its_students_follow_its_name(school):
    student = school.add_person("student", "student", school.course)
    enrolment = f"/v1/courses/{school.course}/students/{student.id}"
    assert "Main" in school.admin.put(enrolment, {"section": "Blue"}, 422)["detail"]
    for cell in ("Blue", "CV-1: Blue"):
        table = f"Email,Courses,Sections\nstudent@{school.domain},CV-1,{cell}\n"
        assert 'no section "Blue"' in school.take("roster", table, 422)["detail"]

    def sections():
        return school.admin.get(f"/v1/people/{student.id}")["sections"]

    path = f"/v1/courses/{school.course}/sections"
    section = school.admin.post(path, {"name": "Blue"})["id"]
    school.admin.put(enrolment, {"section": "blue"})
    school.admin.put(enrolment, {})
    assert sections() == {school.course: "Blue"}
    school.admin.put(f"{path}/{section}", {"name": "Green"})
    until(lambda: sections() == {school.course: "Green"})
    school.admin.call("DELETE", f"{path}/{section}")
    until(lambda: sections() == {})


@pytest.mark.parametrize(
    ("enrolled_on", "rollovers_since", "last_day", "number"),
    [
        pytest.param(date(2025, 9, 1), 1, date(2026, 6, 1), 1, id="last year's student"),
        pytest.param(date(2026, 7, 1), 1, date(2026, 6, 1), 2, id="imported before the rollover"),
        pytest.param(date(2026, 5, 1), 0, date(2026, 6, 1), 2, id="imported after it"),
        pytest.param(date(2025, 9, 1), 1, None, 2, id="a term with no last day"),
        pytest.param(None, 0, date(2026, 6, 1), 2, id="nothing in the log"),
    ],
)
def test_an_enrolment_that_was_stored_with_no_term_gets_the_likely_one(
    enrolled_on, rollovers_since, last_day, number
):
    term = OfferedTerm(id=uuid4(), name="Old term", ends=last_day)
    offerings = (
        CourseOffering(id=uuid4(), number=1, term=term),
        CourseOffering(id=uuid4(), number=2, rolled_over_at=datetime.now(UTC)),
        CourseOffering(id=uuid4(), number=3),
    )
    course = CourseChanged(
        course=uuid4(),
        version=1,
        code="A",
        title="A",
        current=offerings[-1].id,
        offerings=offerings,
    )
    assert likely_offering(course, enrolled_on, rollovers_since, date(2027, 1, 1)).number == number


def test_taking_a_student_off_the_roster_of_a_term_that_is_over_asks_first(school):
    taught_until(school, -10)
    student = school.add_person("veteran", "student", school.course)
    path = f"/v1/courses/{school.course}/students/{student.id}"
    assert "Old term has ended" in school.admin.call("DELETE", path, 409)["detail"]
    assert names(school.admin, course=school.course) == ["Sample veteran"]
    school.admin.call("DELETE", f"{path}?confirm=true")
    assert names(school.admin, course=school.course) == []


def test_every_way_off_or_onto_the_roster_of_a_rolled_over_term_asks_first(school):
    term, old = taught_until(school, 10)
    header = "Name,Email,Role,Courses"
    first = school.take("roster", f"{header}\nSample one,one@{school.domain},student,CV-1")
    roll_over(school)
    (student,) = (person["id"] for person in school.admin.get("/v1/people", offering=old)["items"])
    enrolment = f"/v1/courses/{school.course}/students/{student}"
    undo = f"/v1/import-history/people/{first['id']}/undo"
    caution = "CV-1 has ended for Old term, and this takes 1 student off its roster."
    assert school.admin.get(undo)["cautions"] == [caution]
    for method, path, body in (
        ("DELETE", enrolment, None),
        ("DELETE", f"{enrolment}?offering={old}", None),
        ("PATCH", f"/v1/people/{student}", {"role": "faculty"}),
        ("POST", undo, {}),
    ):
        assert school.admin.call(method, path, 409, json=body)["detail"] == caution
    for row, said in (("one,one@{},faculty,", "takes 1"), ("two,two@{},student,CV-1", "adds 1")):
        table = f"{header}\nSample {row.format(school.domain)}"
        faults = school.take("roster", table, 409, term=term)["faults"]
        assert f"Old term, and this {said} student" in faults[0]["message"]
    school.admin.call("PATCH", f"/v1/people/{student}", json={"active": False})
    assert names(school.admin, offering=old) == ["Sample one"]
    school.admin.call("DELETE", f"{enrolment}?confirm=true")
    assert names(school.admin, offering=old) == []
