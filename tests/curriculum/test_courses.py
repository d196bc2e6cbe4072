from journey_contracts.courses import CourseChanged
from tests.harness.waiting import until


def test_pages_hold_every_course_once_and_faculty_see_only_their_own(school):
    for code in ("b-2", "A-1", "d-4", "C-3"):
        school.add_course(code)
    codes, query = [], {"limit": 2}
    while query.get("cursor", True):
        page = school.admin.get("/v1/courses", **query)
        codes += [course["code"] for course in page["items"]]
        query["cursor"] = page["next"]
    assert codes == ["A-1", "b-2", "C-3", "CV-1", "d-4"]
    assert [course["id"] for course in school.teacher.get("/v1/courses")["items"]] == [
        school.course
    ]


def test_a_title_stays_text_all_the_way_into_the_graph(school):
    title = "Robert'}) DETACH DELETE n; DROP TABLE courses; -- <b>é</b>"
    course = school.admin.post("/v1/courses", {"code": "X", "title": title})["id"]
    named = "MATCH (course:Course {id: $id}) RETURN course.name AS name"
    assert until(lambda: school.installation.cypher(named, id=course)) == [{"name": title}]
    assert "NUL" in school.admin.post("/v1/courses", {"code": "Y", "title": "a\x00"}, 422)["detail"]


def announced(school):
    events = school.installation.topics.data(CourseChanged.event_type)
    return [CourseChanged(**event) for event in events if event["course"] == school.course]


def test_other_services_are_told_of_a_courses_terms_and_sections(school):
    path = f"/v1/courses/{school.course}"
    term = school.admin.post("/v1/terms", {"name": "Autumn", "school_year": "2030-31"})
    school.admin.post(f"{path}/sections", {"name": "B"})
    offering = school.admin.post(f"{path}/offerings", {"term": term["id"]})
    school.admin.put(f"/v1/terms/{term['id']}", term | {"ends": "2030-12-20"})

    *_, last = until(lambda: len(events := announced(school)) == 5 and events)
    old, new = last.offerings
    assert (last.version, last.code, str(last.current)) == (5, "CV-1", offering["id"])
    assert old.term is None
    assert old.rolled_over_at is not None
    assert (old.record.in_force, new.record) == (True, None)
    assert (new.term.school_year, str(new.term.ends)) == ("2030-31", "2030-12-20")
    assert [section.name for section in new.sections] == ["B", "Main"]

    again = school.installation.journey("republish", "curriculum", "--institution", school.id)
    assert again.returncode == 0
    until(lambda: announced(school)[5:] == [last])
